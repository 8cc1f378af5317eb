"""The array types that packages pass to each other, and row arithmetic on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Positions = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def row_products(rows: Floats, vectors: Floats) -> Floats:
    """Dot products along the last axis.

    BLAS rounds a row by its place in the matrix, which could tip a tree's threshold.
    einsum adds up every row in the same order.
    """
    products: Floats = np.einsum("...d,...d->...", rows, vectors)
    return products


def unit_rows(vectors: Floats) -> Floats:
    """Scaled to length 1 along the last axis. Zero vectors stay zero."""
    lengths = np.sqrt(row_products(vectors, vectors))[..., None]
    units: Floats = vectors / np.maximum(lengths, 1e-12)
    return units
