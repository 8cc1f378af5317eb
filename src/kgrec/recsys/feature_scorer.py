"""The scorer behind every model: features, then a ranker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.kg.interactions import History
from kgrec.recsys.feature_set import FeatureSet
from kgrec.recsys.rankers import Ranker
from kgrec.recsys.runtime import serial_blas
from kgrec.recsys.scorer import Contributions, DriverName, Scorer


@dataclass(eq=False)
class FeatureScorer(Scorer):
    name: str
    feature_set: FeatureSet
    ranker: Ranker
    notes: tuple[str, ...] = ()
    spread: float = 1.0

    def __post_init__(self) -> None:
        # Retrieval does most of the work of scoring, so its table lives as long as the history.
        self._retrieved: WeakKeyDictionary[History, tuple[Positions, Floats]] = WeakKeyDictionary()

    def candidates(
        self, history: History, searches: Sequence[Mask], at_least: int, *also: Positions
    ) -> Positions:
        with serial_blas():
            items, table = self.feature_set.retrieve(history.positives, searches, at_least, *also)
        self._retrieved[history] = items, table
        return items.copy()

    def score(self, histories: Sequence[History], items: Sequence[Positions]) -> list[Floats]:
        return _split(self.ranker.score(self._stacked(histories, items)), items)

    def contributions(
        self, histories: Sequence[History], items: Sequence[Positions]
    ) -> list[Contributions]:
        parts = self.ranker.parts(self._stacked(histories, items))
        baseline = float(parts[0, -1]) if len(parts) else 0.0
        values = np.zeros((len(parts), len(self._drivers)))
        for column, feature in enumerate(self.feature_set.features):
            values[:, self._drivers[feature.driver]] += parts[:, column]
        drivers = tuple(self._drivers)
        return [Contributions(baseline, drivers, each) for each in _split(values, items)]

    def importance(self) -> dict[str, float]:
        amounts = self.ranker.importance()
        features = self.feature_set.features
        order = np.argsort(-amounts, kind="stable")
        return {features[at].name: float(amounts[at] / amounts.sum()) for at in order}

    @cached_property
    def _drivers(self) -> dict[DriverName, int]:
        distinct = dict.fromkeys(feature.driver for feature in self.feature_set.features)
        return {driver: column for column, driver in enumerate(distinct)}

    def _stacked(self, histories: Sequence[History], items: Sequence[Positions]) -> Floats:
        with serial_blas():
            tables = [self._table(*pair) for pair in zip(histories, items, strict=True)]
        return np.concatenate(tables or [np.empty((0, len(self.feature_set.features)))])

    def _table(self, history: History, items: Positions) -> Floats:
        if history in self._retrieved:
            retrieved, table = self._retrieved[history]
            rows = np.searchsorted(retrieved, items)
            if (rows < len(retrieved)).all() and (retrieved[rows] == items).all():
                return table[rows]
        return self.feature_set.table(history, items)


def _split(rows: Floats, items: Sequence[Positions]) -> list[Floats]:
    return np.split(rows, np.cumsum([len(each) for each in items], dtype=int))[:-1]
