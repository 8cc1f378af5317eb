"""Putting new items' scores on the scale of the others'."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kgrec.arrays import Floats, Mask
from kgrec.recsys.queries import Query
from kgrec.recsys.rankers import Paired, Ranker

OPTIMISM = 2.0
"""A new item ranks as if its odds were this many times higher, since showing it also teaches."""
WELCOME_SHARE = 0.1
"""Of the top ten places, what new items get at least when a fifth of all items are new."""
_TOP = 10
_LEAST_SLOPE = 0.1
_NEWTON_STEPS = 25


def pair(known: Ranker, new: Ranker, column: int, queries: Sequence[Query]) -> Paired:
    """Equal scores stand for equal odds of a hit, in `queries` that have both kinds of item."""
    table = np.concatenate([query.table for query in queries])
    hits = np.concatenate([query.relevant for query in queries])
    is_new = table[:, column] > 0
    slope, intercept = log_odds(known.score(table[~is_new]), hits[~is_new])
    new_slope, new_intercept = log_odds(new.score(table[is_new]), hits[is_new])
    offset = (new_intercept + float(np.log(OPTIMISM)) - intercept) / slope
    paired = Paired(known, new, column, new_slope / slope, offset, welcome=0.0)
    cuts = np.cumsum([len(query.table) for query in queries])[:-1]
    lists = zip(np.split(paired.score(table), cuts), np.split(is_new, cuts), strict=True)
    lifts = np.sort(np.concatenate([_lifts_needed(*each) for each in lists]))
    enough = lifts[: int(WELCOME_SHARE * _TOP * len(queries))]
    return replace(paired, welcome=float(enough.max(initial=0)))


def _lifts_needed(scores: Floats, is_new: Mask) -> Floats:
    """What must be added to new items' scores for one, two and so on to make the top ten."""
    challengers = np.sort(scores[is_new])[::-1][:_TOP]
    holders = np.sort(scores[~is_new])[-_TOP:]
    count = min(len(challengers), len(holders))
    return holders[:count] - challengers[:count]


def log_odds(scores: Floats, hits: Mask) -> tuple[float, float]:
    """A logistic regression's slope, which is positive, and intercept.

    A weak prior, of a slope of 1 per standard deviation, gives an answer even with no hits.
    """
    from scipy.special import expit

    if not len(scores):
        return 1.0, 0.0
    mean, deviation = float(scores.mean()), max(float(scores.std()), 1e-3)
    rows = np.column_stack([(scores - mean) / deviation, np.ones(len(scores))])
    prior = np.array([1, np.log((hits.sum() + 0.5) / ((~hits).sum() + 0.5))])
    fitted = prior.copy()
    for _ in range(_NEWTON_STEPS):
        chances = expit(rows @ fitted)
        curvature = (rows.T * (chances * (1 - chances))) @ rows + np.eye(2)
        step = np.linalg.solve(curvature, (hits - chances) @ rows + prior - fitted)
        fitted += step / max(np.abs(step).max(), 1)
    slope = max(float(fitted[0]), _LEAST_SLOPE) / deviation
    return slope, float(fitted[1]) - slope * mean
