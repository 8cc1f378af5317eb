"""The kinds of reason. templates/statements.py words the facts of each."""

from dataclasses import dataclass
from typing import Literal

from kgrec.explain.explanation import AttributeMatch, Driver, Fact, OtherItem, Reason, Support
from kgrec.kg.derivation import Derivation
from kgrec.match.preferences import Preference

Cause = Literal[
    "listed", "sold", "seen", "not-a-candidate", "requirement", "near-duplicate", "never-retrieved",
    "outscored",
]  # fmt: skip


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
    past: OtherItem
    shared: tuple[Fact, ...]


@dataclass(frozen=True)
class Peers(Reason):
    """`count` other people took to both this item and one of the person's."""

    kind = "peers"
    past: OtherItem
    count: int
    shared: tuple[Fact, ...] = ()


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
class NoReason(Reason):
    """There is nothing honest to say for the item: at all, or in the style asked for."""

    kind = "no-reason"
    is_about_style: bool = False


@dataclass(frozen=True)
class Unlisted(Reason):
    kind = "unlisted"
    is_downside = True


@dataclass(frozen=True)
class Neighbours(Reason):
    """Of the `among` people most like the person, `met` met the item and `liked` liked it."""

    kind = "user-based"
    among: int
    met: int
    liked: int | None
    """None where the log has no ratings. Otherwise `met` counts only those who rated it."""


@dataclass(frozen=True)
class Resembles(Reason):
    """Of the person's items, the one whose audience is most like this item's."""

    kind = "item-based"
    past: OtherItem
    shared: tuple[Fact, ...]


@dataclass(frozen=True)
class Audience(Reason):
    kind = "audience"
    count: int
    """The people with any interaction, good or bad."""
    are_raters: bool
    top_share: float | None
    """The share of the catalogue with at least as many. None where that is over half."""


@dataclass(frozen=True)
class Favoured(Reason):
    """A value that the person takes more often than others do."""

    kind = "content"
    fact: Fact
    support: Support
    usual_share: float
    """Of the catalogue's items."""


@dataclass(frozen=True)
class Feature(Reason):
    """A plain fact, with no claim that the person cares."""

    kind = "attribute"
    fact: Fact


@dataclass(frozen=True)
class Keywords(Reason):
    kind = "keywords"
    words: tuple[str, ...]
    source: Literal["description", "reviews"]


@dataclass(frozen=True)
class WordOfMouth(Reason):
    kind = "word-of-mouth"
    liked: int
    raters: int


@dataclass(frozen=True)
class Generated(Reason):
    """What EPER expects the person's review to say. It has no macro: no tone may reword it."""

    kind = "generated"
    sentence: str
    feature: str
    feature_from: Literal["graph", "predictor"]
    predicted_rating: float | None
    """None where the training reviews aren't both good and bad."""
    is_simulated: bool


@dataclass(frozen=True)
class Influence(Reason):
    """The person's items whose removal lowers this one most against its rivals, in that order."""

    kind = "influence"
    past: tuple[OtherItem, ...]


@dataclass(frozen=True)
class Counterfactual(Reason):
    """Without these, the item is out of the top `n`. With neither, no such change was found."""

    kind = "counterfactual"
    n: int
    most_items: int
    """How many of the person's items the search would take away."""
    past: tuple[OtherItem, ...] = ()
    preference: Preference | None = None
    tried_preferences: bool = True


@dataclass(frozen=True)
class WhyNot(Reason):
    kind = "why-not"
    cause: Cause
    n: int
    rank: int | None = None
    """Its own, if listed; else that of `rival`."""
    rival: OtherItem | None = None
    """The listed item that it is near-identical to, or the last on the list."""
    shortfall: float | None = None
    """The rival's score less its own."""
    drivers: tuple[Driver, ...] = ()
    """Where the rival gains most on it, and by how much."""


@dataclass(frozen=True)
class Alternative(Reason):
    """The nearest item that could be recommended."""

    kind = "alternative"
    other: OtherItem
    shared: tuple[Fact, ...]
    differing: tuple[Fact, ...]
    """Its values for the requirements that the item asked about breaks."""
