"""A catalogue too large to scan. The threshold is lowered, so that a small one passes for it."""

import numpy as np
import polars as pl
import pytest

from kgrec import Project
from kgrec.demo.market import simulate_market
from kgrec.recsys import retrieval, vector_index
from kgrec.recsys.features import family, products
from kgrec.recsys.vector_index import VectorIndex
from tests.recsys.planted import catalogue_of, category, fit, history_of, log_of
from tests.support import ids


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
