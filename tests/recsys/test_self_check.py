from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kgrec.recsys.boosting import Capacity, fit_boosted
from kgrec.recsys.features.family import SIMILAR_TASTE, Feature
from kgrec.recsys.queries import Query
from kgrec.recsys.rankers import Additive, Boosted
from kgrec.recsys.self_check import choose_ranker, ndcgs

FEATURES = Feature("signal", SIMILAR_TASTE, 1.0), Feature("noise", SIMILAR_TASTE, 1.0)


def queries_where(merit):
    tables = np.random.default_rng(0).normal(size=(200, 20, 2)).astype(np.float32)
    return [
        Query(table, merit(table) == merit(table).max(), at % 5 == 0)
        for at, table in enumerate(tables)
    ]


def choose(queries, fit):
    with ThreadPoolExecutor(1) as pool:
        return choose_ranker(queries, FEATURES, fit, pool)


def test_a_ranker_that_learns_its_queries_by_heart_gives_way_with_a_note():
    class ByHeart(Additive):
        def score(self, table):
            return np.isin(table[:, 0], self.centres).astype(float)

    def fit(queries):
        return ByHeart(None, np.concatenate([each.table[each.relevant, 0] for each in queries]))

    queries = queries_where(lambda table: table[:, 0])
    choice = choose(queries, fit)
    (note,) = choice.notes("scores")
    assert "against 0.000" in note
    assert note.endswith("so scores are mainly the feature 'signal'.")
    assert ndcgs(choice.ranker, queries).mean() > 0.98


def test_trees_stay_where_no_sum_would_do():
    queries = queries_where(lambda table: -abs(table[:, 0]))
    choice = choose(queries, lambda some: fit_boosted(some, FEATURES, Capacity(30, 8), 0))
    assert isinstance(choice.ranker, Boosted)
    assert choice.notes("scores") == ()
    assert ndcgs(choice.ranker, queries).mean() > 0.7 > ndcgs(choice.ranker.start, queries).mean()


def test_the_starting_sum_finds_the_planted_weights():
    queries = queries_where(lambda table: 2 * table[:, 0] - table[:, 1])
    first, second = fit_boosted(queries, FEATURES, Capacity(1, 2), 0).start.weights
    assert first / second == pytest.approx(-2, rel=0.15)


def test_ndcg_of_known_lists_gains_nothing_from_ties():
    def query(scores, relevant):
        return Query(np.array(scores, float)[:, None], np.array(relevant, bool), False)

    queries = [
        query([3, 2, 1], [1, 1, 0]),
        query([1, 1, 1], [1, 0, 0]),
        query(range(11), [1] + [0] * 10),
    ]
    assert ndcgs(Additive(np.ones(1), np.zeros(1)), queries) == pytest.approx([1, 0.5, 0])
