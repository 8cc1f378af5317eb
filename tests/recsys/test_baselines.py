"""The baselines against answers that are known independently."""

import subprocess
import sys

import numpy as np
import pytest
from implicit.cpu.als import AlternatingLeastSquares
from pydantic import ValidationError
from scipy.optimize import approx_fprime, minimize
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from kgrec.kg.interactions import History
from kgrec.recsys.baselines.translation import graph_triples, project
from kgrec.recsys.baselines.translation_kernel import descend, distance
from kgrec.recsys.settings import TrainSettings
from kgrec.recsys.storage import read_model, write_model
from tests.recsys.planted import (
    CHOSEN,
    GROUPS,
    ITEMS,
    cars,
    catalogue_of,
    category,
    fit,
    history_of,
    log_of,
    market_log,
    market_model,
    scores_of,
)

EVERYTHING = np.arange(ITEMS)
TRANSLATIONS = "transe", "transh", "transr"
COLLABORATIVE = "wrmf", "bpr-mf", "item-knn"


def test_wrmf_folds_in_as_implicit_does():
    settings = TrainSettings(baselines={"wrmf": {"factors": 8, "confidence": 7, "penalty": 3}})
    model, log = fit("wrmf", cars(), market_log(), settings), market_log()
    with threadpool_limits(1, "blas"):
        peer = AlternatingLeastSquares(8, 3, 7, iterations=10, num_threads=1, random_state=0)
        peer.fit(csr_matrix(log.positive_matrix), show_progress=False)
    user = peer.recalculate_user(0, csr_matrix(np.isin(EVERYTHING, [0, 4, 9]), dtype=np.float32))
    scores = scores_of(model, history_of([0, 4, 9]), EVERYTHING)
    np.testing.assert_allclose(scores, peer.item_factors @ user, atol=1e-4)


@pytest.mark.parametrize(("damping", "neighbours"), [(0.5, 200), (0.2, 200), (0.3, 3)])
def test_item_knn_sums_each_items_strongest_similarities(damping, neighbours):
    settings = TrainSettings(baselines={"item_knn": {"damping": damping, "neighbours": neighbours}})
    model = fit("item-knn", cars(), market_log(), settings)
    matrix = market_log().positive_matrix.toarray()
    users = np.maximum(matrix.sum(axis=0), 1)
    similarities = matrix.T @ matrix / np.outer(users ** (1 - damping), users**damping)
    weakest = np.sort(similarities, axis=1)[:, -min(neighbours + 1, ITEMS), None]
    expected = np.where(similarities >= weakest, similarities, 0)[[0, 4]].sum(axis=0)
    np.testing.assert_allclose(scores_of(model, history_of([0, 4]), EVERYTHING), expected, 1e-5)


def test_item_knn_where_the_first_item_is_not_among_its_own_neighbours():
    log = log_of([(0, 0), (0, 1), (0, 2), (1, 0), (2, 0)], 4)
    settings = TrainSettings(baselines={"item_knn": {"damping": 1, "neighbours": 1}})
    model = fit("item-knn", catalogue_of(4), log, settings)
    np.testing.assert_allclose(scores_of(model, history_of([0]), [1, 2, 3]), [1, 1, 0], 1e-6)


@pytest.mark.parametrize("liked", [[0], [0, 4, 8], [0, 1, 2, 7]])
def test_bpr_folds_in_to_the_minimum_of_its_loss(liked):
    bpr = market_model("bpr-mf").model
    rivals = [rival for rival in bpr.rivals if rival not in liked]

    def loss(user):
        scores = bpr.vectors @ user + bpr.biases
        leads = scores[liked, None] - scores[rivals]
        return np.logaddexp(0, -leads).mean() + bpr.penalty * (user @ user) / 2

    best = minimize(loss, np.zeros(bpr.vectors.shape[1])).x
    np.testing.assert_allclose(bpr.fold_in(np.array(liked)), best, atol=2e-3)


def test_biased_mf_recovers_a_new_users_hidden_ratings():
    random = np.random.default_rng(0)
    tastes = random.normal(size=(61, 2)) @ random.normal(size=(2, 40))
    truth = 50 + 5 * (tastes + random.normal(size=(61, 1)) + random.normal(size=40))
    rows = [(*pair, truth[*pair]) for pair in np.argwhere(random.random((60, 40)) < 0.6)]
    own = {"factors": 2, "penalty": 0.01, "epochs": 30}
    settings = TrainSettings(baselines={"biased_mf": own})
    model = fit("biased-mf", catalogue_of(40), log_of(rows, 40), settings)
    history = History(np.arange(20), truth[60, :20], np.full(20, np.nan), truth[60, :20] > 50)
    np.testing.assert_allclose(scores_of(model, history, range(20, 40)), truth[60, 20:], atol=0.1)


