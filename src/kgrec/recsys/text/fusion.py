"""Learning the default model: several linear scorers, blended as held-out documents suggest."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from kgrec.arrays import Floats, Mask, Positions
from kgrec.recsys.runtime import serial_blas
from kgrec.recsys.text.classifier import fit_classifier
from kgrec.recsys.text.latent import LatentSpace, learn_latent_space
from kgrec.recsys.text.linear import LinearModel
from kgrec.recsys.text.weighting import summed, unit_rows, with_values

_YEARLY_DECAY = 0.7
_OLDEST_AGE = 10
# In log-odds, against an owner that publishes every other year and has just done so.
_YEAR_OFF = -2.0
_LEAST_IN_A_YEAR, _LEAST_OF_PEAK = 5, 0.1
# For the three scorers and for size. With few documents to hold out, the blend stays near this.
_USUAL_BLEND = np.array([0.5, 20.0, 3.0, 0.3])
_FIRMNESS = np.array([100, 0.1, 3, 30])
_BLENDING_DOCUMENTS = 40_000
_HELD_OUT_CELLS = 2_000_000
_HELD_OUT_SHARE = 0.2
_LATEST_YEAR_SHARES = 0.02, 0.5


@dataclass(frozen=True, eq=False)
class Examples:
    vectors: csr_array
    """Documents x features, as TF-IDF."""
    owners: Positions
    """Numbered from 0 with no gaps."""
    ages: Positions
    """In years before the latest document. All are 0 where years say little."""
    term_count: int

    def subset(self, rows: Positions) -> "Examples":
        owners, ages = np.unique(self.owners[rows], return_inverse=True)[1], self.ages[rows]
        return Examples(self.vectors[rows], owners, ages - ages.min(), self.term_count)


def document_ages(years: Floats) -> Positions:
    """Years count if the latest is a fair sample of what comes next, and leaves enough before."""
    if np.isnan(years).mean() < 0.5:
        known = np.nan_to_num(years, nan=float(np.nanmedian(years)))
        ages: Positions = np.minimum(known.max() - known, _OLDEST_AGE).astype(np.int64)
        if _LATEST_YEAR_SHARES[0] <= (ages == 0).mean() <= _LATEST_YEAR_SHARES[1]:
            return ages
    return np.zeros(len(years), np.int64)


def learn_linear_model(examples: Examples, idf: Floats, seed: int) -> LinearModel:
    blend = _learn_blend(examples, idf, seed)
    weights, centroids, latent = _scorers(examples, idf, seed)
    shares = blend.tolist()
    weights.data = shares[0] * weights.data + shares[1] * centroids.data
    prior = shares[3] * _log_sizes(examples)
    return LinearModel(
        idf,
        weights,
        latent.scaled(shares[2]),
        prior - prior.mean(),
        _years_off(examples),
        bool(examples.ages.any()),
    )


def _scorers(
    examples: Examples, idf: Floats, seed: int
) -> tuple[csr_array, csr_array, LatentSpace]:
    """A classifier and centroids, as features x owners with the same cells, and a latent space."""
    vectors, owners, ages = examples.vectors, examples.owners, examples.ages
    latent = learn_latent_space(vectors[:, : examples.term_count], owners, idf, seed)
    centroids = summed(vectors, owners, _YEARLY_DECAY**ages)
    # Square roots let an owner's rarer subjects count.
    centroids = unit_rows(with_values(centroids, np.sqrt(centroids.data))).T.tocsr()
    weights = fit_classifier(vectors, owners, ages, centroids, seed)
    return with_values(centroids, weights), centroids, latent


def _log_sizes(examples: Examples) -> Floats:
    sizes: Floats = np.log1p(np.bincount(examples.owners, _YEARLY_DECAY**examples.ages))
    return sizes


def _years_off(examples: Examples) -> Floats:
    by_age = np.zeros((examples.owners.max() + 1, _OLDEST_AGE + 1))
    np.add.at(by_age, (examples.owners, examples.ages), 1)
    by_age = by_age[:, :-1]  # The last holds all older years together.
    least = np.maximum(_LEAST_OF_PEAK * by_age.max(axis=1, keepdims=True), _LEAST_IN_A_YEAR)
    is_active = by_age >= least
    is_off = (is_active[:, ::2].sum(axis=1) >= 2) & ~is_active[:, 1::2].any(axis=1)
    return np.where(is_off, _YEAR_OFF, 0.0)


def _held_out(ages: Positions, random: np.random.Generator) -> Mask:
    return ages == 0 if ages.any() else random.random(len(ages)) < _HELD_OUT_SHARE


def _learn_blend(examples: Examples, idf: Floats, seed: int) -> Floats:
    """The blend under which held-out documents' owners are likeliest."""
    random = np.random.default_rng(seed)
    sample = random.permutation(len(examples.owners))[:_BLENDING_DOCUMENTS]
    is_held = _held_out(examples.ages[sample], random)
    known = np.unique(examples.owners[sample[~is_held]])
    held = sample[is_held & np.isin(examples.owners[sample], known)]
    if not len(held):
        return _USUAL_BLEND
    held = held[: _HELD_OUT_CELLS // len(known) + 1]
    rest, queries = examples.subset(sample[~is_held]), examples.vectors[held]
    weights, centroids, latent = _scorers(rest, idf, seed)
    scores = (queries @ weights).toarray(), (queries @ centroids).toarray(), latent.scores(queries)
    evidence = np.stack(np.broadcast_arrays(*scores, _log_sizes(rest)), axis=-1)
    years_off = _years_off(rest)
    answers = np.arange(len(held)), known.searchsorted(examples.owners[held])
    of_answers, scale = evidence[answers].sum(axis=0), np.sqrt(_FIRMNESS)

    def loss(scaled_change: Floats) -> tuple[float, Floats]:
        logs = log_softmax(evidence @ (_USUAL_BLEND + scaled_change / scale) + years_off, axis=1)
        slope = (np.tensordot(np.exp(logs), evidence) - of_answers) / scale
        return scaled_change @ scaled_change / 2 - logs[answers].sum(), scaled_change + slope

    # No scorer may count against an owner, or a word that it uses could read as a reason against.
    bounds: list[tuple[float | None, float | None]] = [(x, None) for x in -_USUAL_BLEND * scale]
    # Which owners come and go in one year says little about the next, so size keeps its weight.
    bounds[-1] = (0, 0) if examples.ages.any() else (None, None)
    with serial_blas():
        found = minimize(loss, np.zeros(len(scale)), jac=True, bounds=bounds, tol=1e-6)
    blend: Floats = _USUAL_BLEND + found.x / scale
    return blend
