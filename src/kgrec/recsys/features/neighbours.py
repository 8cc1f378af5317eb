"""Item-to-item models, each kept as a table of every item's strongest neighbours."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from kgrec.arrays import Floats, Positions
from kgrec.kg.interactions import Interactions
from kgrec.recsys.features.arithmetic import invert, recency_weights, relative_to_best
from kgrec.recsys.features.family import CHOSEN_NEXT, SIMILAR_TASTE, Family, Feature, Reading

EASE_MAX_ITEMS = 4000
"""EASE inverts a dense matrix over this many of the most popular items: 64 MB."""
MAX_ITEMS = 20_000
"""The others take time that grows with the square of this."""
_NEIGHBOURS = 200
_BLOCK_CELLS = 2**20
_HALF_LIVES_READ = 5
_RP3_BETA = 0.4
_MAX_GAP = 20
_GAP_DECAY = 0.9


@dataclass(frozen=True)
class View:
    """One way to weigh a history."""

    feature: Feature
    half_life: float | None = None
    """In items. None weighs all alike."""


@dataclass(frozen=True, eq=False)
class Neighbours(Family):
    """An item's score is the sum of its weights in the rows of the history's items."""

    views: tuple[View, ...]
    neighbours: Positions
    weights: Floats

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(view.feature for view in self.views)

    def read(self, liked: Positions) -> Reading:
        scores = [relative_to_best(self._totals(liked, view), liked) for view in self.views]
        first_weight = self.views[0].feature.weight
        return Reading(
            lambda items: np.array([column[items] for column in scores]).T,
            (lambda items: first_weight * scores[0][items]) if first_weight else None,
        )

    def _totals(self, liked: Positions, view: View) -> Floats:
        if view.half_life:
            liked = liked[-int(_HALF_LIVES_READ * view.half_life) :]
        weights, totals = self.weights.take(liked, axis=0), np.zeros(len(self.weights), np.float32)
        if view.half_life:
            weights *= recency_weights(len(liked), view.half_life)[:, None]
        np.add.at(totals, self.neighbours.take(liked, axis=0).ravel(), weights.ravel())
        return totals


def fit_ease(log: Interactions, dated: bool) -> Neighbours:
    """Steck (2019): with P = (X'X + penalty I)^-1, the weight from i to j is -P[i, j] / P[j, j]."""
    matrix, size = log.positive_matrix, log.item_count
    gram = np.empty((size, size), np.float32)
    for rows, block in _blocks(csr_array(matrix.T), matrix):
        gram[rows] = block
    gram[np.diag_indices_from(gram)] += ease_penalty(log)
    inverse = invert(gram)
    weights = ((rows, -inverse[rows] / inverse.diagonal()) for rows in _row_ranges(size, size))
    views = [View(Feature("EASE", SIMILAR_TASTE, 0.5, rising=True))]
    if dated:
        views.append(View(Feature("EASE, latest items", CHOSEN_NEXT), 4))
    return Neighbours(tuple(views), *_strongest(weights, size))


def ease_penalty(log: Interactions) -> float:
    """It grows with the counts on the diagonal that it is added to."""
    return 15.0 * len(log) / log.item_count


def fit_rp3beta(log: Interactions) -> Neighbours:
    """Paudel et al. (2016): the chance of a walk item, user, item, over popularity ** beta."""
    matrix = log.positive_matrix
    popularity = np.maximum(log.popularity, 1)
    to_users = diags_array(1 / popularity) @ matrix.T
    to_items = _shares(matrix) @ diags_array(popularity**-_RP3_BETA)
    table = _strongest(_blocks(csr_array(to_users), csr_array(to_items)), log.item_count)
    return Neighbours((View(Feature("RP3beta", SIMILAR_TASTE, 0.5, rising=True)),), *table)


def fit_sequence(log: Interactions, forward: bool) -> Neighbours:
    """What people chose soon after each item, or soon before it."""
    log = log.select(~np.isnan(log.times))
    counts = csr_array((log.item_count, log.item_count), dtype=np.float32)
    for gap in range(1, _MAX_GAP + 1):
        same_user = log.users[gap:] == log.users[:-gap]
        pairs = log.items[:-gap][same_user], log.items[gap:][same_user]
        weights = np.full(len(pairs[0]), _GAP_DECAY**gap, np.float32)
        counts += csr_array((weights, pairs if forward else pairs[::-1]), shape=counts.shape)
    shares = _shares(counts)
    blocks = ((rows, shares[rows].toarray()) for rows in _row_ranges(*shares.shape))
    views: tuple[View, ...] = (View(Feature("chosen before the latest items", CHOSEN_NEXT), 3),)
    if forward:
        views = (
            View(Feature("chosen after the latest items", CHOSEN_NEXT, 3.0, rising=True), 4),
            View(Feature("chosen after the last item", CHOSEN_NEXT), 1),
            View(Feature("chosen after earlier items", CHOSEN_NEXT), 15),
        )
    return Neighbours(views, *_strongest(blocks, log.item_count))


def _shares(counts: csr_array) -> csr_array:
    return csr_array(diags_array(1 / np.maximum(counts.sum(axis=1), 1)) @ counts)


def _row_ranges(rows: int, columns: int) -> Iterator[Positions]:
    height = max(_BLOCK_CELLS // columns, 1)
    return (np.arange(start, min(start + height, rows)) for start in range(0, rows, height))


def _blocks(left: csr_array, right: csr_array) -> Iterator[tuple[Positions, Floats]]:
    """`left @ right`, a few rows at a time."""
    for rows in _row_ranges(left.shape[0], right.shape[1]):
        yield rows, (left[rows] @ right).toarray()


def _strongest(blocks: Iterable[tuple[Positions, Floats]], size: int) -> tuple[Positions, Floats]:
    """The columns and values of each row's largest entries, apart from the diagonal."""
    width = min(_NEIGHBOURS, size)
    neighbours, weights = np.empty((size, width), np.int32), np.empty((size, width), np.float32)
    for rows, block in blocks:
        block[np.arange(len(rows)), rows] = 0
        neighbours[rows] = np.argpartition(-np.abs(block), width - 1, axis=1)[:, :width]
        weights[rows] = np.take_along_axis(block, neighbours[rows], axis=1)
    return neighbours, weights
