import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kgrec.recsys.folds import make_folds
from tests.recsys.planted import log_of


def pairs(log):
    return set(zip(log.users, log.items, strict=True))


def test_dated_folds_step_back_from_the_latest_and_hide_the_future():
    folds = list(make_folds(log_of([(0, item, 5, item) for item in range(20)], 20), 2, seed=0))
    assert [list(fold.held.items) for fold in folds] == [[17, 18, 19], [14, 15, 16]]
    assert [list(fold.seen.items) for fold in folds] == [list(range(17)), list(range(14))]


def test_copies_of_one_review_are_held_out_together():
    rows = [(0, 0, 5, 1), (0, 1, 5, 2), (0, 2, 4, 2), (0, 3, 5, 2), (1, 0, 5, 7), (1, 1, 5, 7)]
    folds = make_folds(log_of(rows, 4), 3, seed=0)
    assert sorted(sorted(pairs(fold.held)) for fold in folds) == [[(0, 1), (0, 3)], [(0, 2)]]


def test_which_rows_of_one_time_are_held_does_not_follow_the_items():
    rows = [(user, item, np.nan, min(item, 1)) for user in range(50) for item in range(6)]
    (fold,) = make_folds(log_of(rows, 6), 1, seed=0)
    assert set(fold.held.items) == {1, 2, 3, 4, 5}


def test_one_time_for_every_row_is_no_order():
    assert not log_of([(0, 0, 5, 9), (0, 1, 5, 9), (1, 0, 5, 10)], 2).is_dated


@given(sizes=st.lists(st.integers(1, 30), min_size=1, max_size=6), dated=st.booleans())
def test_held_rows_are_unseen_used_once_and_leave_a_history(sizes, dated):
    rows = [
        (user, item, 5, item if dated else np.nan)
        for user, size in enumerate(sizes)
        for item in range(size)
    ]
    used = set()
    for fold in make_folds(log_of(rows, 30), 3, seed=0):
        assert not pairs(fold.held) & (pairs(fold.seen) | used)
        assert set(fold.held.users) <= set(fold.seen.users)
        used |= pairs(fold.held)
    assert {user for user, _ in used} == {user for user, size in enumerate(sizes) if size > 1}
