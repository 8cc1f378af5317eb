"""An explanation as frozen data. Every format is made from it, so that none can disagree."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from kgrec.kg.catalogue import Attribute
from kgrec.kg.derivation import Derivation
from kgrec.match.matcher import Status
from kgrec.match.preferences import Preference
from kgrec.recsys.scorer import Signal

Value = float | str | tuple[str, ...] | bool | None
"""A figure, a text, a category's labels, or membership of a class. None is unknown."""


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
class PastItem:
    item_id: str
    title: str
    is_namesake: bool
    """It has the same title as the item that is being explained."""


@dataclass(frozen=True)
class Reason:
    kind: ClassVar[str]
    is_downside: ClassVar[bool] = False


@dataclass(frozen=True)
class WishMet(Reason):
    kind = "wish"
    match: AttributeMatch
    fact: Fact
    """Just the values that meet the wish."""


@dataclass(frozen=True)
class ClassMet(Reason):
    kind = "rule"
    match: AttributeMatch
    derivation: Derivation | None
    """None for an item that has left the graph."""


@dataclass(frozen=True)
class TasteMet(Reason):
    kind = "taste"
    match: AttributeMatch
    fact: Fact
    support: Support


@dataclass(frozen=True)
class SimilarItem(Reason):
    kind = "history"
    past: PastItem
    shared: tuple[Fact, ...]


@dataclass(frozen=True)
class Peers(Reason):
    """`count` other people took to both this item and one of the person's."""

    kind = "peers"
    past: PastItem
    count: int


@dataclass(frozen=True)
class Popular(Reason):
    kind = "popularity"
    count: int
    ahead_of: float
    """The share of the catalogue that fewer people took to."""


@dataclass(frozen=True)
class MainDriver(Reason):
    """What to say when no fact stands out."""

    kind = "driver"
    driver: Driver


@dataclass(frozen=True)
class Unavailable(Reason):
    kind = "unavailable"
    is_downside = True


@dataclass(frozen=True)
class Shortfall(Reason):
    """A preference that the item misses, or isn't known to meet."""

    kind = "trade-off"
    is_downside = True
    match: AttributeMatch
    support: Support | None = None
    is_main: bool = True


@dataclass(frozen=True)
class Drawback(Reason):
    """A poor figure on an attribute that the person didn't speak of."""

    kind = "drawback"
    is_downside = True
    fact: Fact
    worse_than: float
    """A share of the items whose figure is known."""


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
    baseline: float
    drivers: tuple[Driver, ...]
    """Largest first. With `baseline` they add up to the score."""
    reasons: tuple[Reason, ...]
    voice: Voice
