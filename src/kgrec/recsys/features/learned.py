"""Families that know only some of the catalogue's items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats, Positions
from kgrec.kg.catalogue import Catalogue
from kgrec.recsys.features.family import Family, Feature, Reading


@dataclass(frozen=True, eq=False)
class Learned(Family):
    """Holds families that number `items` from 0, and gives any other item missing features.

    That covers items without interactions and items added since training alike.
    """

    catalogue: Catalogue
    items: Positions
    families: tuple[Family, ...]

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        return tuple(feature for family in self.families for feature in family.features)

    @cached_property
    def _slots(self) -> Positions:
        slots = np.full(len(self.catalogue), -1)
        slots[self.items] = np.arange(len(self.items))
        return slots

    def read(self, liked: Positions) -> Reading:
        known = self._slots[liked]
        known = known[known >= 0]
        if not len(known):
            return Reading(lambda items: np.full((len(items), len(self.features)), np.nan))
        readings = [family.read(known) for family in self.families]

        def columns(items: Positions) -> Floats:
            slots = self._slots[items]
            table = np.concatenate([reading.columns(slots) for reading in readings], axis=1)
            table[slots < 0] = np.nan
            return table

        def scan() -> Floats:
            promise = np.zeros(len(self.catalogue))
            promise[self.items] = sum(reading.scan() for reading in readings if reading.scan)
            return promise

        return Reading(columns, scan)
