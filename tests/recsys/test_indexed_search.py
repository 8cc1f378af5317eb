"""A catalogue too large to scan. The threshold is lowered, so that a small one passes for it."""

import json
import shutil

import numpy as np
import polars as pl
import pytest
from threadpoolctl import threadpool_info

from kgrec import Project
from kgrec.demo.market import simulate_market
from kgrec.kg.folder import ProjectFolder
from kgrec.recsys import retrieval, vector_index
from kgrec.recsys.features import family, products
from kgrec.recsys.settings import TrainSettings
from kgrec.recsys.vector_index import VectorIndex
from kgrec.recsys.workers import threads
from tests.recsys.planted import catalogue_of, category, fit, history_of, log_of
from tests.support import ids, snapshot_of


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(family, "SCANNED_ITEMS", 300)
        patch.setattr(retrieval, "FEW_ALLOWED", 50)
        patch.setattr(vector_index, "_COMPARED", 400)
        patch.setattr(products, "_READ_DIRECTLY", 100)
        project = Project(tmp_path_factory.mktemp("large") / "project", progress=False)
        tables = project.tables = simulate_market(2, users=60, vehicles=1200, interactions=2400)
        project.build_kg(
            items=tables.vehicles, interactions=tables.interactions, wishes=tables.wishes
        )
        project.train()
        yield project


@pytest.mark.parametrize("require", [[], ["price<=15000"], ["body=SUV", "transmission=automatic"]])
def test_lists_are_nearly_those_of_a_scan_and_keep_to_requirements(large, require, monkeypatch):
    lists = list(large.recommend_all(require=require))
    for result in lists:
        assert len(result) == 10
        matches = [match for item in result for match in item.explanation.attributes]
        assert all(match.status == "met" for match in matches if match.preference.required)
    monkeypatch.setattr(retrieval, "FEW_ALLOWED", 10**9)
    scanned = large.recommend_all(require=require, explain=False)
    shared = [len({*ids(a)} & {*ids(b)}) for a, b in zip(lists, scanned, strict=True)]
    assert np.mean(shared) >= 9


def test_a_score_does_not_depend_on_the_search_or_on_the_stored_indexes(large):
    result = large.recommend("u2")
    assert [large.explain(item.item_id, "u2")[0].score for item in result] == [
        item.score for item in result
    ]
    (stored,) = (large.path / "indexes").iterdir()
    stored.rename(large.path / "set aside")
    assert Project(large.path, progress=False).recommend("u2").to_dict() == result.to_dict()


def copy_of(project, tmp_path):
    """With only the indexes that are in use."""
    skipped = shutil.ignore_patterns("indexes")
    copy = Project(shutil.copytree(project.path, tmp_path / "copy", ignore=skipped), progress=False)
    expected = copy.recommend("u2", explain=False).to_dict()
    (stored,) = (copy.path / "indexes").iterdir()
    return Project(copy.path, progress=False), stored, expected


def test_an_update_to_the_log_alone_keeps_the_indexes(large, tmp_path):
    project, stored, _ = copy_of(large, tmp_path)
    chosen = project.recommend("u2", explain=False)[0].item_id
    project.update(interactions=pl.DataFrame({"user_id": ["u2"], "item_id": [chosen]}))
    assert chosen not in ids(project.recommend("u2", explain=False))
    assert [*stored.parent.iterdir()] == [stored]
    project.update(items=large.tables.vehicles.reverse().with_columns(pl.col("body").shuffle(0)))
    assert len([*stored.parent.iterdir()]) == 2


def test_an_update_indexes_new_items_and_drops_sold_ones(large):
    sold = large.recommend("u2", explain=False)[0].item_id
    is_sold = pl.col("item_id") == int(sold)
    relisted = large.tables.vehicles.with_columns(
        pl.when(is_sold).then(9999).otherwise("item_id").alias("item_id")
    )
    large.update(items=relisted)
    indexes = set((large.path / "indexes").iterdir())
    listed = ids(large.recommend("u2", n=300, explain=False))
    assert "9999" in listed
    assert sold not in listed
    assert set((large.path / "indexes").iterdir()) == indexes


