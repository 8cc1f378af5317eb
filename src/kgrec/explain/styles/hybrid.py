"""The human-inspired style: three types of information, drawn as people choose them."""

from functools import cached_property
from typing import Literal

import numpy as np

from kgrec.arrays import Positions
from kgrec.explain.crowd import Crowd
from kgrec.explain.explanation import Reason
from kgrec.explain.kinds import Feature, SimilarItem
from kgrec.explain.paths import Paths
from kgrec.explain.styles.content import as_fact, chance_for, values_of
from kgrec.explain.styles.keywords import KeywordFinder
from kgrec.kg.catalogue import Catalogue
from kgrec.match.person import Person
from kgrec.ontology.names import name_words

Form = Literal["self", "peer"]

_TYPES_DRAWN = 3
# The paper's Table 8: the percentage of people who use each type for themselves, and for a friend.
WEIGHTS: dict[str, dict[Form, float]] = {
    "genre": {"self": 64.3, "peer": 36.7},
    "country": {"self": 15.3, "peer": 11.2},
    "director": {"self": 28.6, "peer": 22.5},
    "cast": {"self": 43.9, "peer": 31.6},
    "vision": {"self": 28.6, "peer": 20.4},
    "music": {"self": 17.4, "peer": 13.3},
    "plot": {"self": 65.3, "peer": 68.4},
    "feel": {"self": 28.6, "peer": 53.1},
    "popularity": {"self": 32.7, "peer": 19.4},
    "word of mouth": {"self": 61.2, "peer": 54.1},
    "source": {"self": 15.3, "peer": 13.3},
    "similar item": {"self": 10.2, "peer": 13.3},
}
# The types are about films. These words in an attribute's names carry them to other things, and
# any other category says what sort of thing an item is, as a genre does.
_TYPE_WORDS = {
    "country": {"country", "origin", "region", "location", "hometown", "place", "language"},
    "director": {"director", "directed", "author", "artist", "creator", "brand", "manufacturer"},
    "cast": {"cast", "starring", "actor", "actors", "member", "members"},
    "vision": {"cinematography", "colour", "color", "design", "material"},
    "music": {"music", "composer", "soundtrack", "instrument"},
    "source": {"source", "writer", "based", "publisher", "studio", "company", "label", "producer"},
}


class Hybrid:
    def __init__(
        self, catalogue: Catalogue, crowd: Crowd, paths: Paths, keywords: KeywordFinder
    ) -> None:
        self._catalogue, self._crowd, self._paths, self._keywords = (
            catalogue,
            crowd,
            paths,
            keywords,
        )

    @cached_property
    def _types(self) -> dict[str, str]:
        types = {}
        for attribute in self._catalogue.categories:
            named = {
                word for name in (attribute.name, *attribute.synonyms) for word in name_words(name)
            }
            types[attribute.name] = next(
                (t for t, telling in _TYPE_WORDS.items() if named & telling), "genre"
            )
        return types

    def reasons(self, person: Person, items: Positions, form: Form) -> list[list[Reason]]:
        similar = self._paths.similar_items(person.history, items)
        return [
            self._drawn(person, item, form, link)
            for item, link in zip(items.tolist(), similar, strict=True)
        ]

    def _drawn(
        self, person: Person, item: int, form: Form, similar: SimilarItem | None
    ) -> list[Reason]:
        """Sorting by an exponential over its weight draws without replacement, and lets a type
        that the item lacks give way to the next."""
        weights = np.array([each[form] for each in WEIGHTS.values()])
        order = np.argsort(chance_for(person, item).exponential(size=len(weights)) / weights)
        reasons: list[Reason] = []
        for type_ in (list(WEIGHTS)[at] for at in order):
            if reason := similar if type_ == "similar item" else self._of_type(item, type_):
                reasons.append(reason)
            if similar and similar in reasons:
                reasons = [each for each in reasons if not _repeats(each, similar)]
            if len(reasons) == _TYPES_DRAWN:
                break
        return reasons

    def _of_type(self, item: int, type_: str) -> Reason | None:
        if type_ in ("plot", "feel"):
            return self._keywords.find(item, "plot" if type_ == "plot" else "feel")
        if type_ == "popularity":
            audience = self._crowd.audience(item)
            return audience if audience and audience.top_share else None
        if type_ == "word of mouth":
            return self._crowd.word_of_mouth(item)
        count = len(self._catalogue)
        options = [
            (a, v) for a, v in values_of(self._catalogue, item) if self._types[a.name] == type_
        ]
        # The attribute of the type's own name, and then a value that is well known but not usual.
        best = max(
            options,
            key=lambda o: (
                o[0].name.startswith(type_),
                2 * o[0].counts[o[1]] <= count,
                o[0].counts[o[1]],
            ),
            default=None,
        )
        return Feature(as_fact(*best)) if best else None


def _repeats(reason: Reason, similar: SimilarItem) -> bool:
    return isinstance(reason, Feature) and any(
        fact.attribute is reason.fact.attribute for fact in similar.shared
    )
