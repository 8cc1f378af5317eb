"""Weights for counts. Rows are texts or groups of them, and columns are features."""

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions

_COMMON_TERMS = 20_000


def with_values(pattern: csr_array, values: Floats) -> csr_array:
    cells = values.astype(np.float32, copy=False), pattern.indices, pattern.indptr
    return csr_array(cells, pattern.shape)


def by_cell(matrix: csr_array, by_row: Floats) -> Floats:
    return np.repeat(by_row.astype(np.float32), np.diff(matrix.indptr))


def summed(rows: csr_array, groups: Positions, weights: Floats | None = None) -> csr_array:
    """Groups x columns."""
    values = np.ones(len(groups)) if weights is None else weights
    at = groups.astype(np.int32), np.arange(len(groups), dtype=np.int32)
    return csr_array((values.astype(np.float32), at)) @ rows


def inverse_frequency(counts: csr_array) -> Floats:
    documents = np.zeros(counts.shape[1])
    np.add.at(documents, counts.indices, 1.0)  # bincount would copy the indices as 64-bit
    idf: Floats = (np.log((1 + counts.shape[0]) / (1 + documents)) + 1).astype(np.float32)
    return idf


def commonest(idf: Floats) -> Positions:
    """The columns that are worth a dense vector each, in order."""
    return np.sort(np.argsort(idf, kind="stable")[:_COMMON_TERMS])


def unit_rows(rows: csr_array) -> csr_array:
    lengths = np.sqrt(with_values(rows, rows.data**2).sum(axis=1))
    return with_values(rows, rows.data / by_cell(rows, lengths))


def tf_idf(counts: csr_array, idf: Floats) -> csr_array:
    """Sublinear, with rows of length 1."""
    return unit_rows(with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices]))


def jelinek_mercer(counts: csr_array, smoothing: float) -> csr_array:
    """Lucene's: ln(1 + ((1 - λ) tf / length) / (λ P)), with P = (count + 1) / (tokens + 1)."""
    totals = counts.sum(axis=0).astype(float)
    usual = (smoothing * (totals + 1) / (totals.sum() + 1)).astype(np.float32)
    odds = counts.data / by_cell(counts, counts.sum(axis=1) / (1 - smoothing))
    odds /= usual[counts.indices]
    return with_values(counts, np.log1p(odds, out=odds))


def best(scores: Floats, n: int) -> Positions:
    """The places of the `n` highest scores above 0, highest first, and ties in their order."""
    least = np.partition(scores, -n)[-n] if len(scores) > n else 0
    places = np.flatnonzero((scores >= least) & (scores > 0))
    return places[np.argsort(-scores[places], kind="stable")[:n]]
