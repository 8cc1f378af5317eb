"""What `recommend` returns for a text: the usual results, with the five elements added."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from kgrec.explain.text.elements import (
    Highlights,
    OwnTopics,
    SimilarDocument,
    SimilarDocuments,
    Span,
    TextReason,
    Topic,
)
from kgrec.templates import text_wording as wording
from kgrec.templates.phrases import percent
from kgrec.templates.records import Record
from kgrec.templates.results import ItemChoice, Recommendations, ShownExplanation
from kgrec.templates.text import worded

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Reason = TypeVar("_Reason")
_WIDTH = 92
_TERMINAL_TERMS = 8
_LONGEST_SENTENCE = 600
_LONGEST_PASSAGE = 4000


@dataclass(frozen=True, repr=False)
class TextExplanation(ShownExplanation):
    """Its reasons about the text come first, and then those about wishes."""

    query: str = ""
    confidence: float = 1.0
    """Relative to the first on the list, which has 1."""

    def _reason(self, kind: type[_Reason]) -> _Reason:
        return next(reason for reason in self.reasons if isinstance(reason, kind))

    @property
    def documents(self) -> tuple[SimilarDocument, ...]:
        return self._reason(SimilarDocuments).documents

    @property
    def topics(self) -> tuple[Topic, ...]:
        return self._reason(OwnTopics).topics

    @property
    def highlights(self) -> Highlights:
        return self._reason(Highlights)

    @property
    def passage(self) -> Span:
        """The whole query, or the part of a long one around its decisive sentence."""
        middle = (self.highlights.sentence or (0, 0))[0]
        start = max(min(middle - _LONGEST_PASSAGE // 2, len(self.query) - _LONGEST_PASSAGE), 0)
        return start, min(start + _LONGEST_PASSAGE, len(self.query))

    @cached_property
    def _texts(self) -> tuple[str, ...]:
        own = [reason for reason in self.reasons if isinstance(reason, TextReason)]
        of_wishes = replace(self, reasons=self.reasons[len(own) :])
        return (*map(wording.sentence, own), *worded(of_wishes, self.tone, self.place))

    @property
    def details(self) -> tuple[str, ...]:
        lines = [f"Confidence: {percent(self.confidence)} of the first's"]
        lines += [f"Similar: {wording.document_line(document)}" for document in self.documents]
        if self.highlights.sentence:
            start, end = self.highlights.sentence
            shown = start, min(end, start + _LONGEST_SENTENCE)
            marked = wording.bracketed(self.query, self.highlights, shown, in_context=False)
            lines.append(f"Key sentence: {marked}")
        return (*lines, *(_topic_line("Topic", topic) for topic in self.topics))

    def table(self) -> str:
        """With the query below it, in which the terms that count are marked."""
        marked = wording.bracketed(self.query, self.highlights, self.passage, in_context=True)
        return f"{super().table()}\n{textwrap.fill(f'Your text: {marked}', _WIDTH)}"

    def chart(self) -> "Figure":
        """A word cloud for each of its topics."""
        return _clouds(self.topics, self.title)

    def figures(self) -> dict[str, Callable[[], "Figure"]]:
        return super().figures() | ({"-match": super().chart} if self.attributes else {})

    def to_dict(self) -> Record:
        """With the confidence, similar documents, topics and highlights."""
        span = self.highlights.sentence
        sentence = span and {"text": self.query[span[0] : span[1]], "span": list(span)}
        return super().to_dict() | {
            "confidence": self.confidence,
            "similar_documents": wording.text_evidence(self._reason(SimilarDocuments)),
            "topics": wording.text_evidence(self._reason(OwnTopics)),
            "highlights": {"terms": wording.text_evidence(self.highlights), "sentence": sentence},
        }


@dataclass(frozen=True)
class TextRecommendations(Recommendations):
    """One text's list. `user_id` is the text's id, if it has one."""

    query: str = ""
    """The title and the body, as the highlights count their characters."""
    topics: tuple[Topic, ...] = ()
    """Those related to the text, among all the items that could be listed."""
    asker: ClassVar[str] = "text"

    @property
    def details(self) -> tuple[str, ...]:
        return tuple(_topic_line("Related topic", topic) for topic in self.topics)

    def figures(self) -> dict[str, Callable[[], "Figure"]]:
        return {"topics": partial(_clouds, self.topics, "Related topics")} if self.topics else {}

    def compare(self, items: ItemChoice | Iterable[ItemChoice] | None = None) -> "Figure":
        """By the wishes, or where there are none, by the terms of the text."""
        from kgrec.templates.comparison import chosen, comparison_figure, term_profiles

        if any(item.explanation and item.explanation.attributes for item in self):
            return super().compare(items)
        profiles = term_profiles(cast("dict[str, TextExplanation]", chosen(self, items)))
        return comparison_figure(profiles, "What each term adds to a score, as a share of the most")

    def to_dict(self) -> Record:
        """With the query and its related topics, if it has any."""
        topics = [*map(wording.topic_record, self.topics)]
        return super().to_dict() | ({"query": self.query, "topics": topics} if topics else {})


def _topic_line(heading: str, topic: Topic) -> str:
    terms = wording.topic_terms(topic, _TERMINAL_TERMS)
    line = f"{heading} {topic.number} ({percent(topic.share)}): {topic.label}"
    return f"{line}; also {terms}" if terms else line


def _clouds(topics: tuple[Topic, ...], title: str) -> "Figure":
    from kgrec.templates.clouds import cloud_figure

    return cloud_figure(topics, title)
