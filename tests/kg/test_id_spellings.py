"""7 and 7.0 are one id, wherever they meet."""

import polars as pl
import pytest

from tests.support import CARS, ids, snapshot_of, write


@pytest.mark.parametrize(("logged", "wishing"), [("1.0", "1"), ("1", "1.0")])
def test_a_user_is_one_person_in_every_file(build, logged, wishing):
    project = build(
        items=CARS,
        interactions=f"user_id,item_id\n{logged},golf\n",
        wishes=f"user_id,require\n{wishing},seats>=7\n",
        users="id,city\n1.0,Lyon\n",
    )
    assert project.users == ["1"]
    assert any("user ids such as 1.0" in note for note in project.built.notes)
    snapshot = snapshot_of(project)
    assert (len(snapshot.interactions), list(snapshot.wishes)) == (1, ["1"])


def test_other_ids_stay_apart_and_unchanged(build):
    users = ["007", "007.0", "1.1", "1.10", "2.0", "7", "7.00", "NA"]
    log = "user_id,item_id\n" + "".join(f"{user},golf\n" for user in users)
    assert build(items=CARS, interactions=log).users == users


def test_both_spellings_in_one_log_repeat_a_row(build):
    project = build(items=CARS, interactions="user,item,rating\n1,golf,5\n1.0,golf,1\n")
    assert snapshot_of(project).interactions.ratings.tolist() == [1]


@pytest.mark.parametrize("has_items", [True, False])
@pytest.mark.parametrize(("first", "later"), [("", ".0"), (".0", "")])
def test_an_update_keeps_the_projects_spelling(build, tmp_path, first, later, has_items):
    def tables(end, item):
        items = {"items": f"id,price\n1{end},5\n2{end},6\n"} if has_items else {}
        return {"interactions": f"user_id,item_id\n9{end},1{end}\n9{end},{item}{end}\n", **items}

    project = build(**tables(first, 2))
    report = project.update(**{k: write(tmp_path / k, t) for k, t in tables(later, 1).items()})
    assert (report.added, report.removed, report.interactions_added) == (0, 0, 0)
    assert project.users == [f"9{first}"]
    assert list(snapshot_of(project).catalogue.items) == [f"1{first}", f"2{first}"]


def test_lists_may_use_either_and_say_what_they_repeat(build, tmp_path):
    project = build(items="id,price\n1,5\n2,6\n", wishes="user_id,price_max\n9,5\n")
    lists = write(tmp_path / "l.csv", "user_id,item_id\n9.0,2.0\n9.0,1.0\n9.0,2.0\n")
    (result,) = project.explain_lists(lists, 9)
    assert (result.user_id, ids(result)) == ("9", ["2", "1"])
    assert result.notes[-1].endswith("Rows left out: 1.")


def test_a_test_file_may_use_either_and_a_hit_counts_once(build):
    project = build(items="id,price\n1,5\n2,6\n3,7\n", interactions="user,item\n9,1\n")
    test = pl.DataFrame({"user_id": ["9.0"], "item_id": ["2.0"]})
    lists = pl.DataFrame({"user_id": "9", "item_id": ["2", "2.0"]})
    figures = project.evaluate("most-popular", test=test, lists=lists).to_frame()
    theirs = figures.filter(pl.col("system") != "most-popular")
    assert set(theirs.filter(metric="R@10")["value"]) == {1}
    assert theirs["users"].max() == 1
