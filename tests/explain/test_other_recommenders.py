import json
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from kgrec import KgrecError
from tests.support import ids, run_cli, write


def test_their_order_is_kept_and_its_faults_are_flagged(build, tmp_path):
    project = build(
        items="id,price,seats,fuel,status\na,5,5,petrol,sold\nb,50,7,diesel,available\nc,6,7,diesel,available\n",
        wishes="user_id,require\nu1,price<=10\n",
    )
    lists = write(
        tmp_path / "theirs.csv", "user_id,item_id,rank\nu1,c,4\nu1,a,1\nu1,b,2\nu1,zz,3\nu9,c,1\n"
    )
    shown = run_cli(
        "explain", "--lists", lists, "--format", "json", "--project", project.path, cwd=tmp_path
    )
    known, stranger = map(json.loads, shown.stdout.splitlines())
    assert [(item["item_id"], item["rank"]) for item in known["items"]] == [
        ("a", 1),
        ("b", 2),
        ("zz", 3),
        ("c", 4),
    ]
    kinds = [[r["kind"] for r in item["explanation"]["reasons"]] for item in known["items"]]
    assert kinds == [["unavailable", "wish"], ["no-reason", "trade-off"], ["unlisted"], ["wish"]]
    assert "It fails a requirement: it costs 50" in known["items"][1]["explanation"]["text"]
    for item in (*known["items"], *stranger["items"]):
        assert (item["score"], item["explanation"]["baseline"], item["explanation"]["drivers"]) == (
            None,
            None,
            [],
        )
    assert "not why it chose them" in known["notes"][0]
    assert (stranger["user_id"], stranger["items"][0]["explanation"]["reasons"][0]["kind"]) == (
        "u9",
        "no-reason",
    )
    assert not (project.path / "models").exists()


def test_an_additive_functions_drivers_are_its_own_terms(cars):
    pull = {("golf", "juke"): 3.0, ("tesla", "juke"): 0.5, ("tesla", "kuga"): 2.0}

    def score(history, items):
        return [sum(pull.get((past, item), 0) for past in history) for item in items]

    (juke,) = cars.explain("juke", liked=["golf", "tesla"], scorer=score, counterfactuals=True, n=1)
    drivers = {driver.name: driver.contribution for driver in juke.explanation.drivers}
    assert (juke.score, drivers) == (3.5, {"VW Golf": 3.0, "Tesla Model 3": 0.5})
    assert (
        juke.explanation.sentences[-1]
        == "Without VW Golf (item golf) in your history, it would not be in your top 1."
    )


def test_a_function_that_misbehaves_is_named(cars):
    with pytest.raises(KgrecError, match="one finite number for each item"):
        cars.explain("juke", liked="golf", scorer=lambda history, items: [np.nan])


def test_the_guides_example_with_implicits_als(market):
    guide = (Path(__file__).parents[2] / "docs/other-recommenders.md").read_text("utf-8")
    log = market.tables.interactions.filter(pl.col("rating") >= 4).cast(pl.String)
    scope = {"project": market, "log": log}
    exec(re.search("```python\n(.*?)```", guide, re.S)[1], scope)
    history, seen = (
        rows.filter(user_id="u2")["item_id"].to_list()
        for rows in (log, market.tables.interactions.cast(pl.String))
    )
    others = [
        item for item in market.tables.vehicles["item_id"].cast(pl.String) if item not in seen
    ]
    assert ids(scope["result"]) == scope["theirs"]["item_id"].to_list()
    found = 0
    for item in scope["result"]:
        why = item.explanation
        assert sum(d.contribution for d in why.drivers) == pytest.approx(
            scope["score"](history, [item.item_id])[0], abs=1e-5
        )
        if removed := [
            past.item_id for r in why.reasons if r.kind == "counterfactual" for past in r.past
        ]:
            scores = scope["score"]([past for past in history if past not in removed], others)
            assert (scores > scores[others.index(item.item_id)]).sum() >= 10
            found += 1
    assert found >= 3
