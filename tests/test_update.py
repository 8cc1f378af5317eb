import json
import shutil

import polars as pl
import pytest

from kgrec import KgrecError, Project
from kgrec.errors import NeedsConfirmationError
from tests.support import CARS, files_under, ids, run_cli, snapshot_of, values, write

LOG = "user_id,item_id,rating\nu1,prius,5\nu1,golf,1\nu2,golf,4\nu2,juke,5\nu3,juke,4\n"
FACTS = "SELECT ?s ?p ?o WHERE { ?s a kgrec:Item ; ?p ?o }"


def update(project, **tables):
    folder = project.path.parent
    return project.update(**{k: write(folder / f"new-{k}.csv", text) for k, text in tables.items()})


def without(text, *starts):
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith(starts))


def models(project):
    return sorted(path.name for path in (project.path / "models").iterdir())


def test_sold_new_and_changed_items_without_retraining(build):
    project = build(items=CARS, interactions=LOG)
    project.train()
    trained = models(project)
    today = without(CARS, "prius").replace("12000,50000,Unleaded", "11000,49000,Hybrid")
    report = update(
        project, items=today + "zoe,Renault Zoe,9500,1000,Electric,Automatic,MPV,7,2017\n"
    )
    assert (report.added, report.removed, report.changed, report.available) == (1, 1, 1, 8)
    assert "prius" not in ids(project.recommend("u2", n=20))
    assert "zoe" in ids(project.recommend("u2"))
    assert (
        "It has 7 seats, like the vehicle you liked"
        in project.explain("galaxy", "u1")[0].explanation.text
    )
    golf = project.explain("golf", wish=["price<=12000", "eco-friendly", "low mileage"])[
        0
    ].explanation
    assert golf.match == 1
    assert "It costs 11,000, which is 1,000 under" in golf.text
    assert project.explain("prius", wish="eco-friendly")[0].explanation.text.startswith(
        "It is no longer available."
    )
    assert models(project) == trained
    project.train()
    assert len(models(project)) == 2


def test_an_update_gives_the_facts_and_match_of_a_fresh_build(market, tmp_path):
    updated = Project(shutil.copytree(market.path, tmp_path / "updated"), progress=False)
    vehicles = market.tables.vehicles
    is_changed = pl.col("item_id") % 7 == 0
    today = pl.concat(
        [vehicles[40:], vehicles[:30].with_columns(pl.col("item_id") + 1000, colour=pl.lit("teal"))]
    )
    today = today.with_columns(
        pl.when(is_changed).then(40_000).otherwise("mileage_km").alias("mileage_km")
    )
    updated.update(items=today)
    fresh = Project(tmp_path / "fresh", progress=False)
    fresh.build_kg(items=today)
    assert sorted(updated.query(FACTS).rows, key=str) == sorted(fresh.query(FACTS).rows, key=str)
    wishes = ["price<=15000", "low mileage", "colour=teal", "body=SUV", "family car"]
    matches = [
        {
            item["item_id"]: item["explanation"]["attributes"]
            for item in project.recommend(wish=wishes, n=999).to_dict()["items"]
        }
        for project in (updated, fresh)
    ]
    assert len(matches[0]) == 490
    assert matches[0] == matches[1]
    assert models(updated) == models(market)
    assert any(int(item) > 1000 for item in ids(updated.recommend("u2", wish="colour=teal")))


def test_interactions_are_added_and_wishes_replaced(build):
    wishes = "user_id,wish\nu1,seats>=7\nu2,diesel\nu3,saloon\n"
    project = build(items=CARS, interactions=LOG, wishes=wishes)
    project.train()
    report = update(
        project,
        interactions="user_id,item_id,stars\nu1,juke,1\nu2,golf,\nu9,kuga,1\nu9,gone,1\n",
        wishes="user_id,wish\nu1,hydrogen\nu3,\n",
    )
    assert (report.interactions_added, report.users_added, report.should_retrain) == (2, 1, True)
    assert [found.count for found in report.problems] == [1]
    snapshot = snapshot_of(project)
    assert snapshot.wishes == {"u1": [("hydrogen", False)], "u2": [("diesel", False)]}
    # A day of only one-star ratings is still on the scale of five, and a view undoes no rating.
    rated = {
        user: sorted(snapshot.interactions.history(n).ratings.tolist())
        for n, user in enumerate(snapshot.users)
    }
    assert rated == {"u1": [1, 1, 5], "u2": [4, 5], "u3": [4], "u9": [1]}
    assert snapshot.interactions.positive.sum() == 4


def test_facts_replace_the_earlier_ones(build):
    project = build(
        items="id,title\na,A\nb,B\n", facts="subject,predicate,object\na,genre,Jazz\nb,genre,Folk\n"
    )
    update(project, facts="subject,predicate,object\na,genre,Blues\n")
    assert values(project, "genre") == {"a": "Blues", "b": None}


