"""The elements of an explanation for a text: as sentences, as marked passages and as records."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from typing import Any, NamedTuple

from kgrec.explain.text.elements import (
    LAST_RANKS,
    PHRASING,
    YEAR_OFF,
    Highlights,
    OtherCause,
    OwnTopics,
    SimilarDocument,
    SimilarDocuments,
    Span,
    TextReason,
    Topic,
)
from kgrec.templates.phrases import listing, upper_first
from kgrec.templates.plain import shorten

LISTED_TERMS = 15
_SAID_TERMS = 5
_LONGEST_TITLE = 160


class Run(NamedTuple):
    text: str
    is_term: bool
    in_sentence: bool


def sentence(reason: TextReason) -> str:
    match reason:
        case SimilarDocuments(()):
            return f"None of the {LAST_RANKS['red']} documents most like your text is its own."
        case SimilarDocuments((nearest, *_)):
            place = "the document" if nearest.rank == 1 else f"number {nearest.rank} among those"
            return f"Its document {quoted(nearest.title)} is {place} most like your text."
        case Highlights((), _):
            return "No term of your text counts more for it than for the average item."
        case Highlights(terms, _):
            said = [quoted(term.text) for term in terms[:_SAID_TERMS]]
            verb = "counts" if len(said) == 1 else "count"
            return f"In your text, {listing(said)} {verb} most for it."
        case OtherCause(name, _) if name == YEAR_OFF:
            return (
                "Against it: its documents come mainly every other year, and it isn't due in the "
                "year after the collection's latest."
            )
        case OtherCause(name, _):
            cause = f"Your phrasing, in {name}," if name == PHRASING else upper_first(name)
            return f"{cause} counts more for it than any one term."
        case OwnTopics(topics):
            which = "topic is" if len(topics) == 1 else "topics are"
            return f"Its nearest {which} {listing([quoted(topic.label) for topic in topics])}."
    raise TypeError(reason)


def quoted(text: str) -> str:
    return f"“{shorten(text, _LONGEST_TITLE)}”"


def document_line(document: SimilarDocument) -> str:
    details = f"{document.year}, " * bool(document.year) + f"document {document.document_id}"
    title = shorten(document.title, _LONGEST_TITLE)
    return f"({document.light}) #{document.rank} {title} ({details})"


def topic_terms(topic: Topic, n: int = LISTED_TERMS) -> str:
    """Those of its first `n` that its label leaves out."""
    return ", ".join(term for term, _ in topic.terms[:n] if term not in topic.label.split(", "))


def runs(query: str, highlights: Highlights, passage: Span) -> Iterator[Run]:
    """A passage of the query, cut wherever its highlighting changes."""
    first, last = highlights.sentence or (0, 0)
    in_term = {at for term in highlights.terms for span in term.spans for at in range(*span)}
    for marks, places in groupby(range(*passage), lambda at: (at in in_term, first <= at < last)):
        yield Run("".join(map(query.__getitem__, places)), *marks)


def bracketed(query: str, highlights: Highlights, passage: Span, in_context: bool) -> str:
    """With terms in brackets, the key sentence between stars, and an ellipsis at each cut."""
    parts = ["…" * (passage[0] > 0)] if in_context else []
    for in_sentence, group in groupby(runs(query, highlights, passage), lambda r: r.in_sentence):
        text = "".join(f"[{run.text}]" if run.is_term else run.text for run in group)
        parts.append(f"**{text}**" if in_sentence and in_context else text)
    end = highlights.sentence[1] if highlights.sentence and not in_context else len(query)
    return " ".join("".join(parts).split()) + "…" * (passage[1] < end)


def topic_record(topic: Topic) -> dict[str, Any]:
    return {
        "topic": topic.number,
        "label": topic.label,
        "share": topic.share,
        "terms": [{"term": term, "weight": weight} for term, weight in topic.terms[:LISTED_TERMS]],
    } | ({"query_terms": list(topic.query_terms)} if topic.query_terms else {})


def text_evidence(reason: TextReason) -> list[dict[str, Any]]:
    match reason:
        case SimilarDocuments(documents):
            return [asdict(document) | {"light": document.light} for document in documents]
        case Highlights(terms, _):
            return [
                {"term": t.text, "contribution": t.contribution, "spans": [*map(list, t.spans)]}
                for t in terms
            ]
        case OtherCause(name, contribution):
            return [{"driver": name, "contribution": contribution}]
        case OwnTopics(topics):
            return [*map(topic_record, topics)]
    raise TypeError(reason)
