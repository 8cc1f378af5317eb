"""Rows that name unknown items, repeat, or spell an item's id as a float."""

import polars as pl
import pytest

from tests.support import CARS, ids, snapshot_of, write


def logged(project):
    snapshot = snapshot_of(project)
    return sorted(snapshot.catalogue.items[item] for item in snapshot.interactions.items)


@pytest.mark.parametrize(
    "day",
    [
        "user,item\nu2,gone\n",
        "user,item,rating,date\nu2,gone,5,2024-01-02\nu3,new,1,2024-01-02\n",
        "user,carId\nu2,gone\n",
    ],
)
def test_a_days_log_of_unknown_items_does_not_hold_up_its_stock(build, tmp_path, day):
    project = build(items=CARS, interactions="user,carId\nu1,golf\n")
    stock = write(tmp_path / "stock.csv", CARS.replace("12000,50000", "11000,50000"))
    report = project.update(items=stock, interactions=write(tmp_path / "day.csv", day))
    assert (report.changed, report.interactions_added, project.users) == (1, 0, ["u1"])
    skipped = [p.count for p in report.problems if p.problem.startswith("not in the catalogue")]
    assert skipped == [day.count("\n") - 1]
    assert "it has 'gone'" in report.notes[0] and "--items" in report.notes[0]


def test_a_repeated_item_keeps_its_best_place_on_its_own_list(cars):
    rows = [("a", "golf", 3), ("a", "juke", 2), ("a", "golf", 1), ("b", "kuga", 1)]
    rows += [("b", "golf", 2), ("b", "golf", 2)]
    lists = pl.DataFrame(rows, ["user_id", "item_id", "rank"], orient="row")
    assert [ids(result) for result in cars.explain_lists(lists)] == [
        ["golf", "juke"],
        ["kuga", "golf"],
    ]


@pytest.mark.parametrize(
    ("catalogue", "log", "expected"),
    [
        (["1", "2", "007"], ["1.0", "2", "7.0", "007.0"], ["1", "2"]),
        (["1.0", "2.0", "2.10"], ["1", "2.1"], ["1.0"]),
        (["1", "1.0", "2", "2.0"], ["1.0", "2"], ["1.0", "2"]),
    ],
)
def test_a_log_finds_items_with_or_without_a_floats_ending(build, catalogue, log, expected):
    project = build(
        items="id,price\n" + "".join(f"{id_},5\n" for id_ in catalogue),
        interactions="user,carId\n" + "".join(f"u,{id_}\n" for id_ in [*log[:1] * 3, *log]),
    )
    assert logged(project) == expected
    assert sorted(snapshot_of(project).catalogue.items) == sorted(catalogue)