def test_the_search_widens_until_it_finds_allowed_rows_far_from_the_query(monkeypatch):
    monkeypatch.setattr(vector_index, "_COMPARED", 50)
    vectors = np.random.default_rng(0).normal(size=(3000, 8)).astype(np.float32)
    index, query = VectorIndex.of(vectors), np.eye(8, dtype=np.float32)[0]
    opposite = vectors[:, 0] < -1.5
    found = index.nearest(query, opposite, opposite.sum(), 20)
    assert len(set(found)) == 20
    assert opposite[found].all()
    assert sorted(index.nearest(query, np.arange(3000) < 3, 3, 20)) == [0, 1, 2]


def test_an_unchosen_item_is_found_by_a_rare_value_that_it_shares(monkeypatch):
    monkeypatch.setattr(family, "SCANNED_ITEMS", 300)
    monkeypatch.setattr(retrieval, "FEW_ALLOWED", 50)
    count = 4000
    authors = category("author", np.arange(count) % 2000, [str(n) for n in range(2000)])
    log = log_of([(user, item) for user in range(20) for item in range(user, user + 5)], count)
    model = fit("default", catalogue_of(count, categories=(authors,)), log)
    for liked in range(1500, 1510):
        others = np.arange(count) != liked
        assert liked + 2000 in model.candidates(history_of([liked]), [others], 10)


def test_a_snapshot_without_a_digest_of_its_catalogue_opens(large, tmp_path):
    project, _, expected = copy_of(large, tmp_path)
    for file in project.path.glob("snapshots/*/catalogue.json"):
        manifest = json.loads(file.read_text())
        del manifest["catalogue"]
        file.write_text(json.dumps(manifest))
    assert project.recommend("u2", explain=False).to_dict() == expected


@pytest.mark.parametrize("in_a_batch", [False, True])
def test_damaged_indexes_are_made_again_by_a_writer_alone(large, tmp_path, in_a_batch):
    project, stored, expected = copy_of(large, tmp_path)
    file = max(stored.glob("*.npy"))
    whole = file.read_bytes()
    file.write_bytes(whole[:-8])
    assert project.pinned().recommend("u2", explain=False).to_dict() == expected
    assert file.read_bytes() != whole
    if in_a_batch:
        project.write_lists(tmp_path / "lists.json", users="u2", explain=False)
        assert json.loads((tmp_path / "lists.json").read_text()) == expected
    else:
        assert project.recommend("u2", explain=False).to_dict() == expected
    assert file.read_bytes() == whole


def test_a_replaced_model_does_not_use_the_indexes_of_the_old_one(large, tmp_path):
    """As when other versions of the libraries train it again from the same data."""
    project, stored, expected = copy_of(large, tmp_path)
    (model,) = project.path.glob("models/default-*")
    for file in model.glob("*.demand.weights.npy"):
        np.save(file, -np.load(file))
    manifest = json.loads((model / "model.json").read_text())
    manifest["model"]["fields"]["spread"] *= 1.001
    (model / "model.json").write_text(json.dumps(manifest))
    replaced = project.recommend("u2", explain=False).to_dict()
    shutil.rmtree(stored)
    afresh = Project(project.path, progress=False).recommend("u2", explain=False).to_dict()
    assert replaced == afresh != expected


def test_a_read_only_project_answers_without_stored_indexes(large, tmp_path, monkeypatch):
    project, stored, expected = copy_of(large, tmp_path)
    shutil.rmtree(stored)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(ProjectFolder, "publish", refuse)
    assert project.recommend("u2", explain=False).to_dict() == expected
    project.write_lists(tmp_path / "lists.json", users="u2", explain=False)
    assert json.loads((tmp_path / "lists.json").read_text()) == expected
    assert not stored.exists()


@pytest.mark.parametrize("n", [700, 5000])
def test_a_long_list_is_as_long_as_the_stock_allows(large, n):
    listed = ids(large.recommend(liked=["7"], n=n, explain=False))
    stock = snapshot_of(large).catalogue.on_offer.sum()
    assert len(set(listed)) == len(listed) == min(n, stock - 1)


def test_training_threads_limit_the_blas_of_faiss_too():
    VectorIndex.of(np.eye(4, dtype=np.float32))
    with threads(TrainSettings()) as workers:
        libraries = workers.result(workers.start(threadpool_info))
    assert {each["num_threads"] for each in libraries if each["user_api"] == "blas"} == {1}
