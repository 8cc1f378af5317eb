"""Evidence paths: you liked X, which shares Y with this. Recent and specific ones come first."""

from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from kgrec.arrays import Floats, Positions
from kgrec.explain.explanation import EvidencePath, Fact, OtherItem
from kgrec.explain.kinds import SimilarItem
from kgrec.kg import sparse_rows
from kgrec.kg.catalogue import Catalogue, CategoryAttribute
from kgrec.kg.interactions import History

_RECENT_ITEMS = 50
_MOST_SHARED = 2
# Sharing what half the catalogue has is no link.
_COMMONEST_SHARE = 0.4
# The oldest of the recent items counts this much against the newest.
_OLDEST_WEIGHT = 0.5


def recent_items(history: History) -> tuple[Positions, Floats]:
    """The positive items to link to, newest first, and each one's recency."""
    items, times = history.positives, history.times[history.positive]
    # With no dates, or one for all, none is newer than another.
    if len(items) < 2 or np.isnan(times[-1]) or times[0] == times[-1]:
        return items[::-1][: 10 * _RECENT_ITEMS], np.ones(min(len(items), 10 * _RECENT_ITEMS))
    return items[::-1][:_RECENT_ITEMS], np.linspace(1, 0, len(items))[:_RECENT_ITEMS]


def recency_weight(recency: Floats) -> Floats:
    return _OLDEST_WEIGHT + (1 - _OLDEST_WEIGHT) * recency


class Paths:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._facts = lru_cache(maxsize=4096)(self._as_facts)

    @cached_property
    def _values(self) -> sparse.csr_array:
        """Items x every category's values, 1 where an item has a value that tells something."""
        parts = [attribute.members for attribute in self._catalogue.categories]
        values = sparse.hstack([sparse.csr_array((len(self._catalogue), 0)), *parts], format="csr")
        values.data = (self._specificity > 0)[values.indices]
        values.eliminate_zeros()
        return values

    @cached_property
    def _specificity(self) -> Floats:
        """For each column of `_values`. A rarer value counts for more."""
        count, parts = len(self._catalogue), [np.empty(0)]
        for attribute in self._catalogue.categories:
            shares = np.maximum(attribute.counts, 1) / count
            telling = (attribute.counts > 1) & (shares <= max(_COMMONEST_SHARE, 2 / count))
            weights = np.where(telling, np.log1p(1 / shares), 0) * (2 if attribute.curated else 1)
            # An attribute with dozens of values an item mustn't drown the others.
            parts.append(
                weights / np.sqrt(max(attribute.members.nnz / max(attribute.known_count, 1), 1))
            )
        return np.concatenate(parts)

    @cached_property
    def _ranks(self) -> Positions:
        """Each column's place, from the most specific."""
        return np.argsort(np.argsort(-self._specificity, kind="stable"))

    @cached_property
    def _starts(self) -> Positions:
        """Where each category's columns begin in `_values`."""
        return np.cumsum([0, *(len(attribute.values) for attribute in self._catalogue.categories)])

    def _columns(self, item: int) -> list[int]:
        columns: list[int] = sparse_rows.row(self._values, item).tolist()
        return columns

    def _value(self, column: int) -> tuple[CategoryAttribute, int]:
        at = int(self._starts.searchsorted(column, "right")) - 1
        return self._catalogue.categories[at], column - int(self._starts[at])

    def _common(self, item: int, other: int) -> list[int]:
        """The most specific first."""
        common = set(self._columns(item)).intersection(self._columns(other))
        return sorted(common, key=self._ranks.item)

    def shared(self, item: int, other: int) -> tuple[Fact, ...]:
        return self._facts(*self._common(item, other)[:_MOST_SHARED])

    def _as_facts(self, *columns: int) -> tuple[Fact, ...]:
        labels: dict[CategoryAttribute, list[str]] = {}
        for attribute, value in map(self._value, columns):
            labels.setdefault(attribute, []).append(attribute.values[value])
        return tuple(Fact(attribute, tuple(values)) for attribute, values in labels.items())

    def overlap(self, items: Positions, others: Positions) -> Floats:
        """Items x others: the summed specificity of what they share; 0 for an item and itself."""
        overlap = sparse_rows.shared_weights(self._values, items, others, self._specificity)
        overlap[items[:, None] == others] = 0
        return overlap

    def similar_items(self, history: History, items: Positions) -> list[SimilarItem | None]:
        recent, recency = recent_items(history)
        if not len(recent):
            return [None] * len(items)
        strength = self.overlap(items, recent) * recency_weight(recency)
        best, are_linked = recent[strength.argmax(axis=1)], strength.max(axis=1) > 0
        return [
            SimilarItem(OtherItem.beside(self._catalogue, past, item), self.shared(item, past))
            if is_linked
            else None
            for item, past, is_linked in zip(items.tolist(), best.tolist(), are_linked, strict=True)
        ]

    def best(self, history: History, item: int, count: int) -> tuple[EvidencePath, ...]:
        """No past item or value comes twice while another path is to be had."""
        recent, recency = recent_items(history)
        catalogue, options = self._catalogue, []
        own = {(a, a.values[v]): v for a in catalogue.categories for v in a.of_item(item).tolist()}
        for past, newness, weight in zip(
            recent.tolist(), recency.tolist(), recency_weight(recency).tolist(), strict=True
        ):
            if past == item:
                continue
            links = [
                (self._specificity[c], *self._value(c), False) for c in self._common(item, past)
            ]
            # A fact that names the past item, as in "sequel of", is as specific as a link can be.
            named = [
                a
                for a in catalogue.categories
                if (a, catalogue.titles[past]) in own and a.names_items
            ]
            links += [(np.inf, a, own[a, catalogue.titles[past]], True) for a in named]
            for specificity, attribute, value, is_direct in links:
                fact, share = (
                    Fact(attribute, (attribute.values[value],)),
                    attribute.counts[value] / len(catalogue),
                )
                path = EvidencePath(
                    OtherItem.beside(catalogue, past, item), fact, is_direct, newness, float(share)
                )
                options.append((weight * specificity, path))
        chosen: list[EvidencePath] = []
        ranked = [path for _, path in sorted(options, key=lambda option: -option[0])]
        while ranked and len(chosen) < count:
            repeats = [
                sum((p.past == c.past) + (p.shared == c.shared) for c in chosen) for p in ranked
            ]
            best = ranked[repeats.index(min(repeats))]
            chosen.append(best)
            # Past items with one title would give the same sentence.
            ranked = [
                p for p in ranked if (p.past.title, p.shared) != (best.past.title, best.shared)
            ]
        return tuple(chosen)
