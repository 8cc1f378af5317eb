"""What other people did. No figure rests on fewer than five of them, and none is named."""

from functools import cached_property

import numpy as np
from scipy import sparse

from kgrec.arrays import Positions
from kgrec.explain.explanation import OtherItem
from kgrec.explain.kinds import Audience, Peers, Popular, WordOfMouth
from kgrec.explain.paths import recency_weight, recent_items
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.kg.sparse_rows import shared_counts
from kgrec.match.person import Person

# Fewer would let a reader guess who they are.
LEAST_PEOPLE = 5
_POPULAR_SHARE = 0.9


class Crowd:
    def __init__(self, catalogue: Catalogue, log: Interactions) -> None:
        self._catalogue = catalogue
        self.log = log

    @cached_property
    def fans(self) -> sparse.csr_array:
        """Items x users."""
        return self.log.positive_matrix.T.tocsr()

    @cached_property
    def all_rated(self) -> bool:
        return not np.isnan(self.log.ratings).any()

    @cached_property
    def _counts(self) -> dict[str, Positions]:
        log, rated = self.log, ~np.isnan(self.log.ratings)
        items = {
            "met": log.items,
            "rated": log.items[rated],
            "liked": log.items[rated & log.positive],
        }
        return {name: np.bincount(each, minlength=log.item_count) for name, each in items.items()}

    @cached_property
    def _sorted_popularity(self) -> Positions:
        return np.sort(self.log.popularity[self._catalogue.on_offer])

    @cached_property
    def _sorted_audiences(self) -> Positions:
        return np.sort(self._counts["met"][self._catalogue.on_offer])

    def together(self, person: Person, items: Positions, others: Positions) -> Positions:
        """Items x others: how many people, this one aside, took to both."""
        both = shared_counts(self.fans, items, others, ignored=person.position)
        both[items[:, None] == others] = 0
        return both

    def peers(self, person: Person, items: Positions) -> list[tuple[int, Peers] | None]:
        """With the position of the past item that each names."""
        recent, recency = recent_items(person.history)
        if not (len(recent) and len(self.log)):
            return [None] * len(items)
        both = self.together(person, items, recent)
        # As in a cosine, so that an item that everyone has doesn't always come first.
        strength = (
            both / np.sqrt(np.maximum(self.log.popularity[recent], 1)) * recency_weight(recency)
        )
        strength[both < LEAST_PEOPLE] = 0
        best = strength.argmax(axis=1)
        counts = both[np.arange(len(items)), best].tolist()
        return [
            (past, Peers(OtherItem.beside(self._catalogue, past, item), count))
            if count >= LEAST_PEOPLE
            else None
            for item, past, count in zip(items.tolist(), recent[best].tolist(), counts, strict=True)
        ]

    def popular(self, item: int) -> Popular | None:
        count = int(self.log.popularity[item])
        ahead_of = _ahead_of(self._sorted_popularity, count) if count >= LEAST_PEOPLE else 0
        return Popular(count, ahead_of) if ahead_of >= _POPULAR_SHARE else None

    def audience(self, item: int) -> Audience | None:
        count = int(self._counts["met"][item])
        if count < LEAST_PEOPLE:
            return None
        top_share = 1 - _ahead_of(self._sorted_audiences, count)
        return Audience(count, self.all_rated, top_share if 0 < top_share <= 0.5 else None)

    def word_of_mouth(self, item: int) -> WordOfMouth | None:
        """Only where most who rated it liked it, since it is offered as a point in favour."""
        liked, raters = (int(self._counts[name][item]) for name in ("liked", "rated"))
        return WordOfMouth(liked, raters) if liked >= LEAST_PEOPLE and 2 * liked > raters else None


def _ahead_of(sorted_counts: Positions, count: int) -> float:
    return int(sorted_counts.searchsorted(count)) / max(len(sorted_counts), 1)
