"""From reviews to explained lists. Torch stays in the worker, so LightGBM may be loaded here."""

import csv
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec

import polars as pl
import pytest

from kgrec import KgrecError, Project
from kgrec.demo.market import simulate_market
from kgrec.demo.reviews import simulate_reviews
from kgrec.progress import Progress
from kgrec.templates.formats import formatted
from tests.support import run_cli, snapshot_of

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="needs the eper extra")

MARKET = simulate_market(seed=2, users=30, vehicles=60, interactions=900)
REVIEWS = simulate_reviews(MARKET, count=400).filter(
    pl.col("user_id") != "u3", pl.col("item_id") != 7
)
EPER = {"explainer": "eper", "model": "most-popular"}
EPOCHS = 8


class InterruptedAtEpochTwo(Progress):
    @contextmanager
    def stage(self, description, total=None):
        def advance(steps):
            if description.startswith("Epoch 2"):
                raise KeyboardInterrupt

        yield advance


def build_market(project, reviews=REVIEWS):
    project.build_kg(items=MARKET.vehicles, interactions=MARKET.interactions, reviews=reviews)
    return project


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = build_market(Project(tmp_path_factory.mktemp("eper") / "project", progress=False))
    interrupted = Project(project.path)
    interrupted._progress = InterruptedAtEpochTwo()
    with pytest.raises(KeyboardInterrupt):
        interrupted.train_eper(epochs=EPOCHS)
    project.built = project.train_eper(epochs=EPOCHS)
    return project


@pytest.fixture
def copy(project, tmp_path):
    return Project(shutil.copytree(project.path, tmp_path / "copy"), progress=False)


def test_training_resumes_and_is_not_done_twice(project):
    assert (project.built.resumed_from, len(project.built.losses)) == (1, EPOCHS)
    again = project.train_eper(epochs=EPOCHS)
    assert (again.resumed_from, again.losses) == (EPOCHS, project.built.losses)
    assert not list(project.path.glob("checkpoints/*.safetensors"))


def test_generated_text_is_labelled_grounded_and_hides_no_trade_off(project):
    mentioned = set(snapshot_of(project).reviews.mentions.rows())
    written = trade_offs = 0
    for user in ("u1", "u2", "u4", "u5"):
        result = project.recommend(user, wish="seats>=7", tone="humorous", **EPER)
        plain = project.recommend(user, wish="seats>=7", tone="humorous", model="most-popular")
        count = sum(item.explanation.fallback is None for item in result)
        assert result.notes[-1].startswith(f"EPER wrote {count} of {len(result)} explanations.")
        for item, template in zip(result, plain, strict=True):
            why, usual = item.explanation, template.explanation
            assert (item.item_id, item.score) == (template.item_id, template.score)
            if why.fallback:
                assert why.text == usual.text
                continue
            first, *rest = why.to_dict()["reasons"]
            assert why.text.startswith("Generated from simulated reviews, not a quotation: ")
            assert (item.item_id, first["evidence"][0]["feature"]) in mentioned
            downsides = [r.kind for r in usual.reasons if r.is_downside]
            assert [reason["kind"] for reason in rest] == downsides
            written += 1
            trade_offs += "trade-off" in downsides
    assert written > 15
    assert trade_offs > 5


def test_the_graphs_reason_chooses_the_feature(project):
    priced = snapshot_of(project).reviews.mentions.filter(feature="price")["item"]
    result = project.explain(priced, "u1", wish="price<=900000", **EPER)
    generated = [i.explanation.reasons[0] for i in result if not i.explanation.fallback]
    assert {(g.feature, g.feature_from) for g in generated} == {("price", "graph")}


def test_a_sentence_that_the_graph_belies_gives_way(project):
    dear = MARKET.vehicles.filter(pl.col("price_eur") > pl.col("price_eur").quantile(0.6))
    priced = snapshot_of(project).reviews.mentions.filter(feature="price")["item"]
    items = sorted(set(priced) & set(dear["item_id"].cast(str)))
    found = [
        item.explanation
        for user in ("u1", "u2", "u4", "u5")
        for item in project.explain(items, user, wish="price<=900000", **EPER)
    ]
    assert "graph" in {why.fallback for why in found}
    assert not any("price is great" in why.text for why in found)


def test_the_table_format_shows_the_sentences_that_its_note_counts(project):
    result = project.recommend("u1", **EPER)
    written = sum(not item.explanation.fallback for item in result)
    assert formatted(result, "table").count("Generated from simulated reviews") == written > 0


