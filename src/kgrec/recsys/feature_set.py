"""A model's families together: one table of features, and the candidates."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.kg.interactions import History
from kgrec.recsys.features.family import Family, Feature, Reading

_NEW_ITEM_SHARE = 0.1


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

    def retrieve(self, liked: Positions, allowed: Mask, at_least: int) -> tuple[Positions, Floats]:
        """The most promising allowed items in ascending order, and their table.

        A few places go to items that nobody has chosen, which could not compete for the rest.
        """
        readings = self._read(liked)
        items: Positions = np.flatnonzero(allowed)
        count = max(at_least, self.candidate_count)
        if len(items) > count:
            promise = np.zeros(len(allowed))
            for reading in readings:
                if reading.scan:
                    promise += reading.scan()
            unchosen = allowed.copy()
            unchosen[: len(self.chosen)] &= ~self.chosen
            new = _best(np.flatnonzero(unchosen), promise, int(count * _NEW_ITEM_SHARE))
            items = np.union1d(_best(items, promise, count), new)
        return items, _table(readings, items)

    def retrieve_unseen(self, liked: Positions) -> tuple[Positions, Floats]:
        """From the items of training that aren't in `liked`."""
        allowed = np.ones(len(self.chosen), bool)
        allowed[liked] = False
        return self.retrieve(liked, allowed, 0)

    def forgetting(self, items: Mask) -> "FeatureSet":
        families = tuple(family.forgetting(items) for family in self.families)
        return replace(self, families=families, chosen=self.chosen & ~items)

    def _read(self, liked: Positions) -> list[Reading]:
        return [family.read(liked) for family in self.families]


def _table(readings: list[Reading], items: Positions) -> Floats:
    columns = [reading.columns(items) for reading in readings]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _best(items: Positions, promise: Floats, count: int) -> Positions:
    """Ties go to the earlier item, so that the choice is the same on every processor."""
    if len(items) <= count:
        return items
    values = promise[items]
    least = np.partition(values, -count)[-count]
    above = items[values > least]
    return np.concatenate([above, items[values == least][: count - len(above)]])
