import json

import numpy as np
import polars as pl
import pytest

from kgrec.recsys.feature_scorer import FeatureScorer
from kgrec.templates.formats import formatted
from tests.support import CARS, ids, run_cli, write


def answer(project, item, *user, **asking):
    (found,) = project.why_not(item, *user, **asking).to_dict()["items"]
    reasons = {reason["kind"]: reason for reason in found["explanation"]["reasons"]}
    return reasons["why-not"]["evidence"][0]["cause"], reasons, found


def test_a_requirement_with_its_margin_and_the_nearest_alternative(cars):
    cause, reasons, found = answer(cars, "galaxy", require="price<=19000")
    assert (cause, found["rank"]) == ("requirement", None)
    assert "1,000 over your limit of 19,000" in found["explanation"]["text"]
    assert reasons["alternative"]["text"].startswith(
        "The nearest alternative is Toyota Prius+ (item prius): it costs 18,500."
    )


def test_sold_seen_and_not_a_candidate(build):
    project = build(
        items="id,price,status\na,5,sold\nb,6,available\nc,9,available\nd,20,available\n"
    )
    cause, reasons, _ = answer(project, "a")
    assert (cause, reasons["alternative"]["evidence"][0]["alternative"]) == ("sold", "b")
    assert answer(project, "b", liked="b")[0] == "seen"
    assert answer(project, "b", candidates=["c"])[0] == "not-a-candidate"


def test_a_near_duplicate_names_its_twin(build):
    rows = "".join(f"t{n},Kia Niro,{20000 + n}\n" for n in range(3))
    project = build(items=f"id,title,price\n{rows}o,Other,30000\n")
    cause, reasons, _ = answer(project, "t2", wish="price<=20000", n=3)
    assert (cause, reasons["why-not"]["evidence"][0]["rival"]) == ("near-duplicate", "t0")


def test_outscored_by_the_last_on_the_list(market):
    longer = market.recommend("u2", n=12)
    assert answer(market, longer[2].item_id, "u2")[2]["rank"] == 3
    cause, reasons, _ = answer(market, longer[11].item_id, "u2")
    head, *drivers = reasons["why-not"]["evidence"]
    assert (cause, head["rival"]) == ("outscored", longer[9].item_id)
    assert head["shortfall"] == pytest.approx(longer[9].score - longer[11].score)
    theirs, ours = (
        {d.name: d.contribution for d in longer[at].explanation.drivers} for at in (9, 11)
    )
    assert drivers[0]["shortfall"] == pytest.approx(max(theirs[name] - ours[name] for name in ours))
    assert reasons["alternative"]["evidence"][0]["alternative"] in ids(longer)[:10]


def test_an_item_that_retrieval_missed(market, monkeypatch):
    best = market.recommend("u2")[0].item_id
    position = market._open()[0].snapshot.catalogue.items.position(best)
    retrieve = FeatureScorer.candidates
    monkeypatch.setattr(
        FeatureScorer, "candidates", lambda *a: np.setdiff1d(retrieve(*a), [position])
    )
    assert answer(market, best, "u2")[0] == "never-retrieved"


def test_an_empty_list_says_what_to_relax(cars):
    assert cars.recommend(require=["price<=10000", "seats>=7"]).notes[-2:] == (
        "Without “price at most 10,000”, 2 vehicles could be listed. "
        "For the nearest, it costs 18,500.",
        "Without “number of seats at least 7”, 1 vehicle could be listed. "
        "For the nearest, it has 5 seats.",
    )
    (note,) = (
        n
        for n in cars.recommend(require=["price<=5", "seats>=9", "diesel"]).notes
        if "Without" in n
    )
    assert (
        note
        == "Without “price at most 5” and “number of seats at least 9”, 1 vehicle could be listed."
    )


def test_the_command(tmp_path):
    run_cli("build-kg", "--items", write(tmp_path / "cars.csv", CARS), cwd=tmp_path)
    shown = run_cli(
        "why-not", "--item", "golf", "--wish", "seats>=7", "-n", 2, "--format", "json", cwd=tmp_path
    )
    text = json.loads(shown.stdout)["items"][0]["explanation"]["text"]
    assert text.startswith("It was outscored by number 2,")
    assert "it has 5 seats, where you asked for at least 7" in text


def test_a_table_keeps_the_cause_and_flags_what_is_gone(build):
    project = build(items=CARS)
    project.update(items=pl.read_csv(CARS.encode()).filter(pl.col("id") != "golf"))
    assert "because it is no longer available" in formatted(project.why_not("golf"), "table")
    (theirs,) = project.explain_lists(pl.DataFrame({"item_id": ["golf", "trabant"]}))
    table = formatted(theirs, "table")
    assert "It is no longer available." in table
    assert "It is not in the catalogue" in table
