"""A model's families together: one table of features, and the candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from kgrec.arrays import Floats, Mask, Positions, distinct
from kgrec.kg.interactions import History
from kgrec.recsys.features.family import Family, Feature, Reading, is_scanned
from kgrec.recsys.retrieval import Retrieval
from kgrec.recsys.sketch import Sketch


@dataclass(frozen=True, eq=False)
class FeatureSet:
    families: tuple[Family, ...]
    chosen: Mask
    """The items that had a positive interaction. Any past its end came after training."""
    candidate_count: int
    prepared: ClassVar[tuple[str, ...]] = ("_sketch",)

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        return tuple(feature for family in self.families for feature in family.features)

    def table(self, history: History, items: Positions) -> Floats:
        """Items x features."""
        return _table(self._read(history.positives), items)

    def retrieve(
        self, liked: Positions, searches: Sequence[Mask], at_least: int = 0, *also: Positions
    ) -> tuple[Positions, Floats]:
        """Each search's candidates and `also`, in ascending order, and their table."""
        retrieval = Retrieval(self._read(liked), self._sketch, self._unchosen)
        found = [*also]
        for allowed in searches:
            found += retrieval.candidates(allowed, max(at_least, self.candidate_count))
        items = distinct(np.concatenate(found))
        return items, _table(retrieval.readings, items)

    def retrieve_unseen(self, liked: Positions) -> tuple[Positions, Floats]:
        """From the items of training that aren't in `liked`."""
        allowed = np.ones(len(self.chosen), bool)
        allowed[liked] = False
        return self.retrieve(liked, [allowed])

    def forgetting(self, items: Mask) -> "FeatureSet":
        families = tuple(family.forgetting(items) for family in self.families)
        forgetful = replace(self, families=families, chosen=self.chosen & ~items)
        vars(forgetful)["_sketch"] = self._sketch  # which reads no item's own interactions
        return forgetful

    @cached_property
    def _sketch(self) -> Sketch | None:
        blocks = [rows for family in self.families if (rows := family.rows()) is not None]
        return Sketch.of(blocks) if blocks and not is_scanned(blocks[0].shape[0]) else None

    @cached_property
    def _unchosen(self) -> Mask:
        return ~self.chosen

    def _read(self, liked: Positions) -> list[Reading]:
        return [family.read(liked) for family in self.families]


def _table(readings: list[Reading], items: Positions) -> Floats:
    columns = [reading.columns(items) for reading in readings]
    return np.concatenate(columns, axis=1, dtype=np.float32)
