"""The interaction log as columns, and one person's history out of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask, Positions


@dataclass(frozen=True, eq=False)
class History:
    """Distinct items that one person met, oldest first."""

    items: Positions
    ratings: Floats
    """NaN where there is none."""
    times: Floats
    """Seconds since 1970, or NaN."""
    positive: Mask
    """False for a low rating. An unrated interaction is positive, though not "liked"."""

    @property
    def positives(self) -> Positions:
        return self.items[self.positive]

    def select(self, rows: Mask) -> "History":
        return History(self.items[rows], self.ratings[rows], self.times[rows], self.positive[rows])


@dataclass(frozen=True, eq=False)
class Interactions:
    """One row for each user and item, sorted by user and then by time.

    Undated rows come first, and rows of equal time go by item. A user with only wishes has a
    position but no rows. The columns are as in `History`.
    """

    users: Positions
    items: Positions
    ratings: Floats
    times: Floats
    positive: Mask
    user_count: int
    item_count: int

    @cached_property
    def offsets(self) -> Positions:
        """User u has the rows from `offsets[u]` to `offsets[u + 1]`."""
        return self.users.searchsorted(np.arange(self.user_count + 1, dtype=self.users.dtype))

    @cached_property
    def positive_matrix(self) -> csr_array:
        """Users x items, 1 for a positive interaction."""
        at = self.users[self.positive], self.items[self.positive]
        shape = self.user_count, self.item_count
        return csr_array((np.ones(len(at[0]), np.float32), at), shape=shape)

    @cached_property
    def popularity(self) -> Positions:
        """How many users have a positive interaction with each item."""
        return np.bincount(self.items[self.positive], minlength=self.item_count)

    def history(self, user: int | None) -> History:
        """Empty for no user."""
        rows = slice(0) if user is None else slice(self.offsets[user], self.offsets[user + 1])
        return History(self.items[rows], self.ratings[rows], self.times[rows], self.positive[rows])

    @cached_property
    def is_dated(self) -> bool:
        """Whether most rows have a time, and the times put some user's rows in order."""
        advances = (np.diff(self.times) > 0) & (np.diff(self.users) == 0)
        return bool(advances.any() and np.isnan(self.times).mean() < 0.5)

    def events(self) -> Positions:
        """Numbers the rows. A user's rows with one time and one rating are copies of one event."""
        order = np.lexsort((self.ratings, self.times, self.users))
        copies = np.ones(len(self) - 1, bool)
        for column in (self.users, self.times, self.ratings):
            copies &= np.diff(column[order]) == 0
        events = np.empty(len(self), np.intp)
        events[order] = np.concatenate([[0], np.cumsum(~copies)])
        return events

    def select(self, rows: Mask) -> "Interactions":
        columns = "users", "items", "ratings", "times", "positive"
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    def __len__(self) -> int:
        return len(self.users)
