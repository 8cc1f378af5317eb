"""Who would choose an item, and how many, predicted from its attributes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import hstack

from kgrec.arrays import Floats, Positions, row_products, unit_rows
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.recsys.features.als import MAX_ITEMS, Factors, fit_als, fold_in
from kgrec.recsys.features.descriptions import Descriptions
from kgrec.recsys.features.family import Family, Feature, Reading, Selection
from kgrec.recsys.features.learned import most_chosen, slots_of
from kgrec.recsys.features.products import ItemVectors
from kgrec.recsys.features.ridge import Examples, Ridge
from kgrec.recsys.scorer import DriverName, Signal

MAX_EXAMPLES = 2500
"""The regressions learn from this many items, with matrices that are dense in them."""
_ROWS_AT_ONCE = 50_000
_PROMISE_WEIGHT = 0.5
_LEAST_BEST_APPEAL = 0.05
_LEAST_DEMAND = 0.05
# An item's ALS vector is as much noise as signal at about this many interactions.
_NOISY_COUNT = 30
# These are learnt from the log, so they take no attribute's name.
_AUDIENCE = DriverName("who chooses similar items", Signal.OTHER)
_DEMAND = DriverName("demand for similar items", Signal.OTHER)


@dataclass(frozen=True, eq=False)
class Predictions:
    """For today's catalogue."""

    appeals: ItemVectors
    """Each item's predicted direction, times the root of its demand."""
    lengths: Floats
    """Of the directions."""
    demand: Floats
    """Relative to the usual."""
    typical_length: float
    typical_confidence: float


@dataclass(frozen=True, eq=False)
class Predicted(Family):
    """Regressions from an item's description to its ALS direction and to its popularity.

    No item's own interactions enter its prediction, so an old item's features are what they
    would have been when it was new, and the ranker can learn from them.
    """

    catalogue: Catalogue
    descriptions: Descriptions
    items: Positions
    """Those that `factors` has a row for."""
    factors: Factors
    examples: Positions
    direction: Ridge
    demand: Ridge
    """To the square root of popularity."""
    prepared = ("_predictions",)

    @property
    def features(self) -> tuple[Feature, ...]:
        return (
            Feature("predicted appeal", _AUDIENCE, 0.5, rising=True),
            Feature("predicted taste", _AUDIENCE, rising=True),
            Feature("predicted taste, cosine", _AUDIENCE, rising=True),
            Feature("predicted popularity", _DEMAND),
        )

    def read(self, liked: Positions) -> Reading:
        predictions = self._predictions
        user = unit_rows(fold_in(*self._history_rows(liked)))
        # The examples' predictions are frozen, so a change of stock moves no other item's score.
        appeals = predictions.appeals.products(user, liked, may_grow=True)
        best = max(appeals.best, _LEAST_BEST_APPEAL)

        def columns(items: Positions) -> Floats:
            appeal, demand = appeals.of(items), predictions.demand[items]
            taste = appeal / np.sqrt(demand)
            return np.array([appeal / best, taste, taste / predictions.lengths[items], demand]).T

        def promise(items: Selection) -> Floats:
            return _PROMISE_WEIGHT / best * appeals.of(items)

        return Reading(columns, promise, query=lambda: _PROMISE_WEIGHT / best * user)

    def rows(self) -> Floats:
        return self._predictions.appeals.vectors

    def _history_rows(self, liked: Positions) -> tuple[Floats, Floats]:
        """An item that ALS never saw stands in with its predicted direction."""
        slots, predictions = self._slots[liked], self._predictions
        rows, confidences = self.factors.vectors[slots], self.factors.confidences[slots]
        if (new := slots < 0).any():
            scales = predictions.typical_length / np.sqrt(predictions.demand[liked[new]])
            rows[new] = scales[:, None] * predictions.appeals.vectors[liked[new]]
            confidences[new] = predictions.typical_confidence
        return rows, confidences

    @cached_property
    def _slots(self) -> Positions:
        return slots_of(self.items, len(self.catalogue))

    @cached_property
    def _predictions(self) -> Predictions:
        rows = hstack(self.descriptions.blocks(self.catalogue), format="csr")

        def predict(ridge: Ridge) -> Floats:
            found = np.empty((rows.shape[0], len(ridge.intercepts)), np.float32)
            for start in range(0, len(found), _ROWS_AT_ONCE):
                part = slice(start, start + _ROWS_AT_ONCE)
                found[part] = rows[part] @ ridge.weights + ridge.intercepts
            found[self.examples] = ridge.left_out
            return found

        directions = predict(self.direction)
        lengths = np.maximum(np.sqrt(row_products(directions, directions)), 1e-9)
        usual = max(float(self.demand.left_out.mean()), 1)
        demand = np.maximum(predict(self.demand)[:, 0] / usual, _LEAST_DEMAND)
        directions *= np.sqrt(demand)[:, None]
        return Predictions(
            ItemVectors.of(directions, self.examples, indexed=False),
            lengths,
            demand,
            float(np.median(np.linalg.norm(self.factors.vectors, axis=1))),
            float(np.median(self.factors.confidences)),
        )


def fit_predicted(
    catalogue: Catalogue, descriptions: Descriptions, log: Interactions, seed: int
) -> Predicted:
    items, head = most_chosen(log, MAX_ITEMS)
    factors = fit_als(head, None, seed)
    # Mostly the items whose vectors are the surest, yet some of every kind.
    chances = np.random.default_rng(seed).exponential(size=len(items)) / head.popularity
    slots = np.sort(np.argsort(chances, kind="stable")[:MAX_EXAMPLES])
    examples, counts = items[slots], head.popularity[slots].astype(np.float32)
    regression = Examples([block[examples] for block in descriptions.blocks(catalogue)])
    noise = 1 + _NOISY_COUNT / counts
    direction = regression.fit(unit_rows(factors.vectors[slots]), noise / np.median(noise))
    demand = regression.fit(np.sqrt(counts)[:, None], np.ones(len(counts)))
    return Predicted(catalogue, descriptions, items, factors, examples, direction, demand)
