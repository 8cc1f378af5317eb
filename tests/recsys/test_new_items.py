"""Items that nobody has chosen: the regressions, and their place in a list."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit
from threadpoolctl import threadpool_limits

from kgrec.recsys.features import ridge
from kgrec.recsys.features.descriptions import describe
from kgrec.recsys.features.novelty import fit_novelty
from kgrec.recsys.features.predicted import fit_predicted
from kgrec.recsys.features.relations import choose_relations
from kgrec.recsys.pairing import OPTIMISM, log_odds, pair
from kgrec.recsys.queries import Query
from kgrec.recsys.rankers import Additive
from kgrec.recsys.storage import read_model, write_model
from tests.recsys.planted import (
    CHOSEN,
    GROUPS,
    ITEMS,
    cars,
    catalogue_of,
    category,
    history_of,
    log_of,
    market_log,
    market_model,
    scores_of,
)


def random_blocks():
    random = np.random.default_rng(0)
    return [(random.random((200, 30)) < share).astype(np.float32) for share in (0.3, 0.015)]


def test_ridge_is_the_closed_form_with_and_without_each_example(monkeypatch):
    monkeypatch.setattr(ridge, "_ROUNDS", 0)
    rows, random = np.hstack(random_blocks()), np.random.default_rng(1)
    targets, noise = random.normal(size=(200, 2)).astype(np.float32), 1 + random.random(200)
    fitted = ridge.Examples([csr_array(rows)]).fit(targets, noise)
    centres = rows.mean(axis=0) * (rows.mean(axis=0) > 0.03)
    centred, means = rows - centres, targets.mean(axis=0)
    kernel = centred @ centred.T / rows.var(axis=0).sum() + 1

    def predict(kept):
        system = (kernel + np.diag(0.7 * noise))[np.ix_(kept, kept)]
        return means + kernel[:, kept] @ np.linalg.solve(system, targets[kept] - means)

    found = rows @ fitted.weights + fitted.intercepts
    np.testing.assert_allclose(found, predict(np.arange(200)), atol=1e-3)
    np.testing.assert_allclose(fitted.left_out[0], predict(np.arange(1, 200))[0], atol=1e-3)


@pytest.mark.parametrize("useful", [0, 1])
def test_ridge_mutes_the_block_that_explains_nothing(useful):
    blocks, random = random_blocks(), np.random.default_rng(1)
    signal = blocks[useful] @ random.normal(size=(30, 8))
    targets = (signal / signal.std() + random.normal(0, 0.5, signal.shape)).astype(np.float32)
    fitted = ridge.Examples([*map(csr_array, blocks)]).fit(targets, np.ones(200))
    effects = [
        (block @ part).std()
        for block, part in zip(blocks, np.split(fitted.weights, 2), strict=True)
    ]
    assert effects[useful] > 10 * effects[1 - useful]


def test_predictions_find_what_overlap_cannot():
    """Those who choose a printer choose ink too, and more people choose the best brand."""
    kinds, best = np.arange(96) % 4, np.arange(96) // 4 % 2 == 0
    kind = category("kind", kinds, ["printer", "ink", "tent", "stove"])
    titles = [f"{'Acme' if top else 'Zed'} no{at}" for at, top in enumerate(best)]
    catalogue = catalogue_of(96, categories=(kind,), titles=titles)
    chances = (
        np.where(best, 0.5, 0.15)
        * (np.arange(96) < 88)
        * (kinds // 2 == np.arange(200)[:, None] % 2)
    )
    log = log_of(np.argwhere(np.random.default_rng(0).random(chances.shape) < chances), 96)
    descriptions = describe(catalogue, choose_relations(catalogue))
    with threadpool_limits(1, "blas"):
        predicted = fit_predicted(catalogue, descriptions, log, 0)
    appeal = predicted.read(np.arange(0, 40, 4)).columns(np.arange(88, 96))[:, 0]
    best_ink, other_ink, camping = appeal[1], appeal[5], appeal[[2, 3, 6, 7]]
    assert best_ink > other_ink > camping.max()


def test_appended_items_reach_the_top_ten_of_those_they_suit(tmp_path):
    """They have the attributes of the four best-sellers."""
    write_model(market_model("default"), tmp_path)
    rows, log = [*range(ITEMS), *range(GROUPS)], market_log()
    (fuel,), (price,) = cars().categories, cars().numbers
    categories = (replace(fuel, members=fuel.members[rows]),)
    numbers = (replace(price, values=price.values[rows]),)
    model = read_model(tmp_path, catalogue_of(len(rows), categories=categories, numbers=numbers))
    for user in range(20):
        history = log.history(user)
        items = model.candidates(history, [~np.isin(np.arange(len(rows)), history.items)], 10)
        top = items[np.argsort(-scores_of(model, history, items))[:10]]
        assert list(top[top >= ITEMS]) == [ITEMS + user % GROUPS]


def test_a_forgotten_item_has_the_features_of_a_new_one():
    features, history = market_model("default").feature_set, history_of([0, 4])
    forgotten = features.forgetting(np.arange(ITEMS) == 8).table(history, np.array([8, CHOSEN]))
    learnt = [not f.name.startswith(("predicted", "fuel", "price")) for f in features.features]
    np.testing.assert_array_equal(*forgotten[:, learnt])


def test_pairing_gives_equal_odds_equal_scores():
    random = np.random.default_rng(0)
    new, values = random.random(40_000) < 0.5, random.normal(size=40_000)
    hits = random.random(40_000) < expit(np.where(new, values - 2, 2 * values - 1))
    first = Additive(np.array([1.0, 0]), np.array([0.5, 0]))
    second = replace(first, weights=np.array([3.0, 0]))
    paired = pair(first, second, 1, [Query(np.column_stack([values, new]), hits, False)])
    paired = replace(paired, welcome=0)
    even = np.array([[0.5, 0], [2 - np.log(OPTIMISM), 1]])
    assert paired.score(even) == pytest.approx([0.5, 0.5], abs=0.05)
    parts = paired.parts(even)
    assert parts.sum(axis=1) == pytest.approx(paired.score(even))
    assert parts[0, -1] == parts[1, -1]


def test_the_welcome_lifts_one_new_item_into_each_top_ten():
    table = np.array([*((score, 0) for score in range(20)), (0, 1), (10, 1)], float)
    queries = [Query(table, (table[:, 0] >= 5) & (table[:, 1] == 0), False)] * 50
    ranker = Additive(np.array([1.0, 0]), np.zeros(2))
    paired = pair(ranker, ranker, 1, queries)
    assert paired.score(table)[-1] == pytest.approx(10)
    assert paired.parts(table).sum(axis=1) == pytest.approx(paired.score(table))


@pytest.mark.parametrize(("once", "newness"), [(0, 1), (5, 0.75), (40, 0.01)])
def test_unchosen_items_count_as_new_unless_a_long_tail_explains_them(once, newness):
    popularity = np.array([9, 2] + [1] * once + [0] * 20)
    items = np.array([0, len(popularity) - 1, len(popularity)])
    assert list(fit_novelty(popularity).read(items).columns(items)[:, 0]) == [0, newness, 1]


def test_odds_without_any_hit_are_low_and_still_rise():
    slope, intercept = log_odds(np.linspace(-1, 1, 100), np.zeros(100, bool))
    assert slope > 0
    assert -10 < intercept < -4
