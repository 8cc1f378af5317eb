"""A model's families together: one table of features, and the candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kgrec.arrays import Floats, Mask, Positions, best_of, distinct
from kgrec.kg.interactions import History
from kgrec.recsys.features.family import EVERY, Family, Feature, Reading, Selection, is_scanned

_NEW_ITEM_SHARE = 0.1
# Each family's index is asked for this many times the candidates wanted.
_SURPLUS = 2
# Up to this many allowed items are all weighed, which is exact and as quick as a search.
FEW_ALLOWED = 3000


@dataclass(frozen=True, eq=False)
class FeatureSet:
    families: tuple[Family, ...]
    chosen: Mask
    """The items that had a positive interaction. Any past its end came after training."""
    candidate_count: int

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        return tuple(feature for family in self.families for feature in family.features)

    def table(self, history: History, items: Positions) -> Floats:
        """Items x features."""
        return _table(self._read(history.positives), items)

    def retrieve(
        self, liked: Positions, searches: Sequence[Mask], at_least: int = 0, *also: Positions
    ) -> tuple[Positions, Floats]:
        """The most promising items of each search and `also`, in ascending order, and their table.

        A few places go to items that nobody has chosen, which could not compete for the rest.
        """
        retrieval = _Retrieval(self._read(liked))
        count, found = max(at_least, self.candidate_count), [*also]
        for allowed in searches:
            found.append(retrieval.best(allowed, count, retrieval.readings))
            unchosen = allowed.copy()
            unchosen[: len(self.chosen)] &= self._unchosen
            readings = [reading for reading in retrieval.readings if reading.finds_unchosen]
            found.append(retrieval.best(unchosen, int(count * _NEW_ITEM_SHARE), readings))
        items = distinct(np.concatenate(found))
        return items, _table(retrieval.readings, items)

    def retrieve_unseen(self, liked: Positions) -> tuple[Positions, Floats]:
        """From the items of training that aren't in `liked`."""
        allowed = np.ones(len(self.chosen), bool)
        allowed[liked] = False
        return self.retrieve(liked, [allowed])

    def forgetting(self, items: Mask) -> "FeatureSet":
        families = tuple(family.forgetting(items) for family in self.families)
        return replace(self, families=families, chosen=self.chosen & ~items)

    @cached_property
    def _unchosen(self) -> Mask:
        return ~self.chosen

    def _read(self, liked: Positions) -> list[Reading]:
        return [family.read(liked) for family in self.families]


def _table(readings: list[Reading], items: Positions) -> Floats:
    columns = [reading.columns(items) for reading in readings]
    return np.concatenate(columns, axis=1, dtype=np.float32)


@dataclass(eq=False)
class _Retrieval:
    """One history's search for candidates."""

    readings: list[Reading]

    def best(self, allowed: Mask, count: int, searchers: list[Reading]) -> Positions:
        is_small = is_scanned(len(allowed))
        if is_small or np.count_nonzero(allowed) <= max(FEW_ALLOWED, count):
            pool: Positions = np.flatnonzero(allowed)
        else:
            found = [each.nearest(allowed, _SURPLUS * count) for each in searchers if each.nearest]
            pool = distinct(np.concatenate([np.empty(0, int), *found]))
            if len(pool) < count:
                pool = np.union1d(pool, np.flatnonzero(allowed)[:count])
        if len(pool) <= count:
            return pool
        promise = self._every_promise if is_small else self._promise(pool)
        if np.isscalar(promise):  # no family has anything to say of this history
            return pool[:count]
        return best_of(pool, promise[pool] if is_small else promise, count)

    @cached_property
    def _every_promise(self) -> Any:
        return self._promise(EVERY)

    def _promise(self, items: Selection) -> Any:
        return sum(reading.promise(items) for reading in self.readings if reading.promise)
