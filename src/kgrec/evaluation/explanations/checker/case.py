"""One explanation under check, and the tally of what was found."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kgrec.evaluation.explanations.checker.tables import Record, Tables, Wish
from kgrec.evaluation.explanations.checker.wishes import is_same, meets, readings

_PERSONAL = {"wish", "rule", "taste", "content", "history", "peers", "item-based", "user-based"}
_IN_FAVOUR = _PERSONAL | {"attribute", "keywords", "popularity", "audience", "word-of-mouth"}


class Falsehood(NamedTuple):
    user_id: str | None
    item_id: str
    part: str
    """A reason's kind, or `attribute row`, `drivers`, `path` or `summary`."""
    fault: str
    said: str


class Untrue(Exception):
    """Ends the check of one claim."""


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Untrue(fault)


def require_equal(claimed: float | None, actual: float | None, what: str) -> None:
    holds = claimed == actual or (
        claimed is not None and actual is not None and math.isclose(claimed, actual, abs_tol=1e-6)
    )
    require(holds, f"{what} is {actual}, and not {claimed}")


@dataclass
class Tally:
    """A claim is one attribute row, reason, path or summary, or one sum of drivers."""

    explanations: int = 0
    covered: int = 0
    personal: int = 0
    verified: Counter[str] = field(default_factory=Counter)
    bounded: Counter[str] = field(default_factory=Counter)
    """Claims that rest on a model. All that the tables can say of them holds."""
    false: list[Falsehood] = field(default_factory=list)

    @property
    def claims(self) -> int:
        return self.verified.total() + self.bounded.total() + len(self.false)


@dataclass(frozen=True, eq=False)
class Case:
    tables: Tables
    user: str | None
    wishes: Sequence[Wish]
    item: str
    why: Record

    @cached_property
    def past(self) -> list[str]:
        return self.tables.positives(self.user)

    @property
    def is_covered(self) -> bool:
        """It gives a fact in the item's favour."""
        return any(reason["kind"] in _IN_FAVOUR for reason in self.why["reasons"])

    @property
    def is_personal(self) -> bool:
        """It gives one that draws on the person's own wishes or history."""
        return any(reason["kind"] in _PERSONAL for reason in self.why["reasons"])

    def stated(self, attribute: str, wanted: str) -> list[Wish]:
        """The person's wishes that are worded so: one, or a wish and a requirement alike."""
        read = readings(attribute, wanted, self.tables)
        found = [wish for wish in self.wishes if any(is_same(each, wish) for each in read)]
        require(found, f"the person never asked for {attribute} {wanted}")
        return found

    def past_meeting(self, wish: Wish) -> list[str]:
        return [past for past in self.past if meets(wish, past, self.tables)]

    def classes_in(self, statement: str) -> list[Wish]:
        """The person's wishes for the class that the statement puts the item in."""
        columns = ((wish, self.tables.column(wish.attribute)) for wish in self.wishes)
        return [
            wish
            for wish, column in columns
            if column.is_class and any(f"is {term}" in statement for term in column.terms)
        ]

    def require_past(self, item: str) -> None:
        require(item in self.past, f"item {item} is not among the person's positive items")

    def require_value(self, item: str, attribute: str, claimed: Any, whole: bool = False) -> None:
        """A claim may name only some of an item's labels, unless it must be `whole`."""
        actual = self.tables.value(item, attribute)
        if isinstance(actual, tuple) and isinstance(claimed, str | list):
            named, own = ({*map(self.tables.fold, each)} for each in (as_labels(claimed), actual))
            holds = named == own if whole else bool(named) and named <= own
        elif isinstance(actual, str) and isinstance(claimed, str):
            holds = claimed.split() == actual.split()
        else:
            holds = claimed == actual
        require(holds, f"the {attribute} of item {item} is {actual!r}, and not {claimed!r}")


def as_labels(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
