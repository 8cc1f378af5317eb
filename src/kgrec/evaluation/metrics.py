"""Ranking metrics as trec_eval defines them, with bootstrap intervals over users."""

from dataclasses import dataclass

import numpy as np

from kgrec.arrays import Floats, Mask, Positions

_RESAMPLES = 1000
_INTERVAL = (0.025, 0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def user_metrics(hits: Mask, relevant: Positions, k: int) -> dict[str, Floats]:
    """`hits` is users x ranks, and `relevant` counts each user's test items, at least 1."""
    hits = hits[:, :k]
    ranks = np.arange(1, k + 1)
    discount = 1 / np.log2(ranks + 1)
    found = hits.cumsum(axis=1)
    return {
        f"P@{k}": found[:, -1] / k,
        f"R@{k}": found[:, -1] / relevant,
        f"MAP@{k}": (hits * found / ranks).sum(axis=1) / relevant,
        f"NDCG@{k}": (hits * discount).cumsum(axis=1)[:, -1]
        / discount.cumsum()[np.minimum(relevant, k) - 1],
    }


def means(metrics: dict[str, Floats], seed: int) -> dict[str, Estimate]:
    table = np.column_stack(list(metrics.values()))
    random, count = np.random.default_rng(seed), len(table)
    resampled = [
        np.bincount(random.integers(count, size=count), minlength=count) @ table / count
        for _ in range(_RESAMPLES)
    ]
    bounds = np.quantile(resampled, _INTERVAL, axis=0)
    return {
        name: Estimate(float(table[:, at].mean()), *bounds[:, at].tolist())
        for at, name in enumerate(metrics)
    }


def coverage(lists: Positions, among: Mask, seed: int) -> Estimate:
    """The share of the items in `among` that are on some list. -1 in `lists` is no item.

    A resample repeats users and so always covers less. Its spread is laid around the estimate.
    """
    random = np.random.default_rng(seed)

    def covered(rows: Positions) -> float:
        listed = np.zeros(len(among) + 1, bool)
        listed[rows] = True
        return float(listed[:-1][among].mean())

    count = len(lists)
    resampled = np.array(
        [covered(lists[random.integers(count, size=count)]) for _ in range(_RESAMPLES // 5)]
    )
    value = covered(lists)
    bounds = np.clip(value + np.quantile(resampled, _INTERVAL) - np.median(resampled), 0, 1)
    return Estimate(value, *bounds.tolist())
