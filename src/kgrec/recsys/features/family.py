"""What every family of features offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask, Positions
from kgrec.recsys.scorer import DriverName, Signal

SIMILAR_TASTE = DriverName("people with similar taste", Signal.PEERS)
CHOSEN_NEXT = DriverName("people with similar recent choices", Signal.PEERS)
POPULARITY = DriverName("popularity", Signal.POPULARITY)
SCANNED_ITEMS = 20_000
"""Up to this many items are all scored for each history. More are searched by index."""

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
