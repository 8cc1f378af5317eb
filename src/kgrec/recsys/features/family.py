"""What every family of features offers, and the arithmetic that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask, Positions
from kgrec.recsys.scorer import DriverName, Signal

SIMILAR_TASTE = DriverName("people with similar taste", Signal.PEERS)
CHOSEN_NEXT = DriverName("people with similar recent choices", Signal.PEERS)
POPULARITY = DriverName("popularity", Signal.POPULARITY)
SCANNED_ITEMS = 20_000
"""Up to this many items are all scored for each history. More are searched by index."""
_MIRROR_ROWS = 64

Selection = Positions | slice
EVERY = slice(None)


@dataclass(frozen=True)
class Feature:
    name: str
    driver: DriverName
    weight: float = 0.0
    """Its coefficient in the additive scorer."""
    rising: bool = False
    """Whether the trees must never score an item lower for having more of it."""


@dataclass(frozen=True, eq=False)
class Reading:
    """What a family makes of one history."""

    columns: Callable[[Positions], Floats]
    """Items x features, NaN where missing. A row never depends on the other rows."""
    promise: Callable[[Selection], Floats] | None = None
    """Items' promise as candidates, about 1 at most. Families' promises are summed."""
    nearest: Callable[[Mask, int], Positions] | None = None
    """About so many allowed items of high promise, found without a scan."""
    query: Callable[[], Floats] | None = None
    """Where the family has `rows`, what they are multiplied by to give the promise."""


class Family(ABC):
    """Features that share fitted arrays. Subclasses are dataclasses of plain data."""

    prepared: ClassVar[tuple[str, ...]] = ()
    """Its cached properties that, for a large catalogue, are worth keeping on disk."""

    @property
    @abstractmethod
    def features(self) -> tuple[Feature, ...]: ...

    @abstractmethod
    def read(self, liked: Positions) -> Reading:
        """`liked` holds a history's positive items, oldest first, and is not empty."""

    def rows(self) -> Floats | csr_array | None:
        """A row for every item of the catalogue, if its promise is linear in that."""
        return None

    def forgetting(self, items: Mask) -> "Family":
        """As if nobody had chosen `items`, as nearly as can be without fitting again."""
        return self


def is_scanned(item_count: int) -> bool:
    return item_count <= SCANNED_ITEMS


@lru_cache(maxsize=1024)
def recency_weights(count: int, half_life: float) -> Floats:
    """Oldest first, halving every `half_life` items back from the latest."""
    weights: Floats = (0.5 ** (np.arange(count - 1, -1, -1) / half_life)).astype(np.float32)
    return weights


def relative_to_best(scores: Floats, liked: Positions, floor: float = 1e-9) -> Floats:
    """All items' scores over the best outside the history, so that users are comparable."""
    unseen = scores.copy()
    unseen[liked] = 0
    return scores / max(float(unseen.max()), floor)


def spans(starts: Positions, sizes: Positions) -> tuple[Positions, Positions]:
    """For every position in the spans, one after another: its span, and the position."""
    owners = np.repeat(np.arange(len(starts)), sizes)
    return owners, np.arange(len(owners)) + (starts - sizes.cumsum() + sizes)[owners]


def entries(matrix: csr_array, items: Positions) -> tuple[Positions, Positions, Floats]:
    """Row, column and value of `matrix[items]`, without the cost of scipy's checks."""
    starts = matrix.indptr[items]
    rows, at = spans(starts, matrix.indptr[items + 1] - starts)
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
