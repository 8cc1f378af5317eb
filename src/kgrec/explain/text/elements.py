"""The parts of an explanation for a text, as frozen data."""

from dataclasses import dataclass
from typing import Literal

from kgrec.explain.explanation import Reason

Span = tuple[int, int]
"""Where a passage of the query starts and ends, in characters."""
Light = Literal["green", "orange", "red"]

LAST_RANKS: dict[Light, int] = {"green": 10, "orange": 25, "red": 50}
# The drivers that are not terms.
PRIOR = "its number of documents"
DATED_PRIOR = "its number of recent documents"
YEAR_OFF = "its two-year cycle"
PHRASING = "stop words and signs"


@dataclass(frozen=True)
class Topic:
    """As the chosen subprofiles treat it, so its label varies with the query."""

    number: int
    """The same as in the graph."""
    label: str
    share: float
    """Of the scores of all the topics that it was chosen among."""
    terms: tuple[tuple[str, float], ...]
    """The most distinctive first, with weights from 1 down."""
    query_terms: tuple[str, ...] = ()
    """For one item's topic, the query's terms that decide its subprofile's score."""


@dataclass(frozen=True)
class SimilarDocument:
    document_id: str
    title: str
    year: int | None
    rank: int
    """Among all items' documents. Equally similar ones share a rank."""

    @property
    def light(self) -> Light:
        return next(light for light, last in LAST_RANKS.items() if self.rank <= last)


@dataclass(frozen=True)
class DecisiveTerm:
    text: str
    contribution: float
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class TextReason(Reason):
    pass


@dataclass(frozen=True)
class SimilarDocuments(TextReason):
    """With none, it warns that the item may not suit."""

    kind = "similar-documents"
    documents: tuple[SimilarDocument, ...]


@dataclass(frozen=True)
class Highlights(TextReason):
    kind = "terms"
    terms: tuple[DecisiveTerm, ...]
    """Largest first."""
    sentence: Span | None


@dataclass(frozen=True)
class OwnTopics(TextReason):
    kind = "topics"
    topics: tuple[Topic, ...]


@dataclass(frozen=True)
class OtherCause(TextReason):
    """A part of the score that is no term, and outweighs every term or counts against."""

    kind = "driver"
    name: str
    contribution: float
