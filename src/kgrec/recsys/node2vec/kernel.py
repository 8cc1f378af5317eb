"""Walks and skip-gram in one pass, with no stored corpus and no transition tables."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from kgrec.arrays import Floats, Positions
from kgrec.recsys.node2vec.simd import dot, exchange, prefetch

_Function = TypeVar("_Function", bound=Callable[..., Any])
_LOGIT_LIMIT = 8
_STEPS_PER_LOGIT = 64
_LOGITS = np.arange(2 * _LOGIT_LIMIT * _STEPS_PER_LOGIT + 1) / _STEPS_PER_LOGIT - _LOGIT_LIMIT
_SIGMOID = (1 / (1 + np.exp(-_LOGITS))).astype(np.float32)


def compiled(function: _Function) -> _Function:
    compile_ = numba.njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
    return cast(_Function, compile_(function))


@compiled
def uniform(state: Positions) -> float:
    """SplitMix64, from 0 up to 1. Its state is the caller's, so threads can't disturb it."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@compiled
def _linked(offsets: Positions, neighbours: Positions, node: int, other: int) -> bool:
    low, high = offsets[node], offsets[node + 1]
    while high - low > 1:
        middle = (low + high) // 2
        if neighbours[middle] <= other:
            low = middle
        else:
            high = middle
    return bool(neighbours[low] == other)


@compiled
def fill_walk(
    offsets: Positions, neighbours: Positions, walk: Positions, p: float, q: float, state: Positions
) -> None:
    """Continue from `walk[0]`, which has an edge, on an undirected graph in sorted CSR form.

    A neighbour is proposed uniformly and accepted by its weight. The part of the return
    weight that stands above the others is drawn apart, so a small p wastes no proposals.
    """
    back, away = 1 / p, 1 / q
    ceiling = max(1.0, away)
    excess = max(0.0, back - ceiling)
    for step in range(1, len(walk)):
        first = offsets[walk[step - 1]]
        degree = offsets[walk[step - 1] + 1] - first
        if step == 1 or degree == 1 or (p == 1 and q == 1):
            walk[step] = neighbours[first + int(uniform(state) * degree)]
            continue
        previous = walk[step - 2]
        while True:
            place = uniform(state) * (degree + excess / ceiling)
            if place >= degree:
                proposal = previous
                break
            proposal = neighbours[first + int(place)]
            height = uniform(state) * ceiling
            if proposal == previous:
                if height < back:
                    break
            elif height < min(1.0, away) or height < (
                1.0 if _linked(offsets, neighbours, previous, proposal) else away
            ):
                break
        walk[step] = proposal


@compiled
def walk_and_train(
    offsets: Positions,
    neighbours: Positions,
    starts: Positions,
    noise: Positions,
    inputs: Floats,
    contexts: Floats,
    width: tuple[int, ...],
    window: int,
    p: float,
    q: float,
    learning_rate: float,
    state: Positions,
    walk: Positions,
    draws: Positions,
    targets: Positions,
    gradients: Floats,
) -> None:
    """Skip-gram with negative sampling on one walk from each start, in place.

    Every node in a window predicts its centre against the same negatives, drawn from
    `noise`, so those few rows stay in the fastest cache. The last four arguments are scratch,
    whose sizes give the walks' length and the number of negatives. `draws` takes a row for
    each centre, of its negatives and then its reach, so that rows can be fetched ahead.
    """
    length, negatives = len(walk), len(targets) - 1
    for done in range(len(starts)):
        rate = np.float32(learning_rate * max(1 - done / len(starts), 1e-3))
        walk[0] = starts[done]
        fill_walk(offsets, neighbours, walk, p, q, state)
        for centre in range(length):
            for k in range(negatives):
                draws[centre, k] = noise[int(uniform(state) * len(noise))]
            draws[centre, negatives] = 1 + int(uniform(state) * window)
        for centre in range(length):
            ahead = min(centre + 1, length - 1)
            prefetch(inputs, walk[min(ahead + window, length - 1)], width)
            prefetch(contexts, walk[ahead], width)
            targets[0] = walk[centre]
            count = 1
            for k in range(negatives):
                prefetch(contexts, draws[ahead, k], width)
                targets[count] = draws[centre, k]
                count += targets[count] != targets[0]
            reach = int(draws[centre, negatives])
            for place in range(max(0, centre - reach), min(length, centre + reach + 1)):
                if place == centre:
                    continue
                node = walk[place]
                for k in range(count):
                    logit = dot(inputs, node, contexts, targets[k], width)
                    logit = min(max(logit, np.float32(-_LOGIT_LIMIT)), np.float32(_LOGIT_LIMIT))
                    cell = (logit + np.float32(_LOGIT_LIMIT)) * np.float32(_STEPS_PER_LOGIT)
                    gradients[k] = -rate * _SIGMOID[np.uint32(cell)]
                gradients[0] += rate
                exchange(inputs, node, contexts, targets, gradients, count, width)
