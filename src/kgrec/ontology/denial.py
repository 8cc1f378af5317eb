"""Telling what a text says from what it denies."""

import re
from collections.abc import Collection, Iterator

from kgrec.ontology.names import words

_CLAUSE_END = re.compile(r"[,;:!?|()\n]|\.(?:\s|$)")
_DENIED_WORDS = 2


def clauses(text: str, negations: Collection[str]) -> Iterator[list[tuple[str, bool]]]:
    """Each clause's words, each with whether a negation comes just before it."""
    for clause in _CLAUSE_END.split(text):
        marked, reach = [], 0
        for word in words(clause):
            marked.append((word, reach > 0))
            reach = _DENIED_WORDS if word in negations else reach - 1
        yield marked


def marked_words(text: str, negations: Collection[str]) -> set[tuple[str, bool]]:
    return {word for clause in clauses(text, negations) for word in clause}
