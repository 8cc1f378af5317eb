"""Another recommender, known only by a function that scores items for a history."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from kgrec.arrays import Floats, Positions
from kgrec.errors import KgrecError
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import History
from kgrec.recsys.scorer import Contributions, DriverName, Scorer, Signal

ScoringFunction = Callable[[list[str], list[str]], ArrayLike]
"""From the ids of a history, which is never empty, and of some items, a score for each item."""

_PLAYERS = 12
_TRIED = 100
_ORDERS = 8


class FunctionScorer(Scorer):
    """Its drivers are the past items' Shapley values, with no history taken to score 0."""

    name = "the scoring function"

    def __init__(self, catalogue: Catalogue, function: ScoringFunction) -> None:
        self._catalogue, self._function = catalogue, function

    def score(self, histories: Sequence[History], items: Sequence[Positions]) -> list[Floats]:
        return [self._call(h.positives, each) for h, each in zip(histories, items, strict=True)]

    def _call(self, past: Positions, items: Positions) -> Floats:
        if not len(past):
            return np.zeros(len(items))
        ids = self._catalogue.items
        scores = np.asarray(
            self._function([ids[i] for i in past.tolist()], [ids[i] for i in items.tolist()]),
            np.float64,
        )
        if scores.shape != items.shape or not np.isfinite(scores).all():
            raise KgrecError(
                f"The scoring function gave {scores.size} scores for {len(items)} items, or one "
                "that isn't finite. Return one finite number for each item."
            )
        return scores

    def contributions(
        self, histories: Sequence[History], items: Sequence[Positions]
    ) -> list[Contributions]:
        return [self._shapley(h.positives, each) for h, each in zip(histories, items, strict=True)]

    def _shapley(self, past: Positions, items: Positions) -> Contributions:
        """Estimated from a few orders and their reverses, each of which adds up exactly."""
        players = self._players(past, items)
        random, values = np.random.default_rng(0), np.zeros((len(items), len(players)))
        orders = [random.permutation(len(players)) for _ in range(_ORDERS // 2)]
        for order in (*orders, *(order[::-1] for order in orders)):
            present = np.zeros(len(past), bool)
            before: Floats = np.zeros(len(items))
            for player in order:
                present[players[player]] = True
                after = self._call(past[present], items)
                values[:, player] += (after - before) / _ORDERS
                before = after
        titles = self._catalogue.titles
        names = [
            titles[past[each[0]]] if len(each) == 1 else "the rest of the history"
            for each in players
        ]
        return Contributions(0.0, tuple(DriverName(name, Signal.HISTORY) for name in names), values)

    def _players(self, past: Positions, items: Positions) -> list[Positions]:
        """Places in `past`: the items whose absence changes most, and the others as one."""
        places = np.arange(len(past))
        if len(past) <= _PLAYERS + 1:
            return list(places[:, None])
        whole, tried = self._call(past, items), places[-_TRIED:]
        effects = [
            np.abs(whole - self._call(np.delete(past, place), items)).max() for place in tried
        ]
        single = tried[np.argsort(effects)[::-1][:_PLAYERS]]
        return [*single[:, None], np.setdiff1d(places, single)]

    def importance(self) -> dict[str, float]:
        return {"the history": 1.0}
