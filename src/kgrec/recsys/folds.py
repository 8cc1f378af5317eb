"""Holding interactions out, so that the ranker's labels are rows that no feature has seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kgrec.kg.interactions import Interactions

_HELD_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Fold:
    seen: Interactions
    held: Interactions
    """Each user here has at least one row in `seen`."""


def make_folds(log: Interactions, count: int, seed: int) -> Iterator[Fold]:
    """Each fold holds out another slice of every user's events. Empty folds are left out.

    In a dated log the slices go back from the latest, and what comes after a slice is
    hidden too. Otherwise they are random, as is the order of events at one time.
    """
    dated = log.is_dated
    events = log.events()
    owners = np.empty(events.max() + 1, np.intp)
    owners[events] = log.users
    times = np.zeros(len(owners))
    if dated:
        times[events] = np.nan_to_num(log.times, nan=-np.inf)
    totals = np.bincount(owners, minlength=log.user_count)
    order = np.lexsort((np.random.default_rng(seed).random(len(owners)), times, owners))
    from_last = np.empty(len(owners), np.intp)
    from_last[order] = totals.cumsum()[owners[order]] - 1 - np.arange(len(owners))

    total = totals[log.users]
    size = np.maximum(np.rint(total * _HELD_SHARE), 1)
    slices = from_last[events] // size
    for number in range(count):
        enough = total > (number + 1) * size if dated else (total > 1)
        held = enough & (slices == number)
        hidden = enough & (slices <= number) if dated else held
        if held.any():
            yield Fold(log.select(~hidden), log.select(held))
