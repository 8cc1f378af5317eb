"""Dividing a log into the rows to learn from and the rows to test on."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from kgrec.arrays import Mask
from kgrec.errors import KgrecError, suggest
from kgrec.kg.interactions import Interactions

SplitKind = Literal["time", "latest", "random"]


@dataclass(frozen=True, eq=False)
class Split:
    description: str
    train: Interactions
    test: Interactions


def split_log(log: Interactions, kind: SplitKind | None, share: float, seed: int) -> Split:
    """By time where the log is dated, unless told. Copies of one event stay together."""
    if not 0 < share < 1:
        raise KgrecError(f"The test share is {share}. Give a figure between 0 and 1, such as 0.2.")
    if kind not in (None, *get_args(SplitKind)):
        raise KgrecError(f"There is no split {kind!r}. {suggest(str(kind), get_args(SplitKind))}")
    if not len(log):
        raise KgrecError("There is no log to evaluate on. Build the project with --interactions.")
    if not log.positive.any():
        raise KgrecError(
            "No rating in the log is high enough to count as a like. Add some that are."
        )
    kind = kind or ("time" if log.is_dated else "random")
    if kind == "time" and len(np.unique(log.times[~np.isnan(log.times)])) < 2:
        raise KgrecError("A split by time needs timestamps that differ. Use random.")
    if kind == "latest" and not log.is_dated:
        raise KgrecError(
            "A split by latest needs timestamps that put users' own rows in order. Use random."
        )
    percent = f"{share * 100:g}%"
    if kind == "time":
        cut = np.nanquantile(log.times, 1 - share, method="lower")
        held, description = log.times > cut, f"the last {percent} of the log by time"
    elif kind == "latest":
        held, description = _latest(log, share), f"each user's latest {percent}"
    else:
        events = log.events()
        held = (np.random.default_rng(seed).random(events.max() + 1) < share)[events]
        description = f"a random {percent} of the log"
    if not (log.positive[held].any() and log.positive[~held].any()):
        raise KgrecError(
            f"Testing on {description} leaves no positive row on one side. Try another split, or "
            "a larger log."
        )
    return Split(description, log.select(~held), log.select(held))


def _latest(log: Interactions, share: float) -> Mask:
    starts, counts = log.offsets[:-1][log.users], np.diff(log.offsets)[log.users]
    last_kept = starts + np.maximum(np.rint(counts * (1 - share)).astype(int), 1) - 1
    held: Mask = log.times > np.nan_to_num(log.times[last_kept], nan=-np.inf)
    return held
