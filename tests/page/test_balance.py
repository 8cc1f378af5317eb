from collections import Counter
from itertools import combinations, pairwise

import pytest

from kgrec.service.page.study.balance import balanced_order, balanced_pairs


@pytest.mark.parametrize("count", range(2, 12))
def test_each_takes_each_place_and_follows_each_other_equally_often(count):
    orders = [balanced_order(range(count), person) for person in range(2 * count)]
    places = Counter(pair for order in orders for pair in enumerate(order))
    successions = Counter(pair for order in orders for pair in pairwise(order))
    assert len(places) == count * count
    assert len(successions) == count * (count - 1)
    assert {*places.values(), *successions.values()} == {2}


@pytest.mark.parametrize("count", range(2, 8))
def test_every_pair_is_shown_on_both_sides_in_every_place(count):
    every = list(combinations(range(count), 2))
    people = [balanced_pairs(range(count), person) for person in range(4 * len(every))]
    for pairs in people:
        assert sorted(tuple(sorted(pair)) for pair in pairs) == every
        lefts = Counter(left for left, _ in pairs)
        assert {lefts[tone] for tone in range(count)} <= {(count - 1) // 2, count // 2}
    assert set(people[0]) == {pair[::-1] for pair in people[1]}
    placed = Counter(each for pairs in people for each in enumerate(pairs))
    assert len(placed) == 2 * len(every) ** 2
    assert set(placed.values()) == {2}
