"""Picking the values that an ontology knows out of free text."""

import re
from collections.abc import Collection

from kgrec.ontology.attributes import AttributeDefinition, KnownValue
from kgrec.ontology.denial import clauses
from kgrec.ontology.names import fold, words

_YEAR = re.compile(r"(?<![\w,])(?:18|19|20)\d\d(?![\w]|[.,]\d{3}| ?(?:km|mi|cc|kg|rpm|€))")
_TWO_YEARS = re.compile(r"([0-9]{4}) ?/ ?([0-9]{4})")


def mentioned_year(text: str) -> float | None:
    """The year in a text, if it has just one."""
    # 2019/2020 is the year of making, and then the model's.
    if (pair := _TWO_YEARS.fullmatch(text)) and int(pair[2]) - int(pair[1]) == 1:
        text = pair[1]
    years = set(_YEAR.findall(fold(text)))
    return float(years.pop()) if len(years) == 1 else None


class MentionFinder:
    """A wrong value is worse than none, so a text that names two rival values gives neither."""

    def __init__(self, attribute: AttributeDefinition, negations: Collection[str]) -> None:
        self._at_start = attribute.found_in_text == "start"
        self._negations = negations
        self._not_after = set(map(fold, attribute.not_after))
        self._phrases = {
            tuple(words(spelling)): value
            for value in attribute.values
            for spelling in value.spellings
        }
        self._first_words = {phrase[0] for phrase in self._phrases if phrase}
        self._longest = max(map(len, self._phrases), default=0)

    def find_year(self, text: str) -> float | None:
        """Only at either end, since amid a text a year may date anything."""
        tokens, year = words(text), mentioned_year(text)
        if year is None:
            return None
        ends_it = tokens[-1] == f"{year:.0f}" and self._not_after.isdisjoint(tokens[-2:])
        return year if tokens[0] == f"{year:.0f}" or ends_it else None

    def find(self, text: str) -> KnownValue | None:
        if self._at_start:
            tokens = words(text)
            starts_with_year = bool(tokens) and mentioned_year(tokens[0]) is not None
            return self._phrase_at(tokens, int(starts_with_year))[0]
        found = [v for clause in clauses(text, self._negations) for v in self._mentions(clause)]
        general = {label for value in found for label in value.ancestors}
        specific = {value.label: value for value in found if value.label not in general}
        return next(iter(specific.values())) if len(specific) == 1 else None

    def _mentions(self, clause: list[tuple[str, bool]]) -> list[KnownValue]:
        tokens = [word for word, _ in clause]
        found, start = [], 0
        while start < len(tokens):
            value, end = self._phrase_at(tokens, start)
            if value and not clause[start][1]:
                misleading = start > 0 and tokens[start - 1] in self._not_after
                misleading |= end < len(tokens) and tokens[end] in map(fold, value.not_before)
                found += [] if misleading else [value]
            start = end
        return found

    def _phrase_at(self, tokens: list[str], start: int) -> tuple[KnownValue | None, int]:
        """The longest phrase that begins there, and where to go on from."""
        if start < len(tokens) and tokens[start] in self._first_words:
            for end in range(min(start + self._longest, len(tokens)), start, -1):
                if value := self._phrases.get(tuple(tokens[start:end])):
                    return value, end
        return None, start + 1
