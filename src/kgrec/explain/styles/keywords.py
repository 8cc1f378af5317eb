"""The words that set an item's description and reviews apart, by TF-IDF."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal

from kgrec.explain.kinds import Keywords
from kgrec.explain.styles.content import values_of
from kgrec.kg.catalogue import Catalogue
from kgrec.ontology.denial import clauses
from kgrec.ontology.english import FUNCTION_WORDS, word_set
from kgrec.ontology.names import words

_MOST_WORDS = 3
_IDF_ITEMS = 5000
# One reviewer's word is that reviewer's, and may give them away.
_LEAST_REVIEWS = 2
_FEELINGS = word_set(
    """amazing beautiful brilliant calm charming clever comfortable cosy dark delightful
    dependable durable easy elegant entertaining exciting fun funny gentle gripping
    haunting heartfelt hilarious inspiring intense lively lovely luxurious moving nimble
    playful poignant powerful practical quiet refined relaxing reliable responsive rich
    romantic roomy sad scary sharp smart smooth solid spacious sporty sturdy stylish
    sweet tense thoughtful thrilling touching warm witty"""
)
_EMPTY_WORDS = FUNCTION_WORDS | word_set(
    "come doesn don felt find found hope hoped isn said say think thought"
)


class KeywordFinder:
    def __init__(self, catalogue: Catalogue, reviews: Callable[[int], Sequence[str]]) -> None:
        self._catalogue = catalogue
        self._reviews = reviews

    def _description(self, item: int) -> list[str]:
        texts = (attribute.texts[item] for attribute in self._catalogue.texts)
        return [text for text in texts if text and " " in text]

    def _said(self, text: str) -> list[str]:
        """Not what it denies: "not reliable" gives no "reliable"."""
        marked = (
            word for clause in clauses(text, {*self._catalogue.negations, "t"}) for word in clause
        )
        return [
            w
            for w, denied in marked
            if not denied and len(w) > 2 and w.isalpha() and w not in _EMPTY_WORDS
        ]

    @cached_property
    def _frequencies(self) -> tuple[Counter[str], int]:
        """In how many items' texts each word is, and how many items have any."""
        count = len(self._catalogue)
        texts = (
            [*self._description(i), *self._reviews(i)]
            for i in range(0, count, count // _IDF_ITEMS + 1)
        )
        documents = [set(words(" ".join(each))) for each in texts if each]
        return Counter(word for document in documents for word in document), len(documents)

    def find(self, item: int, about: Literal["plot", "feel"]) -> Keywords | None:
        """What it is about comes first from its description, and how it feels from its reviews."""
        sources: list[Literal["description", "reviews"]] = ["description", "reviews"]
        # Its title and its values are no news.
        values = (a.values[value] for a, value in values_of(self._catalogue, item))
        known = set(words(" ".join([self._catalogue.titles[item], *values])))
        for source in sources if about == "plot" else reversed(sources):
            texts = self._description(item) if source == "description" else self._reviews(item)
            said = [self._said(text) for text in texts]
            counts = Counter(word for each in said for word in each)
            behind = Counter(word for each in said for word in set(each))
            least = _LEAST_REVIEWS if source == "reviews" else 1
            fitting = [
                w
                for w in counts
                if behind[w] >= least and w not in known and (w in _FEELINGS) == (about == "feel")
            ]
            if fitting:
                frequencies, documents = self._frequencies
                weights = {
                    w: counts[w] * math.log((1 + documents) / max(frequencies[w], 1))
                    for w in fitting
                }
                return Keywords(
                    tuple(sorted(fitting, key=lambda w: (-weights[w], w))[:_MOST_WORDS]), source
                )
        return None
