"""Holding interactions out, so that the ranker's labels are rows that no feature has seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kgrec.arrays import Positions
from kgrec.kg.interactions import Interactions

_HELD_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Fold:
    seen: Interactions
    held: Interactions
    """Each user here has at least one row in `seen`."""


def is_dated(log: Interactions) -> bool:
    """Whether most rows have a time, and the times put some user's rows in order."""
    advances = (np.diff(log.times) > 0) & (np.diff(log.users) == 0)
    return bool(np.isnan(log.times).mean() < 0.5 and advances.any())


def make_folds(log: Interactions, count: int, seed: int) -> Iterator[Fold]:
    """Each fold holds out another slice of every user's events. Empty folds are left out.

    In a dated log the slices go back from the latest, and what comes after a slice is
    hidden too. Otherwise they are random, as is the order of events at one time.
    """
    dated = is_dated(log)
    events = _events(log)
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


def _events(log: Interactions) -> Positions:
    """Numbers the rows. A user's rows with one time and one rating are copies of one event."""
    order = np.lexsort((log.ratings, log.times, log.users))
    copies = np.ones(len(log) - 1, bool)
    for column in (log.users, log.times, log.ratings):
        copies &= np.diff(column[order]) == 0
    events = np.empty(len(log), np.intp)
    events[order] = np.concatenate([[0], np.cumsum(~copies)])
    return events