def test_items_without_ids_keep_their_numbers(build):
    project = build(items="title,colour,price\nA,red,5\nB,red,6\nB,red,6\nC,blue,7\nD,blue,8\n")
    update(project, items="title,colour,price\nE,red,9\nD,blue,8.0\nb,Red,6\nC,blue,4\n")
    listed = {item.item_id: item.title for item in project.recommend()}
    assert listed == {"6": "E", "5": "D", "2": "b", "4": "C"}
    assert values(project, "price")["4"] == 4
    update(project, items="title,colour,price\nA,red,5\nE,red,9\nD,blue,8\nF,red,1\n")
    assert set(ids(project.recommend())) == {"1", "6", "5", "7"}


def test_a_key_matches_rows_that_changed_in_any_way(build):
    project = build(items="plate,title,price\nK1,A,5\nK2,B,6\n")
    with (project.path / "kgrec.toml").open("a") as settings:
        settings.write('\n[update]\nkey = "plate"\n')
    update(project, items="plate,title,price\nK2,Renamed,1\nK1,A,5\n")
    assert values(project, "title") == {"1": "A", "2": "Renamed"}


def test_a_file_that_lost_its_ids_is_refused(build):
    with pytest.raises(KgrecError, match="no id column"):
        update(build(items="id,title\n2,A\n1,B\n"), items="title\nA\nB\n")


def test_another_unit_is_converted_to_the_projects(build):
    project = build(items="id,seats,Mileage (km)\na,5,1000\nb,5,2000\n")
    update(project, items="id,seats,Mileage (miles)\na,5,1000\nb,5,2000\n")
    assert values(project, "mileage") == {"a": 1609.344, "b": 3218.688}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("status", ("For sale", "SOLD", "Reserved")),
        ("available", ("yes", "no", "maybe")),
        ("sold", ("", "TRUE", "1")),
        ("Sold date", ("", "2024-01-01", "2024-01-02")),
        ("stock", ("12", "0", "0")),
    ],
)
def test_an_availability_column(build, name, cells):
    rows = "".join(f"{item},5,{cell}\n" for item, cell in zip("abc", cells, strict=True))
    assert ids(build(items=f"id,price,{name}\n{rows}").recommend()) == ["a"]


def test_a_count_of_units_sold_is_no_availability(build):
    assert len(build(items="id,sold\na,120\nb,1\nc,0\n").recommend()) == 3


def test_removing_most_items_needs_confirmation(build, tmp_path):
    project = build(items=CARS)
    before, few = (
        files_under(project.path),
        write(tmp_path / "few.csv", "\n".join(CARS.split("\n")[:3])),
    )
    with pytest.raises(NeedsConfirmationError, match="6 of the 8"):
        project.update(items=few)
    assert (
        run_cli("update", "--items", few, "--project", project.path, cwd=tmp_path).returncode == 2
    )
    assert files_under(project.path) == before
    assert (
        "6 removed"
        in run_cli(
            "update", "--items", few, "--yes", "--project", project.path, cwd=tmp_path
        ).stdout
    )


def test_building_again_keeps_the_updates_and_applies_edits(build):
    project = build(items=CARS, interactions=LOG)
    update(project, items=without(CARS, "prius"), interactions="user_id,item_id\nu9,kuga\n")
    settings = project.path / "kgrec.toml"
    settings.write_text(settings.read_text().replace('"number", attribute = "seats"', '"ignore"'))
    project.build_kg()
    assert "u9" in project.users
    assert "prius" not in ids(project.recommend())
    assert values(project, "seats")["galaxy"] is None


def test_dates_keep_their_order_where_one_day_cannot_show_it(build):
    project = build(items=CARS, interactions="user_id,item_id,date\nu1,golf,01/25/2024\n")
    update(project, interactions="user_id,item_id,date\nu1,juke,02/01/2024\n")
    update(project, interactions="user_id,item_id,date\nu1,prius,02/03/2024\n")
    times = snapshot_of(project).interactions.times
    assert ((times - times[0]) / 86_400).tolist() == [0, 7, 9]


def test_an_update_says_which_part_of_a_file_it_read(build):
    project = build(items=CARS)
    rows = pl.read_csv(CARS.encode()).to_dicts()
    report = update(project, items=json.dumps({"items": rows, "dealers": [{"name": "A"}]}))
    assert any("only the list 'items' was read" in note for note in report.notes)


def test_ratings_on_a_longer_scale_are_refused(build):
    project = build(items=CARS, interactions=LOG)
    with pytest.raises(KgrecError, match=r"line 3: the rating '8' is off .* ends at 5"):
        update(project, interactions="user_id,item_id,rating\nu1,juke,4\nu1,kuga,8\n")
    assert len(snapshot_of(project).interactions) == 5


def test_ids_cannot_join_items_that_are_numbered_by_row(build):
    project = build(items="make,price\nFord,9000\nKia,8000\n")
    with pytest.raises(KgrecError, match="has ids in 'ID', but the project's items are numbered"):
        update(project, items="ID,make,price\n2,Ford,9000\n1,Kia,8000\n")
