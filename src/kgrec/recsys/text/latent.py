"""Likeness in a space of few dimensions, where related terms lie together."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions
from kgrec.recsys.runtime import serial_blas
from kgrec.recsys.text.weighting import commonest, summed, unit_rows

_DIMENSIONS = 200
_DOCUMENTS = 30_000
_SHRINKAGE = 0.5
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class LatentSpace:
    """A score is a cosine, with the query's vector the sum of its terms'."""

    columns: Positions
    term_vectors: Floats
    """One for each of `columns`."""
    owner_vectors: Floats

    def scaled(self, weight: float) -> "LatentSpace":
        return replace(self, owner_vectors=self.owner_vectors * np.float32(weight))

    def scores(self, queries: csr_array) -> Floats:
        """From queries' TF-IDF, queries x owners."""
        # In double precision, so that the size of a batch leaves no trace in a score.
        vectors = _unit(queries[:, self.columns] @ self.term_vectors).astype(float)
        with serial_blas():
            scores: Floats = (vectors @ self.owner_vectors.T).astype(np.float32)
        return scores

    def contributions(self, query: csr_array, owners: Positions) -> tuple[Floats, Floats]:
        """Each of the query's features' part in the average owner's score, and in `owners`'."""
        _, own, rows = np.intersect1d(query.indices, self.columns, True, return_indices=True)
        parts = query.data[own, None].astype(float) * self.term_vectors[rows]
        targets = np.vstack([self.owner_vectors.mean(axis=0), self.owner_vectors[owners]])
        values = np.zeros((query.nnz, len(targets)))
        with serial_blas():
            values[own] = parts @ targets.T / (np.linalg.norm(parts.sum(axis=0)) + _TINY)
        return values[:, 0], values[:, 1:]


def learn_latent_space(terms: csr_array, owners: Positions, idf: Floats, seed: int) -> LatentSpace:
    """Latent semantic analysis, shrunk in the directions in which one owner's documents differ."""
    from sklearn.utils.extmath import randomized_svd

    columns = commonest(idf[: terms.shape[1]])
    vectors = unit_rows(terms[:, columns])
    sample = np.random.default_rng(seed).permutation(len(owners))[:_DOCUMENTS]
    with serial_blas():
        axes = randomized_svd(vectors[sample], _DIMENSIONS, n_iter=2, random_state=seed)[2].T
        points = _unit(vectors @ axes)
        centres = summed(points, owners) / np.bincount(owners)[:, None]
        spread = points[sample] - centres[owners[sample]]
        variances, directions = np.linalg.eigh(spread.T @ spread / len(sample))
        whitening = directions / np.sqrt(variances + _SHRINKAGE * variances.mean() + _TINY)
        term_vectors, owner_vectors = axes @ whitening, _unit(centres @ whitening)
    return LatentSpace(columns, term_vectors.astype(np.float32), owner_vectors.astype(np.float32))


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + _TINY)
    return unit
