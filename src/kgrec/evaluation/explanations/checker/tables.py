"""The data that explanations are about, as plain Python values."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

Record = dict[str, Any]
Cell = float | str | tuple[str, ...] | bool | None
"""A figure, a text, a category's labels, or membership of a class. None is unknown."""


class Event(NamedTuple):
    positive: bool
    rated: bool
    time: float | None = None


@dataclass(frozen=True)
class Wish:
    """Bounds on a figure, some labels, words in a text or, with none of those, a class."""

    attribute: str
    required: bool = False
    low: float = -math.inf
    high: float = math.inf
    strict: tuple[bool, bool] = (False, False)
    labels: tuple[str, ...] = ()
    excluded: bool = False
    words: str = ""

    @property
    def bounds(self) -> list[float]:
        return [bound for bound in (self.low, self.high) if math.isfinite(bound)]


@dataclass(frozen=True)
class Column:
    terms: tuple[str, ...] = ()
    """What sentences may call it, beside its name."""
    unit: str | None = None
    broader: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For each label of its tree, all those that it is a kind of."""
    partly: Mapping[str, Collection[str]] = field(default_factory=dict)
    """As a diesel hybrid is partly a diesel."""
    is_class: bool = False


@dataclass(frozen=True, eq=False)
class Tables:
    titles: Mapping[str, str]
    values: Mapping[str, Mapping[str, Cell]]
    """By attribute, and then by item."""
    columns: Mapping[str, Column] = field(default_factory=dict)
    log: Mapping[str, Mapping[str, Event]] = field(default_factory=dict)
    """By user, and then by item."""
    reviews: Mapping[str, Sequence[str]] = field(default_factory=dict)
    sold: Collection[str] = frozenset()
    negations: Collection[str] = ("no", "not", "never", "without")
    fold: Callable[[str], str] = str
    """Gives one form to the spellings that stand for one label. By default all differ."""

    def value(self, item: str, attribute: str) -> Cell:
        return self.values.get(attribute, {}).get(item)

    def column(self, attribute: str) -> Column:
        return self.columns.get(attribute, Column())

    def terms(self, attribute: str) -> tuple[str, ...]:
        return attribute.replace("_", " "), *self.column(attribute).terms

    def positives(self, user: str | None) -> list[str]:
        return [item for item, event in self.log.get(user or "", {}).items() if event.positive]

    @cached_property
    def audiences(self) -> Mapping[str, Mapping[str, Event]]:
        """The log by item, and then by user."""
        by_item: dict[str, dict[str, Event]] = defaultdict(dict)
        for user, events in self.log.items():
            for item, event in events.items():
                by_item[item][user] = event
        return by_item

    def fans(self, item: str) -> set[str]:
        return {user for user, event in self.audiences[item].items() if event.positive}

    @cached_property
    def on_offer(self) -> list[str]:
        return [item for item in self.titles if item not in self.sold]

    @cached_property
    def audience_sizes(self) -> list[int]:
        return sorted(len(self.audiences[item]) for item in self.on_offer)

    @cached_property
    def fan_counts(self) -> list[int]:
        return sorted(len(self.fans(item)) for item in self.on_offer)

    @cached_property
    def figures(self) -> dict[str, list[float]]:
        """By attribute, the known figures of the items on offer, in order."""
        return {
            name: sorted(v for item in self.on_offer if isinstance(v := cells.get(item), float))
            for name, cells in self.values.items()
        }

    @cached_property
    def holders(self) -> Mapping[str, Mapping[str, set[str]]]:
        """By attribute and folded label, the items that have it."""
        found: dict[str, dict[str, set[str]]] = defaultdict(dict)
        for name, cells in self.values.items():
            for item, cell in cells.items():
                for label in cell if isinstance(cell, tuple) else ():
                    found[name].setdefault(self.fold(label), set()).add(item)
        return found

    @cached_property
    def names(self) -> set[str]:
        """Every title and label, folded."""
        labels = (label for name in self.values for label in self.holders[name])
        return {*labels, *map(self.fold, self.titles.values())}

    def holders_of(self, attribute: str, label: str) -> set[str]:
        return self.holders[attribute].get(self.fold(label), set())
