import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from kgrec.evaluation.metrics import coverage, means, user_metrics

ITEMS = st.integers(0, 14)


@given(st.lists(ITEMS, min_size=1, unique=True), st.sets(ITEMS, min_size=1), st.integers(1, 12))
def test_metrics_agree_with_trec_eval(ranked, relevant, k):
    names = {"P": "P", "R": "recall", "MAP": "map_cut", "NDCG": "ndcg_cut"}
    evaluator = pytrec_eval.RelevanceEvaluator(
        {"u": {str(item): 1 for item in relevant}}, {f"{name}.{k}" for name in names.values()}
    )
    expected = evaluator.evaluate({"u": {str(item): -float(at) for at, item in enumerate(ranked)}})[
        "u"
    ]
    hits = np.array([[item in relevant for item in ranked] + [False] * k])
    found = user_metrics(hits, np.array([len(relevant)]), k)
    for ours, theirs in names.items():
        assert found[f"{ours}@{k}"][0] == pytest.approx(expected[f"{theirs}_{k}"])


def test_a_perfect_list_longer_than_k_has_ndcg_exactly_1():
    assert user_metrics(np.ones((1, 3), bool), np.array([3]), 2)["NDCG@2"][0] == 1


def test_the_interval_of_a_proportion_is_the_normal_one():
    estimate = means({"p": np.tile([0.0, 1.0], 200)}, seed=0)["p"]
    assert estimate.value == 0.5
    assert (estimate.low, estimate.high) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.008)


def test_coverage_counts_distinct_items_and_no_empty_places():
    estimate = coverage(np.array([[0, 1], [1, -1]]), np.ones(4, bool), seed=0)
    assert estimate.low <= estimate.value == 0.5 <= estimate.high
