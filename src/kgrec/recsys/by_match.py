"""The scorer for a catalogue with no log to learn from."""

from collections.abc import Sequence

import numpy as np

from kgrec.arrays import Floats, Positions
from kgrec.kg.interactions import History
from kgrec.match.matcher import Matcher
from kgrec.match.tastes import infer_tastes
from kgrec.recsys.scorer import Contributions, DriverName, Scorer, Signal

_MOST_TASTES = 12


class MatchScorer(Scorer):
    """The mean match with the tastes that a history shows."""

    name = "match"
    notes = ("There are no interactions to learn from, so items are ranked by match.",)
    spread = 0.25

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher

    def score(self, histories: Sequence[History], items: Sequence[Positions]) -> list[Floats]:
        pairs = zip(histories, items, strict=True)
        return [self._by_taste(*pair).values.sum(axis=1) for pair in pairs]

    def contributions(
        self, histories: Sequence[History], items: Sequence[Positions]
    ) -> list[Contributions]:
        return [self._by_taste(*pair) for pair in zip(histories, items, strict=True)]

    def _by_taste(self, history: History, items: Positions) -> Contributions:
        tastes = infer_tastes(self._matcher.catalogue, history.positives, _MOST_TASTES)
        values = np.zeros((len(items), len(tastes)))
        for column, taste in enumerate(tastes):
            values[:, column] = np.nan_to_num(self._matcher.fit(taste, items).match) / len(tastes)
        drivers = tuple(DriverName(taste.attribute.label, Signal.CONTENT) for taste in tastes)
        return Contributions(0.0, drivers, values)

    def importance(self) -> dict[str, float]:
        return {"match": 1.0}
