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
    kind = kind or ("time" if log.is_dated else "random")
    if kind != "random" and not log.is_dated:
        raise KgrecError(f"A split by {kind} needs timestamps, and the log has none. Use random.")
    if kind == "time":
        cut = np.nanquantile(log.times, 1 - share, method="lower")
        held, description = log.times > cut, f"the last {share:.0%} of the log by time"
    elif kind == "latest":
        held, description = _latest(log, share), f"each user's latest {share:.0%}"
    else:
        events = log.events()
        held = (np.random.default_rng(seed).random(events.max() + 1) < share)[events]
        description = f"a random {share:.0%} of the log"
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
