"""Weighted matrix factorisation (Hu, Koren and Volinsky, 2008), with the history folded in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import get_lapack_funcs
from scipy.sparse import csr_array, csr_matrix, diags_array, vstack

from kgrec.arrays import Floats, Positions
from kgrec.kg.interactions import Interactions
from kgrec.recsys.features.family import SIMILAR_TASTE, Family, Feature, Reading, Selection
from kgrec.recsys.features.products import ItemVectors, references

MAX_ITEMS = 200_000
# Scores estimate a preference from 0 to 1. A best score below this is noise, not to be magnified.
_LEAST_BEST_SCORE = 0.05
_FACTORS = 128
# With nearly as many factors as items, a history would predict only itself.
_ROWS_PER_FACTOR = 12
_POPULARITY_DISCOUNT = 0.25
_LEAST_ITEMS_PER_VALUE = 4
_MAX_FACTS = 2_000_000


@dataclass(frozen=True, eq=False)
class Factors(Family):
    vectors: Floats
    """Item factors Y, whitened by (Y'Y + penalty I)^-1/2 so that `fold_in` needs nothing else."""
    confidences: Floats
    """How much an interaction with each item weighs, against 1 for none."""
    prepared = ("_searched",)

    @property
    def features(self) -> tuple[Feature, ...]:
        return (Feature("ALS", SIMILAR_TASTE, 1.0, rising=True),)

    @cached_property
    def _searched(self) -> ItemVectors:
        return ItemVectors.of(self.vectors, references(-self.confidences))

    def read(self, liked: Positions) -> Reading:
        user = fold_in(self.vectors[liked], self.confidences[liked])
        products = self._searched.products(user, liked)

        def scores(items: Selection) -> Floats:
            return products.of(items) / max(products.best, _LEAST_BEST_SCORE)

        return Reading(lambda items: scores(items)[:, None], scores, products.nearest)


def fold_in(rows: Floats, confidences: Floats) -> Floats:
    """With H the history's whitened rows and C their confidences, (I + H'(C - I)H)^-1 H'C1."""
    excess = np.sqrt(confidences - 1)
    scaled, targets = rows * excess[:, None], confidences / excess
    short = len(rows) < rows.shape[1]  # then the same answer comes from a smaller system
    system = scaled @ scaled.T if short else scaled.T @ scaled
    system.flat[:: len(system) + 1] += 1
    (solve,) = get_lapack_funcs(("posv",), (system,))
    solution: Floats = solve(system.T, targets if short else targets @ scaled, overwrite_a=True)[1]
    return solution @ scaled if short else solution


def fit_als(log: Interactions, links: csr_array | None, seed: int) -> Factors:
    """The sparser the log, the more each interaction weighs.

    Each value in `links`, items x values, joins in as a person who chose all its items.
    That places an item with few interactions near those that share its facts.
    """
    users = int(np.count_nonzero(np.diff(log.offsets)))
    confidence = float(np.clip(0.06 * users * log.item_count / len(log), 1.5, 25))
    penalty = 0.02 * confidence * len(log) ** 0.5
    discounts = np.maximum(log.popularity, 1) ** -_POPULARITY_DISCOUNT
    excess = (confidence - 1) * discounts / discounts[log.items].mean()
    confidences = (1 + excess).astype(np.float32)
    matrix = log.positive_matrix @ diags_array(confidences)
    if links is not None:
        matrix = vstack([matrix, (1 + confidence) / 2 * _shared_values(links).T])
    factors = int(np.clip(min(users, log.item_count) // _ROWS_PER_FACTOR, 2, _FACTORS))
    return Factors(whiten(factorise(matrix, factors, penalty, seed), penalty), confidences)


def factorise(
    matrix: csr_array, factors: int, penalty: float, seed: int, scale: float = 1.0, epochs: int = 10
) -> Floats:
    """Item factors, from users x items. An entry times `scale` is its confidence."""
    from implicit.cpu.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(
        factors, penalty, scale, iterations=epochs, num_threads=1, random_state=seed
    )
    model.fit(csr_matrix(matrix, dtype=np.float32), show_progress=False)
    item_factors: Floats = model.item_factors
    return item_factors


def whiten(item_factors: Floats, penalty: float) -> Floats:
    vectors = item_factors.astype(np.float64)
    root = np.linalg.cholesky(vectors.T @ vectors + penalty * np.eye(vectors.shape[1]))
    return np.ascontiguousarray(np.linalg.solve(root, vectors.T).T, np.float32)


def _shared_values(links: csr_array) -> csr_array:
    """Where there are too many facts, the commonest values go, since they say the least."""
    counts = np.bincount(links.indices, minlength=links.shape[1])
    shared = np.flatnonzero(counts >= _LEAST_ITEMS_PER_VALUE)
    shared = shared[np.argsort(counts[shared], kind="stable")]
    return csr_array(links[:, shared[counts[shared].cumsum() <= _MAX_FACTS]])
