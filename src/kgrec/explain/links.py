"""What links an item to a person's history: shared values, and people who took to both."""

from functools import cached_property

import numpy as np
from scipy import sparse

from kgrec.arrays import Positions
from kgrec.explain.explanation import Fact, PastItem, Peers, Popular, SimilarItem
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.match.person import Person

# Fewer would let a reader guess who they are.
LEAST_PEOPLE = 5
_RECENT_ITEMS = 50
_MOST_SHARED = 2
# Sharing what half the catalogue has is no link.
_COMMONEST_SHARE = 0.4
_POPULAR_SHARE = 0.9


class Links:
    def __init__(self, catalogue: Catalogue, interactions: Interactions) -> None:
        self._catalogue = catalogue
        self._interactions = interactions

    @cached_property
    def _values(self) -> sparse.csr_array:
        """Items x every category's values, weighted so that a rarer value counts for more."""
        parts = [sparse.csr_array((len(self._catalogue), 0))]
        for attribute in self._catalogue.categories:
            shares = attribute.counts / len(self._catalogue)
            telling = (attribute.counts > 1) & (
                shares <= max(_COMMONEST_SHARE, 2 / len(self._catalogue))
            )
            weights = np.where(telling, np.log1p(1 / shares), 0) * (2 if attribute.curated else 1)
            # An attribute with dozens of values an item mustn't drown the others.
            weights /= np.sqrt(attribute.members.nnz / max(attribute.known_count, 1))
            parts.append(sparse.csr_array(attribute.members.multiply(np.sqrt(weights))))
        values = sparse.hstack(parts, format="csr")
        values.eliminate_zeros()
        return values

    @cached_property
    def _starts(self) -> Positions:
        """Where each category's columns begin in `_values`."""
        return np.cumsum([0, *(len(attribute.values) for attribute in self._catalogue.categories)])

    @cached_property
    def _fans(self) -> sparse.csr_array:
        return self._interactions.positive_matrix.T.tocsr()

    @cached_property
    def _sorted_popularity(self) -> Positions:
        return np.sort(self._interactions.popularity[self._catalogue.on_offer])

    def similar_items(self, person: Person, items: Positions) -> list[SimilarItem | None]:
        recent = _recent(person)
        if not len(recent):
            return [None] * len(items)
        overlap = (self._values[items] @ self._values[recent].T).toarray()
        overlap[items[:, None] == recent] = 0
        return [
            self._similar(item, int(recent[row.argmax()])) if row.any() else None
            for item, row in zip(items.tolist(), overlap, strict=True)
        ]

    def _similar(self, item: int, past: int) -> SimilarItem:
        theirs = self._weights(past)
        shared = sorted(
            (-w, column) for column, w in self._weights(item).items() if column in theirs
        )
        labels: dict[int, list[str]] = {}
        for _, column in shared[:_MOST_SHARED]:
            at = int(self._starts.searchsorted(column, "right")) - 1
            label = self._catalogue.categories[at].values[column - self._starts[at]]
            labels.setdefault(at, []).append(label)
        facts = tuple(Fact(self._catalogue.categories[at], tuple(v)) for at, v in labels.items())
        return SimilarItem(self._past_item(past, item), facts)

    def _past_item(self, past: int, item: int) -> PastItem:
        titles = self._catalogue.titles
        return PastItem(self._catalogue.items[past], titles[past], titles[past] == titles[item])

    def _weights(self, item: int) -> dict[int, float]:
        row = slice(*self._values.indptr[item : item + 2])
        return dict(
            zip(self._values.indices[row].tolist(), self._values.data[row].tolist(), strict=True)
        )

    def peers(self, person: Person, items: Positions) -> list[Peers | None]:
        recent = _recent(person)
        if not (len(recent) and len(self._interactions)):
            return [None] * len(items)
        fans = self._fans[items]
        fans.data[fans.indices == person.position] = 0
        both = (fans @ self._fans[recent].T).toarray()
        # As in a cosine, so that an item that everyone has doesn't always come first.
        strength = both / np.sqrt(np.maximum(self._interactions.popularity[recent], 1))
        strength[(both < LEAST_PEOPLE) | (items[:, None] == recent)] = 0
        return [
            Peers(self._past_item(recent[at], items[place]), int(both[place, at]))
            if strength[place, at]
            else None
            for place, at in enumerate(strength.argmax(axis=1))
        ]

    def popularity(self, item: int) -> Popular | None:
        count = int(self._interactions.popularity[item])
        ahead_of = int(self._sorted_popularity.searchsorted(count)) / max(
            len(self._sorted_popularity), 1
        )
        return (
            Popular(count, ahead_of)
            if count >= LEAST_PEOPLE and ahead_of >= _POPULAR_SHARE
            else None
        )


def _recent(person: Person) -> Positions:
    """Newest first, so that the newest wins a tie."""
    return person.history.positives[::-1][:_RECENT_ITEMS]
