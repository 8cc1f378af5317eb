"""Each feature against a slow, direct computation."""

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from kgrec.kg.catalogue import ItemClass, NumberAttribute
from kgrec.recsys.features import neighbours
from kgrec.recsys.features.als import Factors, fit_als, whiten
from kgrec.recsys.features.relations import MAX_RELATIONS, choose_relations
from tests.recsys.planted import (
    CHOSEN,
    GROUPS,
    ITEMS,
    NO_FUEL,
    cars,
    catalogue_of,
    category,
    features_of,
    fit,
    history_of,
    log_of,
    market_log,
    market_model,
)

LIKED = np.array([0, 4, 9])


def assert_proportional(family, expected, liked=LIKED):
    found = family.read(liked).columns(np.arange(len(expected)))[:, 0]
    np.testing.assert_allclose(found, expected / np.delete(expected, liked).max(), atol=1e-4)


def test_ease_is_the_closed_form():
    log = market_log()
    matrix = log.positive_matrix.toarray().astype(float)
    inverse = np.linalg.inv(matrix.T @ matrix + neighbours.ease_penalty(log) * np.eye(ITEMS))
    weights = np.eye(ITEMS) - inverse / np.diag(inverse)
    assert_proportional(neighbours.fit_ease(log, dated=False), weights[LIKED].sum(axis=0))


def test_rp3beta_is_a_walk_discounted_by_popularity():
    matrix = market_log().positive_matrix.toarray()
    popularity = np.maximum(matrix.sum(axis=0), 1)
    walks = (matrix / popularity).T @ (matrix / matrix.sum(axis=1, keepdims=True))
    np.fill_diagonal(walks, 0)
    expected = walks[LIKED].sum(axis=0) / popularity**0.4
    assert_proportional(neighbours.fit_rp3beta(market_log()), expected)


@pytest.mark.parametrize("count", [3, 20])
def test_als_fold_in_solves_the_weighted_least_squares(count):
    factors, liked = np.random.default_rng(0).normal(size=(40, 8)), np.arange(count)
    preference = np.isin(np.arange(40), liked)
    confidences = np.linspace(2, 10, 40)
    weighted = factors.T * np.where(preference, confidences, 1)
    user = np.linalg.solve(weighted @ factors + 2 * np.eye(8), weighted @ preference)
    assert_proportional(Factors(whiten(factors, 2), confidences), factors @ user, liked)


def test_facts_place_an_item_that_the_log_says_nothing_about():
    """Each of the last 20 items is chosen once, by someone who chose nothing else."""
    market = market_log()
    lone = [(200 + at, item) for at, item in enumerate(range(CHOSEN, ITEMS))]
    log = log_of([*zip(market.users, market.items, strict=True), *lone], ITEMS)
    rare = np.arange(CHOSEN, ITEMS)

    def scores(links):
        with threadpool_limits(1, "blas"):
            return fit_als(log, links, 0).read(np.array([0, 4, 8])).columns(rare)[:, 0]

    with_facts, alike = scores(cars().categories[0].members), rare % GROUPS == 0
    assert with_facts[alike].min() > max(with_facts[~alike].max(), 10 * abs(scores(None)).max())


def test_items_past_a_familys_bound_have_only_its_features_missing(monkeypatch):
    monkeypatch.setattr(neighbours, "EASE_MAX_ITEMS", 50)
    log = market_log()
    model, order = fit("default", cars(), log), np.argsort(-log.popularity, kind="stable")
    inside, outside = (features_of(model, history_of(order[:3]), order[at]) for at in (49, 50))
    assert np.isfinite([inside["EASE"], outside["RP3beta"], outside["ALS"]]).all()
    assert np.isnan(outside["EASE"])


def test_sequences_have_a_direction_and_stay_within_one_user():
    log = log_of([(0, 0, 5, 0), (0, 1, 5, 1), (0, 2, 5, 2), (1, 3, 5, 3)], 4)
    after, before = (neighbours.fit_sequence(log, forward) for forward in (True, False))
    assert_proportional(after, np.array([0, 1, 0.9, 0]), np.array([0]))
    assert_proportional(before, np.array([1, 0, 0, 0]), np.array([1]))


def test_overlap_is_the_share_of_the_history_with_a_known_value():
    history = history_of([0, 4, 1, NO_FUEL])
    overlaps = [features_of(market_model("default"), history, item) for item in (8, 9, 10)]
    assert [each["fuel: overlap"] for each in overlaps] == pytest.approx([2 / 3, 1 / 3, 0])


@pytest.mark.parametrize(("liked", "item"), [(1, NO_FUEL), (NO_FUEL, 1)])
def test_no_value_is_a_missing_feature(liked, item):
    features = features_of(market_model("default"), history_of([liked]), item)
    missing = {name for name, value in features.items() if np.isnan(value)}
    assert missing == {"fuel: overlap", "fuel: node2vec cosine"}


@pytest.mark.parametrize(("liked", "item"), [(0, CHOSEN), (CHOSEN, 0)])
def test_no_interactions_are_missing_feedback_features(liked, item):
    default, hybrid = (
        features_of(market_model(name), history_of([liked]), item)
        for name in ("default", "entity2rec")
    )
    assert np.isnan([default[name] for name in ("ALS", "EASE", "RP3beta")]).all()
    assert np.isnan(hybrid["feedback: node2vec cosine"])
    assert default["fuel: overlap"] == pytest.approx(1)
    assert hybrid["feedback and fuel: node2vec cosine"] > 0.5


def test_numbers_and_classes_become_relations():
    values = np.append(np.arange(63.0), [1e15, np.nan])
    price = NumberAttribute(name="price", label="price", values=values)
    cheap = ItemClass(name="cheap", label="cheap", members=values < 9, depends_on=("price",))
    model = fit(
        "default", catalogue_of(65, numbers=(price,), classes=(cheap,)), log_of([(0, 0)], 65)
    )
    same, near, far, unknown = (features_of(model, history_of([0]), at) for at in (1, 5, 40, 64))
    assert same["price: overlap"] > near["price: overlap"] > far["price: overlap"] == 0
    assert near["price: node2vec cosine"] > far["price: node2vec cosine"]
    assert [same["cheap: overlap"], far["cheap: overlap"]] == pytest.approx([1, 0])
    assert np.isnan([unknown["price: overlap"], unknown["cheap: overlap"]]).all()


def test_relations_are_bounded_and_must_tell_items_apart():
    useless = category("same", [0] * 4, ["a"]), category("id", range(4), list("abcd"))
    useful = tuple(category(f"c{at}", [0, 0, 1, 1], ["a", "b"]) for at in range(50))
    assert choose_relations(catalogue_of(4, categories=useless)) == ()
    assert len(choose_relations(catalogue_of(4, categories=useless + useful))) == MAX_RELATIONS
