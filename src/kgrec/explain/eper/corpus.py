"""Review sentences, and their translation into numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgrec.explain.eper.settings import SENTENCE_WORDS, TITLE_WORDS, Settings
from kgrec.ontology.english import WORD

Ids = NDArray[np.int64]
Figures = NDArray[np.float32]

PAD, START, END, UNKNOWN = range(4)
_MARKS = ["<pad>", "<bos>", "<eos>", "<unk>"]
FIRST_FEATURE = len(_MARKS)
"""A feature's word number, less this, is its place among the features."""
STRANGER = 0
"""The number of any user or item that training didn't see."""
LOWEST, HIGHEST = 1.0, 5.0
"""Ratings are put on this scale, for which the paper weighs its losses."""


class Review(NamedTuple):
    user: str
    item: str
    rating: float
    feature: str
    sentence: str
    """In lower case, with a space between tokens."""
    title: str = ""
    split: str = "train"

    @property
    def tokens(self) -> list[str]:
        """A feature of several words is one token."""
        before, found, after = f" {self.sentence} ".partition(f" {self.feature} ")
        return [*before.split(), *([self.feature] if found else ()), *after.split()]


def in_split(reviews: Iterable[Review], split: str) -> list[Review]:
    return [review for review in reviews if review.split == split]


class Rows(NamedTuple):
    users: Ids
    items: Ids
    ratings: Figures
    features: Ids
    """As words."""
    titles: Ids
    texts: Ids
    """The start mark, the words, the end mark, then padding."""

    def take(self, chosen: Ids | slice) -> "Rows":
        return Rows._make(column[chosen] for column in self)

    def batches(self, size: int) -> Iterator["Rows"]:
        return (self.take(slice(at, at + size)) for at in range(0, len(self.users), size))


@dataclass(frozen=True)
class Lexicon:
    """All that the training rows name. The features come first among the words."""

    users: list[str]
    items: list[str]
    titles: list[str]
    features: list[str]
    other_words: list[str]
    lowest: float
    highest: float

    @classmethod
    def of(cls, training: Sequence[Review], settings: Settings) -> "Lexicon":
        titles = dict(sorted((review.item, review.title) for review in training))
        features = sorted({review.feature for review in training})
        counts = Counter(word for review in training for word in review.tokens[:SENTENCE_WORDS])
        if settings.reads_title:
            counts.update(word for title in titles.values() for word in _title_words(title))
        ranked = sorted(counts.keys() - {*features, *_MARKS}, key=lambda w: (-counts[w], w))
        room = max(settings.vocabulary - len(features), 0)
        ratings = [review.rating for review in training]
        return cls(
            users=sorted({review.user for review in training}),
            items=list(titles),
            titles=list(titles.values()),
            features=features,
            other_words=[word for word in ranked[:room] if counts[word] >= settings.least_count],
            lowest=min(ratings),
            highest=max(ratings),
        )

    @cached_property
    def words(self) -> list[str]:
        return [*_MARKS, *self.features, *self.other_words]

    @cached_property
    def _numbers(self) -> tuple[dict[str, int], ...]:
        named = ((self.users, STRANGER + 1), (self.items, STRANGER + 1), (self.words, 0))
        return tuple({name: n for n, name in enumerate(names, first)} for names, first in named)

    @cached_property
    def _title_rows(self) -> Ids:
        titles = [self.word_numbers(_title_words(title)) for title in ("", *self.titles)]
        return _padded(titles, max(map(len, titles)))

    def word_numbers(self, words: Iterable[str]) -> list[int]:
        numbers = self._numbers[2]
        return [numbers.get(word, UNKNOWN) for word in words]

    def marks_features(self, features: Iterable[str]) -> NDArray[np.bool_]:
        """For each feature that training saw, whether it is among these."""
        return np.isin(np.arange(len(self.features)) + FIRST_FEATURE, self.word_numbers(features))

    def encode(self, reviews: Sequence[Review]) -> Rows:
        users, items, _ = self._numbers
        item_numbers = np.array([items.get(r.item, STRANGER) for r in reviews], np.int64)
        texts = [self._text(review.tokens) for review in reviews]
        shares = (np.array([r.rating for r in reviews]) - self.lowest) / (self._span or 1)
        return Rows(
            users=np.array([users.get(r.user, STRANGER) for r in reviews], np.int64),
            items=item_numbers,
            ratings=(LOWEST + (HIGHEST - LOWEST) * shares).astype(np.float32),
            features=np.array(self.word_numbers(r.feature for r in reviews), np.int64),
            titles=self._title_rows[item_numbers],
            texts=_padded(texts, SENTENCE_WORDS + 2),
        )

    def sentence(self, numbers: Iterable[int]) -> str:
        return " ".join(self.words[n] for n in numbers if n not in (PAD, START, END))

    def on_own_scale(self, ratings: Figures) -> Figures:
        shares = (ratings - LOWEST) / (HIGHEST - LOWEST)
        return (self.lowest + shares * self._span).astype(np.float32)

    def _text(self, tokens: list[str]) -> list[int]:
        """One that is cut short gets no end mark, or the model would learn to stop halfway."""
        end = [END] if len(tokens) <= SENTENCE_WORDS else []
        return [START, *self.word_numbers(tokens[:SENTENCE_WORDS]), *end]

    @property
    def _span(self) -> float:
        return self.highest - self.lowest


def _title_words(title: str) -> list[str]:
    return re.findall(WORD, title.lower())[:TITLE_WORDS]


def _padded(rows: Sequence[Sequence[int]], length: int) -> Ids:
    padded = np.full((len(rows), length), PAD, np.int64)
    for into, row in zip(padded, rows, strict=True):
        into[: len(row)] = row
    return padded
