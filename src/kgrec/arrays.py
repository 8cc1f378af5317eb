"""The array types that packages pass to each other, and row arithmetic on them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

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


def row_fingerprints(links: "csr_array") -> Floats:
    """Equal for equal rows and, short of a chance of about 1 in 10^15 a pair, for no others."""
    fingerprints: Floats = links @ np.random.default_rng(0).random(links.shape[1])
    return fingerprints


def first_allowed(order: Positions, allowed: Mask, count: int) -> Positions:
    """The first `count` allowed items of `order`, of which little more is read than is needed."""
    length = 4 * count
    while len(found := order[:length][allowed[order[:length]]]) < count and length < len(order):
        length *= 4
    return found[:count]


def best_of(items: Positions, values: Floats, count: int) -> Positions:
    """Unordered. Ties go to the earlier item, so that the choice is the same on every processor."""
    if len(items) <= count:
        return items
    least = np.partition(values, -count)[-count]
    above = items[values > least]
    return np.concatenate([above, items[values == least][: count - len(above)]])


def distinct(items: Positions) -> Positions:
    """In ascending order. On a few hundred items this is several times faster than `np.unique`."""
    ordered = np.sort(items)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_first]
