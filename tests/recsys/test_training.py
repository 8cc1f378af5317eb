"""Awkward data, repeatability and the errors of training and loading."""

import builtins
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from kgrec.errors import KgrecError
from kgrec.recsys.rankers import Additive, Boosted
from kgrec.recsys.scorer import Signal
from kgrec.recsys.settings import FEATURE_FAMILIES, TrainSettings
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


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run_python(code, root):
    subprocess.run([sys.executable, "-c", code], check=True, cwd=root)


def test_three_users_and_four_items_get_the_additive_scorer():
    log = log_of([(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 3)], 4)
    model = fit("default", catalogue_of(4), log)
    assert "Too few people" in model.notes[0]
    shared, unrelated = scores_of(model, history_of([0, 1]), [2, 3])
    assert shared > unrelated


def test_trees_without_a_split_are_noticed():
    """Everyone ends on one of two items, which are then alike in every feature."""
    rows = [row for user in range(120) for row in ((user, 0, 5, 0), (user, 1 + user % 2, 5, 1))]
    model = fit("default", catalogue_of(3), log_of(rows, 3))
    assert isinstance(model.ranker, Additive)
    assert "no pattern" in model.notes[0]


def test_one_rating_each_ranks_new_items_by_their_attributes():
    model = fit("default", cars(), log_of([(user, user % 20, 5) for user in range(60)], ITEMS))
    assert isinstance(model.ranker, Additive)
    new = np.arange(CHOSEN, ITEMS)
    best = new[np.argsort(-scores_of(model, history_of([2]), new))[:5]]
    assert set(best % GROUPS) == {2}


def test_only_content_features_take_an_attributes_name():
    def drivers(name):
        (parts,) = market_model(name).contributions([history_of([0])], [np.array([4])])
        return {driver.name: driver.signal for driver in parts.drivers}

    assert drivers("default")["fuel"] == drivers("default")["price"] == Signal.CONTENT
    assert Signal.CONTENT not in drivers("entity2rec").values()
    assert drivers("entity2rec-2017")["fuel"] == Signal.CONTENT
    for feature in market_model("default").feature_set.features:
        assert (feature.driver.signal is Signal.CONTENT) == feature.name.startswith(
            ("fuel", "price")
        )


def test_each_family_left_out_takes_features_of_its_own():
    def names(*without):
        log = log_of([(0, 0, 5, 0), (0, 1, 5, 1), (1, 1, 5, 2)], ITEMS)
        return set(
            fit("default", cars(), log, QUICK.model_copy(update={"without": without})).importance()
        )

    everything = names()
    taken = [everything - names(family) for family in FEATURE_FAMILIES]
    assert all(taken)
    assert sorted(name for each in taken for name in each) == sorted(
        everything - {"no interactions"}
    )


def test_ratings_of_any_size_train_and_low_ones_teach_nothing(tmp_path):
    log = market_log()
    ratings = np.resize([0, 4.5, 100], len(log))
    mixed = replace(log, ratings=ratings, positive=ratings > 0)
    model = fit("default", cars(), mixed)
    assert isinstance(model.ranker.known, Boosted)
    write_model(model, tmp_path / "mixed")
    write_model(fit("default", cars(), mixed.select(mixed.positive)), tmp_path / "positive")
    assert files_in(tmp_path / "mixed") == files_in(tmp_path / "positive")


def test_a_user_with_over_ten_thousand_candidates_trains():
    settings = QUICK.model_copy(update={"candidates": 5000, "trees": 2})
    log = replace(market_log(), item_count=10_100)
    assert isinstance(fit("default", catalogue_of(10_100), log, settings).ranker, Boosted)


def test_another_process_with_one_thread_trains_the_same_model(tmp_path, pytestconfig):
    run_python(
        "from pathlib import Path; from tests.recsys.planted import *\n"
        "from kgrec.recsys.storage import write_model\n"
        "model = fit('default', cars(), market_log(), QUICK.model_copy(update={'threads': 1}))\n"
        f"write_model(model, Path({str(tmp_path / 'there')!r}))",
        pytestconfig.rootpath,
    )
    write_model(market_model("default"), tmp_path / "here")
    assert files_in(tmp_path / "here") == files_in(tmp_path / "there")


@pytest.mark.parametrize("change", [{"seed": 1}, {"p": 0.25}, {"q": 4}])
def test_changed_settings_change_the_embedding(change):
    def table(model):
        return model.feature_set.table(history_of([0, 4]), np.array([8]))

    other = fit("entity2rec", cars(), market_log(), QUICK.model_copy(update=change))
    assert not np.array_equal(table(other), table(market_model("entity2rec")), equal_nan=True)


def test_serving_needs_no_training_library(tmp_path, pytestconfig):
    write_model(market_model("default"), tmp_path)
    run_python(
        "import sys; from pathlib import Path; from tests.recsys.planted import *\n"
        "from kgrec.recsys.storage import read_model\n"
        f"model = read_model(Path({str(tmp_path)!r}), cars())\n"
        "model.contributions([history_of([0])], [np.arange(9)])\n"
        "assert not {'numba', 'implicit', 'gensim'} & set(sys.modules)",
        pytestconfig.rootpath,
    )


def test_missing_libgomp_says_what_to_install(monkeypatch):
    real = builtins.__import__

    def without_libgomp(name, *rest, **named):
        if name == "lightgbm":
            raise OSError("libgomp.so.1: cannot open shared object file")
        return real(name, *rest, **named)

    monkeypatch.setattr(builtins, "__import__", without_libgomp)
    with pytest.raises(KgrecError, match="apt install libgomp1"):
        fit("default", cars(), market_log())


def test_unusable_models_are_refused_with_a_remedy(tmp_path):
    write_model(market_model("most-popular"), tmp_path)
    with pytest.raises(KgrecError, match="knows 160 items"):
        read_model(tmp_path, cars(10))
    next(tmp_path.glob("*.npy")).write_bytes(b"")
    with pytest.raises(KgrecError, match=r"can't be read.*kgrec train"):
        read_model(tmp_path, cars())
    (tmp_path / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(KgrecError, match="has format 99"):
        read_model(tmp_path, cars())


def test_a_mistyped_model_gets_a_suggestion():
    with pytest.raises(KgrecError, match="Did you mean 'entity2rec'"):
        fit("entity2vec", cars(), market_log())


@pytest.mark.parametrize(
    "wrong", [{"dimension": 8}, {"p": 0}, {"candidates": 10_001}, {"without": ["asl"]}]
)
def test_wrong_settings_fail_at_once(wrong):
    with pytest.raises(ValidationError):
        TrainSettings(**wrong)
