"""One history's search for candidates: a scan of a small catalogue, or the indexes of a large."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats, Mask, Positions, best_of, distinct
from kgrec.recsys.features.family import EVERY, Reading, Selection, is_scanned
from kgrec.recsys.sketch import Sketch

FEW_ALLOWED = 600
"""Up to this many allowed items are all weighed, which is as quick as a search."""
_NEW_ITEM_SHARE = 0.1
# Each index is asked for this many times the candidates wanted.
_SURPLUS = 2


@dataclass(eq=False)
class Retrieval:
    readings: list[Reading]
    sketch: Sketch | None
    unchosen: Mask
    """The items of training that had no positive interaction. Later ones had none either."""
    _every_promise: Floats | None = None

    def candidates(self, allowed: Mask, count: int) -> list[Positions]:
        """The most promising, and a few that nobody has chosen, which could not compete."""
        new_count = int(count * _NEW_ITEM_SHARE)
        if is_scanned(len(allowed)):
            pool: Positions = np.flatnonzero(allowed)
            if self._every_promise is None:
                self._every_promise = self._promise(EVERY, len(allowed))
            promise = self._every_promise[pool]
        else:
            pool = self._pool(allowed, count, new_count)
            promise = self._promise(pool, len(pool))
        is_new = self._are_new(pool)
        return [best_of(pool, promise, count), best_of(pool[is_new], promise[is_new], new_count)]

    def _pool(self, allowed: Mask, count: int, new_count: int) -> Positions:
        if np.count_nonzero(allowed) <= max(FEW_ALLOWED, count):
            return np.flatnonzero(allowed)
        found = [each.nearest(allowed, _SURPLUS * count) for each in self.readings if each.nearest]
        found.append(self._sketched(allowed, 2 * _SURPLUS * count))
        if self._are_new(found[-1]).sum() < _SURPLUS * new_count:
            new = allowed.copy()
            new[: len(self.unchosen)] &= self.unchosen
            found.append(self._sketched(new, 2 * _SURPLUS * new_count))
        return distinct(np.concatenate(found))

    def _sketched(self, allowed: Mask, count: int) -> Positions:
        """Without attributes, nothing tells apart the items that the other indexes lack."""
        if self.sketch is None:
            return np.flatnonzero(allowed)[:count]
        return self.sketch.items.nearest(self._query, allowed, count)

    @cached_property
    def _query(self) -> Floats:
        assert self.sketch
        return self.sketch.query([each.query() for each in self.readings if each.query])

    def _are_new(self, items: Positions) -> Mask:
        return self.unchosen.take(items, mode="clip") | (items >= len(self.unchosen))

    def _promise(self, items: Selection, count: int) -> Floats:
        promises = (each.promise(items) for each in self.readings if each.promise)
        return sum(promises, np.zeros(count, np.float32))
