"""Families that know only some of the catalogue's items."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats, Mask, Positions, best_of
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.recsys.features.family import EVERY, Family, Feature, Reading, Selection, is_scanned


@dataclass(frozen=True, eq=False)
class Learned(Family):
    """Holds families that number `items` from 0, and gives any other item missing features.

    That covers items with too few interactions and items added since training alike.
    """

    catalogue: Catalogue
    items: Positions
    """-1 for one that is forgotten."""
    families: tuple[Family, ...]

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        return tuple(feature for family in self.families for feature in family.features)

    @cached_property
    def slots(self) -> Positions:
        return slots_of(self.items, len(self.catalogue))

    @cached_property
    def remembered(self) -> Mask:
        return self.items >= 0

    def forgetting(self, items: Mask) -> "Learned":
        return replace(self, items=np.where(items[self.items], -1, self.items))

    def read(self, liked: Positions) -> Reading:
        known = self.slots[liked]
        known = known[known >= 0]
        if not len(known):
            return Reading(lambda items: np.full((len(items), len(self.features)), np.nan))
        readings = [family.read(known) for family in self.families]

        def columns(items: Positions) -> Floats:
            slots = self.slots[items]
            table = np.concatenate([reading.columns(slots) for reading in readings], axis=1)
            table[slots < 0] = np.nan
            return table

        search = _Search(self, [reading for reading in readings if reading.promise])
        return Reading(columns, search.promise, search.nearest)


@dataclass(eq=False)
class _Search:
    learned: Learned
    readings: list[Reading]

    def promise(self, items: Selection) -> Floats:
        slots = self.learned.slots[items]
        if is_scanned(len(self.learned.items)):
            return self._by_slot[slots]
        promise = np.zeros(len(slots))
        promise[slots >= 0] = self._summed(slots[slots >= 0])
        return promise

    def nearest(self, allowed: Mask, count: int) -> Positions:
        items = self.learned.items
        own = allowed.take(items) & self.learned.remembered
        if is_scanned(len(items)):
            slots = np.flatnonzero(own & (self._by_slot[:-1] > 0))
            return items[best_of(slots, self._by_slot[slots], count)]
        found = [reading.nearest(own, count) for reading in self.readings if reading.nearest]
        return items.take(np.concatenate([np.empty(0, int), *found]))

    @cached_property
    def _by_slot(self) -> Floats:
        promise = np.zeros(len(self.learned.items) + 1)  # slot -1 reads the last, which stays 0
        promise[:-1] = self._summed(EVERY)
        return promise

    def _summed(self, slots: Selection) -> Floats | int:
        return sum(reading.promise(slots) for reading in self.readings if reading.promise)


def slots_of(items: Positions, item_count: int) -> Positions:
    """Each item's place in `items`, or -1."""
    slots = np.full(item_count, -1)
    slots[items[items >= 0]] = np.flatnonzero(items >= 0)
    return slots


def most_chosen(log: Interactions, limit: int) -> tuple[Positions, Interactions]:
    """At most `limit` of the items that have interactions, and their rows, renumbered."""
    items = np.sort(np.argsort(-log.popularity, kind="stable")[:limit])
    items = items[log.popularity[items] > 0]
    slots = slots_of(items, log.item_count)[log.items]
    return items, replace(log, items=slots, item_count=len(items)).select(slots >= 0)
