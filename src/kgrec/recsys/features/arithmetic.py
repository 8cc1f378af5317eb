"""The arithmetic that several families of features share."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions
from kgrec.kg.sparse_rows import spans

_MIRROR_ROWS = 64


@lru_cache(maxsize=1024)
def recency_weights(count: int, half_life: float) -> Floats:
    """Oldest first, halving every `half_life` items back from the latest."""
    weights: Floats = (0.5 ** (np.arange(count - 1, -1, -1) / half_life)).astype(np.float32)
    return weights


def relative_to_best(scores: Floats, liked: Positions) -> Floats:
    """All items' scores over the best outside the history, so that users are comparable."""
    unseen = scores.copy()
    unseen[liked] = 0
    return scores / max(float(unseen.max()), 1e-9)


def entries(matrix: csr_array, items: Positions) -> tuple[Positions, Positions, Floats]:
    """Row, column and value of `matrix[items]`, without the cost of scipy's checks."""
    rows, at = spans(matrix.indptr[items], matrix.indptr[items + 1])
    return rows, matrix.indices[at], matrix.data[at]


def invert(lower: Floats) -> Floats:
    """A positive definite float32 matrix's inverse, from its lower triangle, which is spent."""
    from scipy.linalg import lapack

    # The transposes are the Fortran order that LAPACK needs to work in place.
    factor, _ = lapack.spotrf(lower.T, overwrite_a=True)
    inverse: Floats = lapack.spotri(factor, overwrite_c=True)[0].T
    for start in range(0, len(inverse), _MIRROR_ROWS):
        rows = slice(start, start + _MIRROR_ROWS)
        inverse[rows, start:] += np.tril(inverse[start:, rows], -1).T
    return inverse
