"""Whether an item has no interactions, and how likely that is because it is new."""

from dataclasses import dataclass, replace

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.recsys.features.family import Family, Feature, Reading
from kgrec.recsys.scorer import DriverName, Signal

NEW = Feature("no interactions", DriverName("having no interactions yet", Signal.OTHER))
_LEAST_NEWNESS = 0.01


@dataclass(frozen=True, eq=False)
class Novelty(Family):
    """0 for an item that somebody chose, 1 for one added since training, else `newness`."""

    chosen: Mask
    newness: float

    @property
    def features(self) -> tuple[Feature, ...]:
        return (NEW,)

    def forgetting(self, items: Mask) -> "Novelty":
        return replace(self, chosen=self.chosen & ~items)

    def read(self, liked: Positions) -> Reading:
        def columns(items: Positions) -> Floats:
            of_trained = self.newness * ~self.chosen.take(items, mode="clip")
            return np.where(items < len(self.chosen), of_trained, 1)[:, None]

        return Reading(columns)


def fit_novelty(popularity: Positions) -> Novelty:
    """A long tail leaves items unchosen by chance. Any beyond that many are taken to be new.

    The number expected is the Chao1 estimate, from the items chosen once and twice.
    """
    never, once, twice = (int((popularity == count).sum()) for count in range(3))
    by_chance = once * (once - 1) / (2 * (twice + 1))
    return Novelty(popularity > 0, max(1 - by_chance / max(never, 1), _LEAST_NEWNESS))
