import csv
import io
import json

import pytest

from tests.support import CARS, run_cli, write


def test_build_and_recommend(tmp_path):
    built = run_cli("build-kg", "--items", write(tmp_path / "cars.csv", CARS), cwd=tmp_path)
    assert "8 items" in built.stdout
    assert "gearbox       " in built.stdout
    wishes = "--wish", "seats>=7", "--wish", "eco-friendly"
    listed = run_cli(
        "recommend", *wishes, "-n", 2, "--charts", "c", "--chart-format", "svg", cwd=tmp_path
    )
    assert " 1. Toyota Prius+  (item prius)" in listed.stdout
    assert sorted(path.name for path in (tmp_path / "c").iterdir())[0] == "01-prius.svg"
    table = run_cli("explain", "--item", "golf", *wishes, "--format", "table", cwd=tmp_path)
    assert "no (fuel petrol)" in table.stdout


def test_json_is_what_the_api_gives_in_another_process(market, tmp_path):
    arguments = "recommend", "--user", "u1", "--format", "json", "--project", market.path
    lines = run_cli(*arguments, cwd=tmp_path, PYTHONHASHSEED="7").stdout.splitlines()
    assert [json.loads(line) for line in lines] == [market.recommend("u1").to_dict()]


def test_all_users_as_csv(market, tmp_path):
    arguments = "--all-users", "-n", 2, "--no-explain", "--format", "csv", "--out", "lists.csv"
    assert run_cli("recommend", *arguments, "--project", market.path, cwd=tmp_path).stdout == ""
    rows = csv.DictReader(io.StringIO((tmp_path / "lists.csv").read_text()))
    expected = [
        (r.user_id, i.item_id, str(i.rank))
        for r in market.recommend_all(n=2, explain=False)
        for i in r
    ]
    assert [(row["user_id"], row["item_id"], row["rank"]) for row in rows] == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build-kg", "--items", "missing.csv"], "missing.csv does not exist"),
        (["recommend", "--wish", "price<<5"], "is not a number"),
        (["recommend", "--user", "u1", "--all-users"], "can't go with"),
        (["recommend", "--all-users", "--out", "kept.csv"], "has no users"),
    ],
)
def test_a_mistake_gets_status_2_and_one_message(cars, tmp_path, arguments, message):
    kept = write(tmp_path / "kept.csv", "yesterday's lists")
    failed = run_cli(*arguments, "--project", cars.path, cwd=tmp_path)
    errors = [line for line in failed.stderr.splitlines() if not line.endswith("...")]
    assert (failed.returncode, failed.stdout, len(errors)) == (2, "", 1)
    assert message in errors[0]
    assert kept.read_text() == "yesterday's lists"


def test_help_loads_no_heavy_library(tmp_path):
    shown = run_cli("recommend", "--help", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert "--require" in shown.stdout
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"numpy", "polars", "lightgbm", "matplotlib"})


def test_the_demo(tmp_path):
    shown = run_cli("demo", cwd=tmp_path)
    assert shown.returncode == 0, shown.stderr
    assert "simulated" in shown.stdout
    assert "every electric car is eco-friendly" in " ".join(shown.stdout.split())
    assert len(list((tmp_path / "kgrec-demo/charts").glob("*.png"))) == 8
    tables = {
        p.stem: p.read_text("utf-8").splitlines()[1:]
        for p in (tmp_path / "kgrec-demo/simulated").iterdir()
    }
    users = {line.split(",")[0] for line in tables["interactions"]}
    assert (len(users), len(tables["vehicles"]), len(tables["interactions"])) == (393, 5537, 99_121)


def test_bytes_that_are_not_text_are_refused(cars):
    shown = run_cli("recommend", "--wish", "title=\udcff", "--project", cars.path, cwd=cars.path)
    assert shown.returncode == 2
    assert "aren't UTF-8" in shown.stderr
