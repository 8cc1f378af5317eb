import json

import numpy as np
import polars as pl
import pytest

from kgrec import KgrecError
from kgrec.evaluation.splits import split_log
from tests.support import CARS, run_cli, snapshot_of, write


def figure(result, system, metric, segment="all"):
    rows = result.to_frame().filter(system=system, segment=segment, metric=metric)
    return rows["value"].item()


@pytest.fixture
def small(build):
    return build(items=CARS, interactions="user_id,item_id\nu1,golf\nu2,golf\nu2,juke\nu3,kuga\n")


def test_splits_keep_their_promises(market):
    log = snapshot_of(market).interactions
    by_time = split_log(log, None, 0.2, 0)
    assert by_time.train.times.max() < by_time.test.times.min()
    assert len(by_time.test) == pytest.approx(0.2 * len(log), abs=2)
    latest = split_log(log, "latest", 0.2, 0)
    for user in np.unique(latest.test.users):
        assert latest.train.history(user).times.max() < latest.test.history(user).times.min()


@pytest.mark.parametrize("kind", ["time", "latest", "random"])
def test_copies_of_one_review_are_held_out_together(build, kind):
    rows = [
        f"u{u},{day}{copy},5,2024-01-{day:02}"
        for u in range(5)
        for day in range(1, 9)
        for copy in "abc"
    ]
    log = snapshot_of(
        build(interactions="\n".join(["user_id,item_id,rating,date", *rows]))
    ).interactions
    split = split_log(log, kind, 0.3, 0)
    train, test = (
        set(zip(side.users, side.times, strict=True)) for side in (split.train, split.test)
    )
    assert test
    assert train.isdisjoint(test)


def test_a_user_with_no_list_counts_and_new_ones_are_set_apart(small):
    test = pl.DataFrame({"user_id": ["u1", "new"], "item_id": ["tesla", "golf"]})
    lists = pl.DataFrame({"user_id": ["u1"], "item_id": ["tesla"], "rank": [1]})
    result = small.evaluate("most-popular", test=test, lists=lists, k=1)
    segments = "all", "known users", "new users", "new items"
    assert [figure(result, "the lists frame", "NDCG@1", s) for s in segments] == [0.5, 1, 0, 1]
    assert [figure(result, "most-popular", "NDCG@1", s) for s in segments] == [0.5, 0, 1, 0]
    assert "has no list for 1 of the tested users" in result.notes[0]


def test_ties_gain_nothing_from_the_order_of_the_file(small):
    test = pl.DataFrame({"user_id": ["u1"], "item_id": ["galaxy"]})
    for items in (["galaxy", "tesla"], ["tesla", "galaxy"]):
        lists = pl.DataFrame({"user_id": "u1", "item_id": items, "score": 0.5})
        result = small.evaluate("most-popular", test=test, lists=lists, k=[1, 2])
        assert [figure(result, "the lists frame", metric) for metric in ("P@1", "MAP@2")] == [
            0,
            0.5,
        ]


def test_a_saved_split_gives_another_system_the_same_test(market, build, tmp_path):
    first = market.evaluate("most-popular", save_split=tmp_path / "split")
    rival = build(
        "rival",
        items=market.tables.vehicles.write_csv(),
        wishes=market.tables.wishes.write_csv(),
        interactions=(tmp_path / "split/train.csv").read_text(),
    )
    listed = run_cli(
        "recommend",
        "--all-users",
        "--model",
        "most-popular",
        "--format",
        "csv",
        "--no-explain",
        "--project",
        rival.path,
        cwd=tmp_path,
    )
    second = market.evaluate("most-popular", lists=write(tmp_path / "rival.csv", listed.stdout))
    assert figure(second, "rival.csv", "NDCG@10") == figure(first, "most-popular", "NDCG@10") > 0


def test_the_command_compares_models_and_plots(market, tmp_path):
    arguments = "--split", "latest", "--format", "json", "--plot", "importance.svg"
    result = json.loads(
        run_cli("evaluate", *arguments, "--project", market.path, cwd=tmp_path).stdout
    )
    ndcg = {
        r["system"]: r
        for r in result["figures"]
        if (r["segment"], r["metric"]) == ("all", "NDCG@10")
    }
    assert ndcg["default"]["high"] > ndcg["default"]["value"] > ndcg["most-popular"]["value"]
    assert next(iter(result["importance"]["default"])) in (tmp_path / "importance.svg").read_text(
        "utf-8"
    )


def test_a_time_split_needs_timestamps(small):
    with pytest.raises(KgrecError, match="needs timestamps"):
        small.evaluate(split="time")


def test_items_sold_since_do_not_change_the_figures(build):
    days = [("golf", 1), ("golf", 2), ("juke", 3), ("kuga", 4), ("golf", 5)]
    rows = [f"u{day},{item},2024-01-0{day}" for item, day in days]
    project = build(items=CARS, interactions="\n".join(["user_id,item_id,date", *rows]))
    project.update(items=pl.read_csv(CARS.encode()).filter(pl.col("id") != "golf"))
    result = project.evaluate("most-popular", split="time", k=1)
    assert figure(result, "most-popular", "P@1") == 1
    assert "no longer available (1 of 8)" in result.notes[0]
    later = project.evaluate("most-popular", test=pl.DataFrame({"user": "u3", "item": ["golf"]}))
    assert figure(later, "most-popular", "R@10") == 0
    assert "1 of the 1 relevant rows are misses" in later.notes[0]


def test_lists_of_one_name_are_told_apart(small):
    test = pl.DataFrame({"user_id": ["u1"], "item_id": ["tesla"]})
    result = small.evaluate(test=test, lists=[test, test.with_columns(item_id=pl.lit("kuga"))], k=1)
    assert [figure(result, f"the lists frame ({n})", "P@1") for n in (1, 2)] == [1, 0]


def test_a_log_with_no_like_claims_no_popularity(build):
    project = build(items=CARS, interactions="user_id,item_id,rating\nu1,golf,3\nu2,juke,3\n")
    assert "all score alike" in project.recommend("u1").notes[0]
    with pytest.raises(KgrecError, match="count as a like"):
        project.evaluate()


def test_csv_leaves_its_notes_on_standard_error(small, tmp_path):
    test = write(tmp_path / "test.csv", "user_id,item_id\nu1,tesla\n")
    arguments = "--model", "biased-mf", "--test", test, "--format", "csv"
    shown = run_cli("evaluate", *arguments, "--project", small.path, cwd=tmp_path)
    assert "scores are popularity" in shown.stderr
