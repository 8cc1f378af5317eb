"""From texts to numbered words, and from a word to its lemma."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, repeat

import numpy as np

from kgrec.arrays import Positions
from kgrec.ontology.names import fold

TOKEN = re.compile(r"\w[\w\u0300-\u036f]*|\S")
NONE = -1
# A lemma that writers hardly use, such as "datum", reads worse than its usual form.
_LEAST_LEMMA_SHARE = 0.1

Text = tuple[str, str]
"""A title and a body. Either may be empty."""


@dataclass(frozen=True, eq=False)
class Tokens:
    """The words and signs of several texts, end to end."""

    words: Positions
    """`NONE` for one that no document has."""
    bounds: Positions
    """Where each title and each body starts, and then where the last ends."""

    @classmethod
    def of(cls, texts: Iterable[Text], number: Callable[[list[str]], Iterator[int]]) -> "Tokens":
        fields = [np.fromiter(number(_split(field)), np.int32) for text in texts for field in text]
        return cls(np.concatenate(fields), np.cumsum([0, *map(len, fields)]))

    def __len__(self) -> int:
        return len(self.bounds) // 2

    def part(self, start: int, stop: int) -> "Tokens":
        bounds = self.bounds[2 * start : 2 * stop + 1]
        return Tokens(self.words[bounds[0] : bounds[-1]], bounds - bounds[0])

    @property
    def fields(self) -> Positions:
        """For each token, twice its text's number, plus 1 in a body."""
        return np.repeat(np.arange(2 * len(self), dtype=np.int32), np.diff(self.bounds))


def _split(text: str) -> list[str]:
    return TOKEN.findall(text.lower()) if text.isascii() else [*map(fold, TOKEN.findall(text))]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """It holds each lemma's other forms too, so that a question needs no lemmatiser."""

    words: list[str]
    lemmas: Positions
    """Each word's lemma, itself a word. `NONE` for a stop word, a sign or one letter."""
    shown: Positions
    """For each lemma, the word to show it by."""

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def number(self, word: str) -> int:
        """One that no token has, if no document has the word."""
        return self._numbers.get(word, len(self.words))

    def tokens(self, texts: Iterable[Text]) -> Tokens:
        return Tokens.of(texts, lambda words: map(self._numbers.get, words, repeat(NONE)))


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)


def _is_content(word: str) -> bool:
    return len(word) > 1 and word not in _stop_words() and any(map(str.isalnum, word))


def has_terms(texts: Iterable[Text]) -> bool:
    return any(_is_content(word) for text in texts for field in text for word in _split(field))


def learn_lexicon(texts: Iterable[Text]) -> tuple[Lexicon, Tokens]:
    import simplemma
    from simplemma.strategies import DefaultDictionaryFactory

    numbers: dict[str, int] = defaultdict(count().__next__)
    tokens = Tokens.of(texts, lambda words: map(numbers.__getitem__, words))
    lemma_of = {w: simplemma.lemmatize(w, "en").lower() for w in numbers if _is_content(w)}
    in_use = set(lemma_of.values())
    unseen = {lemma: lemma for lemma in in_use} | {
        form: lemma
        for form, lemma in DefaultDictionaryFactory().get_dictionary("en").items()
        if lemma in in_use
    }
    lemma_of |= {w: unseen[w] for w in sorted(unseen) if w not in numbers and _is_content(w)}
    pairs = np.array([(numbers[w], numbers[lemma]) for w, lemma in lemma_of.items()], np.int32)
    forms, their_lemmas = pairs.reshape(-1, 2).T
    lemmas = np.full(len(numbers), NONE, np.int32)
    lemmas[forms] = their_lemmas

    uses = np.bincount(tokens.words, minlength=len(numbers)).astype(float)
    uses[forms[forms == their_lemmas]] /= _LEAST_LEMMA_SHARE
    commonest_last = forms[np.argsort(uses[forms], kind="stable")]
    shown = np.arange(len(numbers), dtype=np.int32)
    shown[lemmas[commonest_last]] = commonest_last
    return Lexicon(list(numbers), lemmas, shown), tokens