def test_biased_mf_takes_an_unrated_liking_for_the_top_rating():
    model = fit("biased-mf", catalogue_of(3), log_of([(0, 0, 5), (0, 1, 2), (1, 1, 4), (1, 2)], 3))
    unrated = History(np.array([1, 0]), *np.full((2, 2), np.nan), np.array([True, False]))
    assert np.array_equal(*(scores_of(model, each, [0, 2]) for each in (unrated, history_of([1]))))


@pytest.mark.parametrize("rating", [np.nan, 5])
def test_biased_mf_without_ratings_that_differ_says_so_and_ranks_by_popularity(rating, tmp_path):
    log = log_of([(0, 0, rating), (0, 2, rating), (1, 1, rating), (1, 2, rating)], 4)
    write_model(fit("biased-mf", catalogue_of(4), log), tmp_path)
    model = read_model(tmp_path, catalogue_of(4))
    assert model.name == "biased-mf"
    assert "scores are popularity" in model.notes[0]
    assert list(np.argsort(scores_of(model, history_of([0]), [1, 2, 3]))) == [2, 0, 1]


@pytest.mark.parametrize("height", [0, 1, 5], ids=TRANSLATIONS)
def test_a_translation_step_follows_the_gradient_of_the_published_distance(height):
    def published(flat):
        head, tail, shift, *rows = flat.reshape(-1, 5)
        if height == 1:
            head, tail = (each - (rows[0] @ each) * rows[0] for each in (head, tail))
        elif height:
            head, tail = rows @ head, rows @ tail
        return ((head + shift - tail) ** 2).sum()

    before = np.random.default_rng(0).normal(0, 0.5, (3 + height, 5)).astype(np.float32)
    flat, after, work = before.ravel().astype(float), before.copy(), np.empty((3, 5), np.float32)
    head, tail = project(before[:2], before[3:])
    assert ((head + before[2] - tail) ** 2).sum() == pytest.approx(published(flat), 1e-5)
    assert distance(*after[:3], after[3:], work) == pytest.approx(published(flat), 1e-5)
    descend(*after[:3], after[3:], work, 0.1)
    gradient = (before - after).ravel() / 0.1
    np.testing.assert_allclose(gradient, approx_fprime(flat, published), atol=1e-4)


def test_the_graph_has_likings_and_shared_values():
    catalogue = catalogue_of(3, categories=(category("fuel", [0, 1, 0], ["diesel", "petrol"]),))
    triples = graph_triples(catalogue, log_of([(0, 1, 5), (0, 2, 1), (1, 2, 4)], 3))
    assert triples.tolist() == [[3, 0, 1], [4, 0, 2], [5, 1, 0], [5, 1, 2]]


@pytest.mark.parametrize("name", TRANSLATIONS)
def test_a_translation_score_is_minus_the_squared_distance_from_the_history(name):
    points = market_model(name).model.points
    expected = -((points - points[[0, 9]].mean(axis=0)) ** 2).sum(axis=1)
    scores = scores_of(market_model(name), history_of([0, 9]), EVERYTHING)
    np.testing.assert_allclose(scores, expected, atol=1e-5)


@pytest.mark.parametrize("name", TRANSLATIONS)
def test_translations_place_unchosen_items_by_their_attributes(name):
    new = np.arange(CHOSEN, ITEMS)
    for group in range(GROUPS):
        scores = scores_of(market_model(name), history_of([group, group + 8]), new)
        assert scores.reshape(-1, GROUPS).mean(axis=0).argmax() == group


@pytest.mark.parametrize("name", [*TRANSLATIONS, *COLLABORATIVE, "biased-mf"])
def test_no_driver_speaks_for_an_item_that_nothing_is_known_of(name):
    """Item 3 has no interaction and no attribute, and item 4 came after training."""
    log = log_of([(0, 0, 5), (0, 1, 4), (1, 1, 5), (1, 2, 4), (2, 2, 1)], 4)
    model = fit(name, catalogue_of(4), log)
    (parts,) = model.contributions([history_of([0, 3, 4])], [np.array([1, 3, 4])])
    assert list(parts.values.any(axis=1)) == [True, False, False]


def test_serving_needs_neither_numba_nor_implicit(tmp_path, pytestconfig):
    for name in (*TRANSLATIONS, *COLLABORATIVE):
        write_model(market_model(name), tmp_path / name)
    code = f"""
import pathlib, sys
from kgrec.recsys.storage import read_model
from tests.recsys.planted import *
for folder in pathlib.Path({str(tmp_path)!r}).iterdir():
    own, other = scores_of(read_model(folder, cars()), history_of([0, 4]), [8, 9])
    assert own > other
assert not {{"numba", "implicit"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=pytestconfig.rootpath)


@pytest.mark.parametrize("wrong", [{"wrmf": {"factor": 8}}, {"translation": {"margin": 0}}])
def test_wrong_settings_fail_at_once(wrong):
    with pytest.raises(ValidationError):
        TrainSettings(baselines=wrong)
