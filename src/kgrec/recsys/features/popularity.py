"""How many people chose an item, overall and lately."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats, Mask, Positions, first_allowed
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.recsys.features.family import POPULARITY, Family, Feature, Reading

_RECENT_SHARE = 0.2
_PROMISE_WEIGHT = 0.05


@dataclass(frozen=True, eq=False)
class Popularity(Family):
    """log(1 + users), where the most popular item has 1."""

    catalogue: Catalogue
    counts: Positions
    """Items x periods: the whole log and, where it is dated, its last fifth."""

    @property
    def features(self) -> tuple[Feature, ...]:
        both = Feature("popularity", POPULARITY, 0.2), Feature("recent popularity", POPULARITY)
        return both[: self.counts.shape[1]]

    @cached_property
    def _table(self) -> Floats:
        logs = np.log1p(np.pad(self.counts, ((0, len(self.catalogue) - len(self.counts)), (0, 0))))
        table: Floats = logs / np.maximum(logs.max(axis=0), np.log(2))
        return table

    @cached_property
    def _most_chosen(self) -> Positions:
        return np.argsort(-self.counts[:, 0], kind="stable")[: np.count_nonzero(self.counts[:, 0])]

    def forgetting(self, items: Mask) -> "Popularity":
        return replace(self, counts=self.counts * ~items[:, None])

    def read(self, liked: Positions) -> Reading:
        return Reading(
            lambda items: self._table[items],
            lambda items: _PROMISE_WEIGHT * self._table[items, 0],
            lambda allowed, count: first_allowed(self._most_chosen, allowed, count),
        )


def fit_popularity(catalogue: Catalogue, log: Interactions, dated: bool) -> Popularity:
    counts = [log.popularity]
    if dated:
        times = log.times[~np.isnan(log.times)]
        since = np.quantile(times, 1 - _RECENT_SHARE) if len(times) else np.inf
        counts.append(log.select(log.times >= since).popularity)
    return Popularity(catalogue, np.column_stack(counts))
