"""Stochastic gradient descent for the translation models. Only training imports it.

A triple's distance is |M (head - tail) + r|^2, and the models differ only in the relation's
projection M. It is given by `rows`: none for TransE's identity, one unit normal w for TransH's
I - ww', and the whole matrix for TransR.
"""

import numpy as np

from kgrec.arrays import Floats, Positions
from kgrec.recsys.node2vec.kernel import compiled, uniform


@compiled
def _dot(left: Floats, right: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(len(left)):
        total += left[at] * right[at]
    return total


@compiled
def _add(target: Floats, source: Floats, factor: np.float32) -> None:
    for at in range(len(target)):
        target[at] += factor * source[at]


@compiled
def _limit(vector: Floats, least: float) -> None:
    """Bring its length to between `least` and 1."""
    length = np.sqrt(_dot(vector, vector))
    if length > 1 or length < least:
        _add(vector, vector, np.float32(1 / length - 1))


@compiled
def distance(head: Floats, tail: Floats, shift: Floats, rows: Floats, work: Floats) -> float:
    """Leaves head - tail, and the vector whose length it measures, in the first rows of `work`."""
    gap, residual = work[0], work[1]
    for at in range(len(gap)):
        gap[at] = head[at] - tail[at]
        residual[at] = gap[at] + shift[at]
    if len(rows) == 1:
        _add(residual, rows[0], -_dot(rows[0], gap))
    else:
        for at in range(len(rows)):
            residual[at] = _dot(rows[at], gap) + shift[at]
    return float(_dot(residual, residual))


@compiled
def descend(
    head: Floats, tail: Floats, shift: Floats, rows: Floats, work: Floats, rate: float
) -> None:
    """Subtract `rate` times the gradient of the distance that filled `work`."""
    gap, residual, back = work[0], work[1], work[2]
    step = np.float32(-2 * rate)
    for at in range(len(back)):
        back[at] = residual[at] if len(rows) <= 1 else 0
    if len(rows) == 1:
        along_residual, along_gap = _dot(rows[0], residual), _dot(rows[0], gap)
        _add(back, rows[0], -along_residual)
        _add(rows[0], gap, -step * along_residual)
        _add(rows[0], residual, -step * along_gap)
    else:
        for at in range(len(rows)):
            _add(back, rows[at], residual[at])
            _add(rows[at], gap, step * residual[at])
    _add(shift, residual, step)
    _add(head, back, step)
    _add(tail, back, -step)


@compiled
def train_triples(
    triples: Positions,
    item_count: int,
    chosen: Positions,
    entities: Floats,
    shifts: Floats,
    projections: Floats,
    steps: int,
    margin: float,
    learning_rate: float,
    state: Positions,
    work: Floats,
) -> None:
    """Bring random (head, relation, item) triples nearer, by `margin`, than with a random item.

    The first `item_count` entities are the items. In relation 0, feedback, a rival is one of the
    `chosen`, so that attributes alone place the others. All vectors stay in the unit ball.
    """
    true, false = work[0], work[1]
    for done in range(steps):
        triple = triples[int(uniform(state) * len(triples))]
        head, tail = entities[triple[0]], entities[triple[2]]
        draw = uniform(state)
        rival = entities[int(draw * item_count) if triple[1] else chosen[int(draw * len(chosen))]]
        shift, rows = shifts[triple[1]], projections[triple[1]]
        lead = distance(head, rival, shift, rows, false) - distance(head, tail, shift, rows, true)
        if lead >= margin:
            continue
        rate = learning_rate * (1 - done / steps)
        descend(head, tail, shift, rows, true, rate)
        descend(head, rival, shift, rows, false, -rate)
        for vector in (head, tail, rival, shift):
            _limit(vector, 0.0)
        for at in range(len(rows)):
            _limit(rows[at], 1.0 if len(rows) == 1 else 0.0)
