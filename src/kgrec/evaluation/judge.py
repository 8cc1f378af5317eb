"""Scoring lists against a split, for everyone and for the new users and new items apart."""

from dataclasses import dataclass

import numpy as np

from kgrec.arrays import Positions
from kgrec.evaluation.metrics import Estimate, coverage, means, user_metrics
from kgrec.evaluation.splits import Split


@dataclass(frozen=True)
class Figures:
    system: str
    segment: str
    users: int
    estimates: dict[str, Estimate]


class Judge:
    def __init__(self, split: Split, cutoffs: tuple[int, ...], most_users: int, seed: int) -> None:
        self._cutoffs, self._seed = cutoffs, seed
        users = np.unique(split.test.users[split.test.positive])
        if len(users) > most_users:
            users = np.sort(np.random.default_rng(seed).choice(users, most_users, replace=False))
        self.users: Positions = users
        """Those with a positive test row. Each counts, with a list or without."""
        self._relevant = split.test.positive_matrix[users]
        self._is_new_user = np.diff(split.train.positive_matrix.indptr)[users] == 0
        self._is_new_item = split.train.popularity == 0

    def is_relevant(self, rows: Positions, items: Positions) -> np.ndarray:
        """`rows` are places in `users`. An item of -1 is never relevant."""
        if not len(rows):
            return np.zeros(0, bool)
        return np.asarray((self._relevant[rows, np.maximum(items, 0)] > 0) & (items >= 0))

    def score(self, system: str, lists: Positions) -> list[Figures]:
        """`lists` is `users` x ranks, with -1 for an empty place."""
        rows = np.repeat(np.arange(len(lists)), lists.shape[1])
        hits = self.is_relevant(rows, lists.ravel()).reshape(lists.shape)
        everyone, everything = np.ones(len(lists), bool), np.ones(len(self._is_new_item), bool)
        segments = {"all": (everyone, everything)}
        if self._is_new_user.any():
            segments["known users"] = ~self._is_new_user, everything
            segments["new users"] = self._is_new_user, everything
        segments["new items"] = everyone, self._is_new_item
        found = []
        for segment, (people, items) in segments.items():
            relevant = (self._relevant @ items.astype(np.float32)).astype(int)
            chosen = people & (relevant > 0)
            if not chosen.any():
                continue
            estimates: dict[str, Estimate] = {}
            for k in self._cutoffs:
                metrics = user_metrics((hits & items[lists])[chosen], relevant[chosen], k)
                estimates |= means(metrics, self._seed)
                estimates[f"coverage@{k}"] = coverage(lists[chosen, :k], items, self._seed)
            found.append(Figures(system, segment, int(chosen.sum()), estimates))
        return found
