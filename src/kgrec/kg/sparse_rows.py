"""Arithmetic on a few rows of a large 0/1 matrix.

SciPy spends far longer checking such small matrices than multiplying them, and a product
with a transpose takes time for every column.
"""

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions

_BITS_OF_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8)[None], 0, bitorder="little") * 1.0


def row(matrix: csr_array, at: int) -> Positions:
    columns: Positions = matrix.indices[matrix.indptr[at] : matrix.indptr[at + 1]]
    return columns


def entries(matrix: csr_array, rows: Positions) -> tuple[Positions, Positions]:
    """For each entry of each of the rows: the row's place in `rows`, and the column."""
    places, at = spans(matrix.indptr[rows], matrix.indptr[rows + 1])
    return places, matrix.indices[at]


def shared_weights(
    matrix: csr_array, rows: Positions, others: Positions, weights: Floats
) -> Floats:
    """Rows x others: the summed weight of the columns that both have. For short rows."""
    (places, columns), (other_places, theirs) = entries(matrix, rows), entries(matrix, others)
    order = theirs.argsort()
    theirs = theirs[order]
    own, at = spans(theirs.searchsorted(columns), theirs.searchsorted(columns, "right"))
    cells = (places * len(others))[own] + other_places[order][at]
    sums = np.bincount(cells, weights[columns][own], len(rows) * len(others))
    return sums.astype(float, copy=False).reshape(len(rows), len(others))


def shared_counts(
    matrix: csr_array, rows: Positions, others: Positions, ignored: int | None
) -> Positions:
    """Rows x others: how many columns both have, the `ignored` one aside. For long rows."""
    parts = [row(matrix, at) for at in others.tolist()]
    theirs = np.concatenate([np.empty(0, int), *parts])
    cells = np.arange(0, 256 * len(others), 256).repeat(np.fromiter(map(len, parts), int))
    counts = np.empty((len(rows), len(others)), int)
    for first in range(0, len(rows), 8):
        # A byte for each column says which of eight rows have it.
        eight, marks = rows[first : first + 8].tolist(), np.zeros(matrix.shape[1], np.uint8)
        for bit, at in enumerate(eight):
            np.add.at(marks, row(matrix, at), np.uint8(1 << bit))
        if ignored is not None:
            marks[ignored] = 0
        tallies = np.bincount(cells + marks.take(theirs), minlength=256 * len(others))
        counts[first : first + 8] = _BITS_OF_BYTES[: len(eight)] @ tallies.reshape(-1, 256).T
    return counts


def spans(starts: Positions, ends: Positions) -> tuple[Positions, Positions]:
    """For each number from each start up to its end: which span it is in, and the number."""
    lengths = ends - starts
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (ends - lengths.cumsum()).repeat(lengths)
