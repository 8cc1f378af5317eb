"""What every model offers to ranking and explaining."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.kg.interactions import History


class Signal(StrEnum):
    """Where a driver's information comes from, which decides the reasons that can back it."""

    CONTENT = "content"
    PEERS = "peers"
    POPULARITY = "popularity"
    HISTORY = "history"
    WISHES = "wishes"
    OTHER = "other"


@dataclass(frozen=True)
class DriverName:
    """Only a content-only driver takes an attribute's name."""

    name: str
    signal: Signal


@dataclass(frozen=True, eq=False)
class Contributions:
    """`baseline + values.sum(axis=1)` is each item's score."""

    baseline: float
    drivers: tuple[DriverName, ...]
    values: Floats
    """Items x drivers."""


class Scorer(ABC):
    """A frozen model.

    A score depends on the model, the history and the item alone: not on the other items
    or histories in the call. Each history has at least one positive item. Scoring
    takes many histories so that a batch can share work, and gives one result for each.
    """

    name: str
    notes: tuple[str, ...] = ()
    """What a user should know, such as that a simpler scorer stood in."""
    spread: float = 1.0
    """The usual standard deviation of one person's candidates' scores. It scales wishes."""

    def candidates(
        self, history: History, searches: Sequence[Mask], at_least: int, *also: Positions
    ) -> Positions:
        """Distinct items to score: `also`, and from each search `at_least` or all it allows."""
        allowed = np.logical_or.reduce(searches)
        for items in also:
            allowed[items] = True
        return np.flatnonzero(allowed)

    @abstractmethod
    def score(self, histories: Sequence[History], items: Sequence[Positions]) -> list[Floats]:
        """Finite float64 scores, for any items."""

    @abstractmethod
    def contributions(
        self, histories: Sequence[History], items: Sequence[Positions]
    ) -> list[Contributions]: ...

    @abstractmethod
    def importance(self) -> dict[str, float]:
        """Each feature's share of the model, largest first, summing to 1."""
