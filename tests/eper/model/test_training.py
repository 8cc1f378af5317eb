import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from kgrec.errors import KgrecError
from kgrec.explain.eper.corpus import in_split
from kgrec.explain.eper.model import Model
from kgrec.explain.eper.runtime import Runtime
from kgrec.explain.eper.scoring import score
from kgrec.explain.eper.training import Trainer
from tests.eper.made_up import planted_reviews, small

REVIEWS = planted_reviews()
TEST = in_split(REVIEWS, "test")
CPU = Runtime(torch.device("cpu"))


def trained(settings, reviews=REVIEWS, runtime=CPU):
    trainer = Trainer(reviews, settings, runtime)
    while not trainer.is_finished:
        trainer.run_epoch()
    return trainer


@pytest.fixture(scope="module")
def model():
    """On the best device there is, so that a machine with a GPU tests its graphs."""
    settings = small(epochs=16, rate=0.01, dropout=0.0, id_dropout=0.0)
    return trained(settings, runtime=Runtime.on("auto")).best_model()


@pytest.mark.parametrize("gives_feature", [True, False])
def test_it_learns_what_was_planted(model, gives_feature):
    metrics, texts = score(model, TEST, gives_feature)
    assert texts == [review.sentence for review in TEST]
    assert metrics["FMR"] == 1
    assert metrics["RMSE"] < 0.3


def test_only_the_first_setting_reads_the_true_feature_and_neither_the_rating_or_text(model):
    others = [r._replace(feature="price", rating=6 - r.rating, sentence="unread") for r in TEST]
    assert score(model, others, False).texts == score(model, TEST, False).texts
    assert all("price" in text for text in score(model, others, True).texts)


def test_dropping_finished_rows_changes_no_text(model):
    plain = Model(model.network, model.lexicon, replace(model.runtime, tuned=False), model.blend)
    tuned = Model(model.network, model.lexicon, model.runtime, model.blend)
    texts = score(plain, TEST, True).texts
    assert len({len(text.split()) for text in texts}) > 1
    assert score(tuned, TEST, True).texts == texts


def test_a_stored_model_answers_alike(model, tmp_path):
    model.save(tmp_path)
    assert sorted(file.suffix for file in tmp_path.iterdir()) == [".json", ".safetensors"]
    assert score(Model.load(tmp_path, model.runtime), TEST, False) == score(model, TEST, False)


def test_the_blend_prefers_counts_to_heads_that_know_nothing():
    untaught = Trainer(REVIEWS, small(), CPU).best_model()
    rows = untaught.lexicon.encode(TEST)
    heads = untaught.predict(rows)
    assert [untaught.lexicon.features[n] for n in heads.features.argmax(1)] == [
        review.feature for review in TEST
    ]
    assert np.abs(heads.ratings - rows.ratings).max() < 0.5


def test_test_rows_take_no_part():
    altered = [
        r._replace(feature="leak", sentence="a leak", rating=9) if r in TEST else r for r in REVIEWS
    ]
    first, second = (trained(small(epochs=1), reviews) for reviews in (REVIEWS, altered))
    assert (first.lexicon, first.history) == (second.lexicon, second.history)


@pytest.mark.parametrize("preset", ["default", "peter+"])
def test_a_resumed_run_is_the_same_run(preset, tmp_path):
    whole = Trainer(REVIEWS, small(preset), CPU)
    whole.run_epoch()
    whole.save_checkpoint(tmp_path / "checkpoint")
    whole.run_epoch()
    resumed = Trainer(REVIEWS, small(preset), CPU)
    resumed.resume(tmp_path / "checkpoint")
    resumed.run_epoch()
    assert resumed.history == whole.history
    assert whole.history[1] < whole.history[0]


def test_it_stops_early_and_keeps_the_best_epoch():
    # The validation rows have the same words in another order, so learning makes them less likely.
    reviews = [
        r._replace(sentence=" ".join(r.sentence.split()[::-1])) if r.split == "valid" else r
        for r in REVIEWS
    ]
    trainer = trained(small("paper", epochs=50, patience=2, rating_weight=0.0), reviews)
    assert len(trainer.history) < 10
    assert trainer.setbacks == 2
    best = trainer.history.index(min(trainer.history)) + 1
    shorter = trained(small("paper", epochs=best, rating_weight=0.0), reviews)
    kept, expected = trainer.best_model().network, shorter.network
    torch.testing.assert_close(kept.state_dict(), expected.state_dict())


def test_the_tuned_path_learns_as_the_plain_one_does():
    settings = small(dropout=0.0, id_dropout=0.0)
    tuned, plain = (trained(settings, runtime=Runtime.on("auto", each)) for each in (True, False))
    assert tuned.history == pytest.approx(plain.history, rel=0.03)


def test_asking_for_a_missing_gpu_names_the_remedy(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(KgrecError, match="--device cpu"):
        Runtime.on("cuda")


def test_a_torch_without_its_private_test_for_bfloat16_runs_in_fp32(monkeypatch):
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported", raising=False)
    assert not Runtime.on("cpu").bfloat16


def test_the_benchmark_and_the_worker_need_only_torch_numpy_and_safetensors(request):
    code = """
import sys, numpy, safetensors.torch, torch
before = set(sys.modules)
import benchmarks.eper, kgrec.explain.eper.worker
print(*sorted({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names))
"""
    found = subprocess.check_output([sys.executable, "-c", code], cwd=request.config.rootpath)
    assert set(found.split()) - {b"numpy", b"torch"} == {b"benchmarks", b"kgrec"}
