"""An explanation as frozen data. Every format is made from it, so that none can disagree."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from kgrec.kg.catalogue import Attribute, Catalogue
from kgrec.match.matcher import Status
from kgrec.match.preferences import Preference
from kgrec.recsys.scorer import Signal

Value = float | str | tuple[str, ...] | bool | None
"""A figure, a text, a category's labels, or membership of a class. None is unknown."""
Fallback = Literal[
    "unseen-user", "unseen-item", "no-feature", "degenerate", "graph", "rating", "copied"
]


@dataclass(frozen=True)
class Fact:
    attribute: Attribute
    value: Value


@dataclass(frozen=True)
class AttributeMatch:
    preference: Preference
    value: Value
    status: Status
    match: float | None
    basis: tuple[Fact, ...] = ()
    """For a class, the facts that its definition reads."""

    @property
    def name(self) -> str:
        return self.preference.attribute.name

    @property
    def source(self) -> Literal["stated", "inferred"]:
        return self.preference.source

    @property
    def fact(self) -> Fact:
        return Fact(self.preference.attribute, self.value)


@dataclass(frozen=True)
class Driver:
    name: str
    contribution: float
    signal: Signal


@dataclass(frozen=True)
class Support:
    """Of the `total` items that the person took to, `count` have what is named."""

    count: int
    total: int


@dataclass(frozen=True)
class OtherItem:
    item_id: str
    title: str
    is_namesake: bool
    """It has the same title as the item that is being explained."""

    @classmethod
    def beside(cls, catalogue: Catalogue, other: int, item: int) -> "OtherItem":
        titles = catalogue.titles
        return cls(catalogue.items[other], titles[other], titles[other] == titles[item])


@dataclass(frozen=True)
class Reason:
    kind: ClassVar[str]
    is_downside: ClassVar[bool] = False


@dataclass(frozen=True)
class EvidencePath:
    """A route from one of the person's items to this one. It connects them, and no more."""

    past: OtherItem
    shared: Fact
    """The one value that both have; or, if `is_direct`, the past item as this one's value."""
    is_direct: bool
    recency: float
    """From 0 for the person's oldest item to 1 for the newest. 1 where there are no dates."""
    share: float
    """Of the catalogue's items, those that have the value."""


@dataclass(frozen=True)
class Voice:
    """What sentences may call things, given what the data really says."""

    noun: str
    said_liked: bool
    """The person rated or named each of their items, and didn't just view or buy it."""
    others_liked: bool
    """The same holds for everyone in the log."""


@dataclass(frozen=True)
class Explanation:
    match: float | None
    """The mean over `attributes`, in which an unknown counts as 0. None if there are none."""
    attributes: tuple[AttributeMatch, ...]
    baseline: float | None
    """None for another recommender's list, whose scores are unknown."""
    drivers: tuple[Driver, ...]
    """Largest first. With `baseline` they add up to the score."""
    reasons: tuple[Reason, ...]
    voice: Voice
    paths: tuple[EvidencePath, ...] = ()
    fallback: Fallback | None = None
    """Why the template speaks, where EPER was asked to."""
