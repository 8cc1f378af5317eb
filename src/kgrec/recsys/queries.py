"""What the rankers learn from: candidates as serving would retrieve them, and which were chosen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.recsys.feature_set import FeatureSet
from kgrec.recsys.features.family import SCANNED_ITEMS, is_scanned
from kgrec.recsys.folds import Fold

_GROUPS = 5
"""Items are hidden a group at a time. The first group of items, and of users, is set aside."""


@dataclass(frozen=True, eq=False)
class Query:
    table: Floats
    relevant: Mask
    aside: bool
    """Whether it is kept for checking the ranker."""

    def rows(self, kept: Mask) -> "Query":
        return replace(self, table=self.table[kept], relevant=self.relevant[kept])

    @property
    def is_telling(self) -> bool:
        """Whether it has both hits and misses."""
        return bool(self.relevant.any() and not self.relevant.all())


class Labeller:
    """Makes one fold's queries. `features` were fitted on the rows that the fold sees."""

    def __init__(self, fold: Fold, features: FeatureSet, seed: int) -> None:
        self._fold = fold
        self._features = features
        self._random = np.random.default_rng(seed)
        # These are drawn first, so that they are the same in every fold.
        self._item_groups = self._random.permutation(fold.seen.item_count) % _GROUPS
        self._user_groups = self._random.permutation(fold.seen.user_count) % _GROUPS

    def as_served(self, count: int) -> Iterator[Query]:
        for user in self._users(count):
            yield self._next_choices(self._features, user)

    def with_new_items(self, count: int) -> Iterator[Query]:
        """The same, while some of the items pass for new."""
        for user, _, features in self._hiding(count):
            yield self._next_choices(features, user)

    def of_new_items(self, count: int) -> Iterator[Query]:
        """Only the items that pass for new. Any that the person ever chose is a hit."""
        for user, group, features in self._hiding(count):
            hidden = self._item_groups == group
            seen, held = self._fold.seen.history(user).items, self._fold.held.history(user).items
            if len(liked := seen[~hidden[seen]]):
                hits = np.concatenate([seen, held])
                items, table = features.retrieve(liked, [self._thinned(hidden, hits)])
                yield Query(table, _among(items, hits), group == 0)

    def _thinned(self, hidden: Mask, hits: Positions) -> Mask:
        """In a large catalogue hits would hardly ever be retrieved, so most misses are left out."""
        if is_scanned(len(hidden)):
            return hidden
        kept = np.zeros(len(hidden), bool)
        kept[hits] = kept[self._random.integers(len(hidden), size=SCANNED_ITEMS)] = True
        return hidden & kept

    def _next_choices(self, features: FeatureSet, user: int) -> Query:
        items, table = features.retrieve_unseen(self._fold.seen.history(user).items)
        relevant = _among(items, self._fold.held.history(user).items)
        return Query(table, relevant, self._user_groups[user] == 0)

    def _hiding(self, count: int) -> Iterator[tuple[int, int, FeatureSet]]:
        users = self._users(count)
        for group in range(_GROUPS):
            features = self._features.forgetting(self._item_groups == group)
            for user in users[group::_GROUPS]:
                yield user, group, features

    def _users(self, count: int) -> list[int]:
        return list(self._random.permutation(np.unique(self._fold.held.users))[:count])


def _among(items: Positions, chosen: Positions) -> Mask:
    return np.isin(items, chosen, kind="table")
