"""What every model promises."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgrec.recsys.feature_scorer import FeatureScorer
from kgrec.recsys.models import MODEL_NAMES
from kgrec.recsys.storage import read_model, write_model
from tests.recsys.planted import (
    CHOSEN,
    GROUPS,
    ITEMS,
    QUICK,
    cars,
    catalogue_of,
    fit,
    history_of,
    log_of,
    market_log,
    market_model,
    scores_of,
)

pytestmark = pytest.mark.parametrize("name", MODEL_NAMES)
EVERYTHING = np.arange(ITEMS)
some_items = st.lists(st.integers(0, ITEMS - 1), min_size=1, max_size=70, unique=True)


@cache
def log_for(name):
    """BiasedMF learns from the differences between ratings, so it also gets low ones."""
    log = market_log()
    if name != "biased-mf":
        return log
    rows, random = [], np.random.default_rng(0)
    for user in range(log.user_count):
        foreign = np.flatnonzero(np.arange(CHOSEN) % GROUPS != user % GROUPS)
        rows += [(user, item, 1) for item in random.choice(foreign, 30, replace=False)]
        rows += [(user, item, 5) for item in log.history(user).items]
    return log_of(rows, ITEMS)


@cache
def trained(name):
    return market_model(name) if log_for(name) is market_log() else fit(name, cars(), log_for(name))


def test_ranks_by_the_planted_structure(name):
    model, log = trained(name), log_for(name)
    assert model.notes == ()
    for user in range(GROUPS):
        unseen = np.setdiff1d(EVERYTHING, log.history(user).items)
        history = log.history(user)
        items = model.candidates(history, [np.isin(EVERYTHING, unseen)], 10)
        top = items[np.argsort(-scores_of(model, history, items))[:10]]
        if name == "most-popular":
            assert list(log.popularity[top]) == sorted(log.popularity[unseen])[:-11:-1]
        else:
            assert set(top % GROUPS) == {user}


@settings(max_examples=15)
@given(liked=some_items, items=some_items)
def test_baseline_and_drivers_add_up_to_the_score(name, liked, items):
    model, history = trained(name), history_of(liked)
    (parts,) = model.contributions([history], [np.array(items)])
    assert len(set(parts.drivers)) == parts.values.shape[1]
    scores = scores_of(model, history, items)
    assert scores.dtype == np.float64
    assert np.isfinite(scores).all()
    np.testing.assert_allclose(parts.baseline + parts.values.sum(axis=1), scores, atol=1e-9)


@settings(max_examples=15)
@given(liked=some_items, items=some_items)
def test_a_score_is_exactly_the_same_in_any_company(name, liked, items):
    model = trained(name)
    whole = scores_of(model, history_of(liked), EVERYTHING)
    assert scores_of(model, history_of(liked), items[:1])[0] == whole[items[0]]
    batch = model.score([history_of(items), history_of(liked)], [EVERYTHING, np.array(items)])
    assert np.array_equal(batch[1], whole[items])

    history = history_of(liked)
    retrieved = model.candidates(history, [np.ones(ITEMS, bool)], 5)
    for asked in (retrieved[::-1], items):
        assert np.array_equal(scores_of(model, history, asked), whole[asked])

    if isinstance(model, FeatureScorer):
        table = model.feature_set.table
        assert table(history, np.array(items[:1])).tobytes() == (
            table(history, EVERYTHING)[items[0]].tobytes()
        )


@settings(max_examples=20)
@given(allowed=st.sets(st.integers(0, ITEMS - 1)), invert=st.booleans(), wanted=st.integers(0, 200))
def test_candidates_are_distinct_allowed_and_enough(name, allowed, invert, wanted):
    mask = np.isin(EVERYTHING, list(allowed), invert=invert)
    items = trained(name).candidates(history_of([0, 4]), [mask], wanted)
    assert mask[items].all()
    assert len(set(items)) == len(items) >= min(wanted, mask.sum())


def test_items_that_nobody_chose_become_candidates(name):
    items = trained(name).candidates(history_of([0, 4]), [np.ones(ITEMS, bool)], 10)
    assert (items >= CHOSEN).sum() >= 6


def test_nothing_to_score(name):
    model, history = trained(name), history_of([0])
    assert model.score([], []) == []
    assert len(scores_of(model, history, [])) == 0
    assert len(model.contributions([history], [EVERYTHING[:0]])[0].values) == 0


def test_a_low_rating_is_not_a_liking(name):
    model = trained(name)
    plain = scores_of(model, history_of([0, 4]), EVERYTHING)
    scores = scores_of(model, history_of([0, 4], [1, 9, 13]), EVERYTHING)
    if name == "biased-mf":
        assert (scores < plain)[1:CHOSEN:GROUPS].all()
    else:
        assert np.array_equal(scores, plain)


def test_the_same_seed_gives_the_same_model(name):
    log = log_for(name).select(log_for(name).users < 20)
    settings = QUICK.model_copy(update={"seed": 7, "max_steps": 2000})
    first, second = (
        scores_of(fit(name, cars(), log, settings), history_of([0, 4]), EVERYTHING)
        for _ in range(2)
    )
    assert np.array_equal(first, second)


def test_reloads_exactly_and_takes_appended_items(name, tmp_path):
    model = trained(name)
    write_model(model, tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} <= {".json", ".npy", ".txt"}
    before = scores_of(model, history_of([1, 9, 150]), EVERYTHING)
    for count in (ITEMS, ITEMS + 10):
        loaded = read_model(tmp_path, cars(count))
        after = scores_of(loaded, history_of([1, 9, 150]), np.arange(count))
        assert np.array_equal(after[:ITEMS], before)
        assert np.isfinite(after).all()
        assert (loaded.name, loaded.spread) == (name, model.spread)
        items = loaded.candidates(history_of([count - 1]), [np.ones(count, bool)], 70)
        assert len(items) >= 70
        assert np.isfinite(scores_of(loaded, history_of([count - 1]), items)).all()


def test_importance_is_ordered_and_sums_to_one(name):
    shares = list(trained(name).importance().values())
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1)


@settings(max_examples=12)
@given(
    pairs=st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1), time=st.booleans()
)
def test_any_tiny_log_trains(name, pairs, time):
    rows = [
        (*pair, 5 - at % 2 * 4, at if time else np.nan) for at, pair in enumerate(sorted(pairs))
    ]
    model = fit(name, catalogue_of(4), log_of(rows, 4))
    assert np.isfinite(scores_of(model, history_of([0]), range(4))).all()
    assert model.spread > 0