def test_a_sentence_of_one_real_reviewers_gives_way(build):
    reviews = "user_id,item_id,feature,sentence,split\n" + "u1,a,neck,my neck hurts,train\n" * 640
    project = build(reviews=reviews + "u2,a,neck,my neck hurts,valid\nu2,b,case,ok,train\n")
    project.train_eper(epochs=2)
    assert project.explain("a", "u2", **EPER)[0].explanation.fallback == "copied"


def test_a_damaged_model_names_the_remedy(copy):
    for file in copy.path.glob("eper/*/*.json"):
        file.write_text("x")
    for call in (lambda: copy.train_eper(epochs=EPOCHS), copy.evaluate_eper):
        with pytest.raises(KgrecError, match=r"is damaged\. Delete it"):
            call()


def test_one_pair_gets_one_text(project):
    written = [item for item in project.recommend("u1", **EPER) if not item.explanation.fallback]
    alone = [project.explain(item.item_id, "u1", **EPER)[0] for item in written]
    assert len(written) > 1
    assert [i.explanation.sentences[0] for i in alone] == [
        i.explanation.sentences[0] for i in written
    ]


@pytest.mark.parametrize(
    ("user", "item", "cause"),
    [("u3", 1, "unseen-user"), (None, 1, "unseen-user"), ("u1", 7, "unseen-item")],
)
def test_strangers_get_the_template(project, user, item, cause):
    result = project.explain(item, user, wish="seats>=2", **EPER)
    assert result.to_dict()["items"][0]["explanation"]["fallback"] == cause
    assert "It gave way to the template for 1 where the model has no review" in result.notes[-1]


def test_evaluate_gives_both_settings_and_each_rows_texts(project, tmp_path):
    arguments = "--project", project.path, "--format", "json", "--out", "texts.csv"
    found = json.loads(run_cli("eper", "evaluate", *arguments, cwd=tmp_path).stdout)
    rows = list(csv.DictReader((tmp_path / "texts.csv").read_text().splitlines()))
    test = snapshot_of(project).reviews.sentences.filter(split="test")
    assert [(row["user_id"], row["item_id"]) for row in rows] == test.select("user", "item").rows()
    for setting in ("with_feature", "without_feature"):
        named = [f in row[setting].split() for f, row in zip(test["feature"], rows, strict=True)]
        assert found[setting]["FMR"] == pytest.approx(sum(named) / len(named))
    assert found["with_feature"]["FMR"] > found["without_feature"]["FMR"]
    assert found["simulated"]


def test_an_update_keeps_the_model_and_other_reviews_make_it_stale(copy):
    copy.update(items=MARKET.vehicles[5:])
    assert copy.train_eper(epochs=EPOCHS).resumed_from == EPOCHS
    build_market(copy, REVIEWS[5:])
    with pytest.raises(KgrecError, match="trained on other reviews"):
        copy.recommend("u1", **EPER)


def test_a_run_starts_afresh_if_a_title_was_edited_since_it_was_interrupted(build):
    reviews = "user_id,item_id,feature,sentence,split\nu1,a,neck,good neck,train\n"
    reviews += "u1,b,neck,good neck,valid\n"
    project = build(items="id,name\na,Mic\nb,Amp\n", reviews=reviews)
    interrupted = Project(project.path)
    interrupted._progress = InterruptedAtEpochTwo()
    with pytest.raises(KeyboardInterrupt):
        interrupted.train_eper(epochs=2)
    project.update(items=pl.DataFrame({"id": ["a", "b"], "name": ["Good good Mic mic", "Amp"]}))
    assert project.train_eper(epochs=2).resumed_from == 0
    assert not list(project.path.glob("checkpoints/*.safetensors"))


def test_mistakes_name_their_remedy(project, cars):
    for call, message in (
        (lambda: cars.recommend(wish="seats>=5", explainer="eper"), "Run `kgrec eper train`"),
        (cars.train_eper, "build-kg --reviews"),
        (lambda: project.train_eper("papers"), "Did you mean 'paper'"),
        (lambda: project.train_eper(without="masks"), "Did you mean 'mask'"),
        (lambda: project.train_eper(epochs=0), "1 or more"),
        (lambda: project.recommend("u1", explainer="gpt"), "template or eper"),
    ):
        with pytest.raises(KgrecError, match=message):
            call()


def test_without_the_extra_only_eper_is_refused_and_it_says_what_to_install(project):
    code = """
import sys
sys.modules["torch"] = sys.modules["safetensors"] = None
import kgrec.cli
print(len(kgrec.Project(sys.argv[-1]).recommend("u1", model="most-popular")))
kgrec.cli.main()
"""
    command = [sys.executable, "-c", code, "eper", "train", "--project", project.path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (2, "10\n")
    assert "`pip install torch safetensors`" in done.stderr
