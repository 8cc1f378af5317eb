"""`evaluate --explanations`, with the checker fed from the snapshot."""

import csv
import json

import pytest
from typer.testing import CliRunner

from kgrec import KgrecError
from kgrec.cli import app
from kgrec.evaluation.explanations.checker.case import Tally
from kgrec.evaluation.explanations.checker.check import check_list
from kgrec.evaluation.explanations.checker.tables import Wish
from kgrec.explain.crowd import Crowd
from kgrec.explain.kinds import Audience
from kgrec.workflows.measuring.plain_tables import plain_tables
from tests.support import CARS, snapshot_of


def figures(result):
    return {row["metric"]: row["value"] for row in result.rows()}


def test_the_markets_explanations_are_true_and_name_real_causes(market):
    found = figures(market.evaluate_explanations(users=15, k=5))
    assert found["claims false"] == 0 < found["claims verified"]
    assert found["coverage"] >= found["personal"] > 0.9
    assert found["POS@5, named first"] < found["POS@5, random order"]
    assert {"necessity", "sufficiency", "LIR", "SEP", "LID", "SED", "PTD"} <= set(found)


def test_a_wish_that_alone_decides_the_list_is_necessary_and_sufficient(build):
    project = build(items=CARS, wishes="user_id,wish\nann,fuel=diesel\n")
    found = figures(project.evaluate_explanations(k=1))
    assert (found["necessity"], found["sufficiency"], found["personal"]) == (1, 1, 1)


def test_an_explainer_that_miscounts_is_reported(market, monkeypatch):
    monkeypatch.setattr(Crowd, "audience", lambda self, item: Audience(999, True, None))
    result = market.evaluate_explanations("popularity", users=2, k=3)
    assert figures(result)["claims false"] == 6
    assert figures(result)["personal"] == 0
    assert "999 people" in str(result) and "999" in result.to_dict()["false_claims"][0]["said"]


def test_the_formats_agree(market):
    def printed(format_):
        options = "--users", "2", "-k", "3", "--format", format_, "--project", str(market.path)
        return CliRunner().invoke(app, ["evaluate", "--explanations", *options]).stdout

    rows = json.loads(printed("json"))["figures"]
    assert [
        (r["metric"], float(r["value"])) for r in csv.DictReader(printed("csv").splitlines())
    ] == [(row["metric"], row["value"]) for row in rows]
    assert f"{rows[2]['value']:.3f} [" in printed("table")


def test_mistakes(market, cars):
    with pytest.raises(KgrecError, match="has no users"):
        cars.evaluate_explanations()
    with pytest.raises(KgrecError, match="Can't sample 0 users"):
        market.evaluate_explanations(users=0)


def test_texts_reviews_and_sold_items_are_checked_too(build):
    project = build(
        items="id,title,price,status,description\n"
        "a,Tent,90,available,roomy canvas shelter with no poles\n"
        "b,Stove,40,sold,steel burner with folding poles\n",
        reviews="user_id,item_id,rating,text\np,a,5,so sturdy\nq,a,5,sturdy and not comfortable\n",
    )
    tables, wishes = plain_tables(snapshot_of(project)), [Wish("description", words="poles")]
    result = project.explain(["a", "b"], wish="description=poles", style="hybrid-peer").to_dict()
    check_list(result, wishes, tables, tally := Tally())
    assert not tally.false
    assert {"keywords", "unavailable", "trade-off"} <= set(tally.verified)

    denied = json.loads(json.dumps(result).replace("sturdy", "comfortable"))
    check_list(denied, wishes, tables, tally)
    assert [each.part for each in tally.false] == ["keywords"]
