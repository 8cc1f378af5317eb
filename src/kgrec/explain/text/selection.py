"""How many topics, terms and documents are worth showing."""

from typing import Literal

import numpy as np

from kgrec.arrays import Floats, Positions
from kgrec.recsys.text.weighting import best

_COSINE = 0.9


def leading(weights: Floats, measure: Literal["dice", "sorensen"]) -> Positions:
    """The k heaviest, for the k at which k ones are most like the weights as shares."""
    order = best(weights, len(weights))
    shares = weights[order] / weights[order].sum()
    offset = shares @ shares if measure == "dice" else 1
    likeness = 2 * shares.cumsum() / (np.arange(1, len(order) + 1) + offset)
    return order[: likeness.argmax() + 1] if len(order) else order


def best_with_ties(scores: Floats, n: int) -> tuple[Positions, Positions]:
    """The places of those ranked `n` or better, and their ranks, which equal scores share."""
    least = scores[best(scores, n)].min(initial=np.inf)
    order = best(scores, int((scores >= least).sum()))
    return order, (-scores[order]).searchsorted(-scores[order]) + 1


def decisive(contributions: Floats) -> Positions:
    """The fewest whose vector has a cosine of 0.9 with that of all the positive ones."""
    order = best(contributions, len(contributions))
    squares = (contributions[order] ** 2).cumsum()
    return order[: squares.searchsorted(_COSINE**2 * squares[-1]) + 1] if len(order) else order
