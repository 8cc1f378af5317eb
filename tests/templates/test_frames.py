import io
import json

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import kgrec
from tests.support import CARS

WISHES = ["price<=20000", "fuel=hybrid"]


def test_pandas_and_polars_frames_give_the_files_list(cars, tmp_path):
    expected = cars.recommend(wish=WISHES).to_frame()
    for n, frame in enumerate((pd.read_csv(io.StringIO(CARS)), pl.read_csv(CARS.encode()))):
        project = kgrec.Project(tmp_path / str(n), progress=False)
        project.build_kg(items=frame)
        assert_frame_equal(project.recommend(wish=WISHES).to_frame(), expected)


def test_an_explanations_tables(cars):
    prius, mystery = (item.explanation for item in cars.explain(["prius", "mystery"], wish=WISHES))
    columns = "name", "wanted", "value", "number", "status", "match"
    assert prius.to_frame().select(columns).row(0) == (
        ("price", "at most 20,000", "18,500", 18500, "met", 1)
    )
    assert mystery.to_frame().select(columns[2:]).row(0) == (None, None, "unknown", None)
    reasons = prius.to_frame("reasons")
    assert reasons["text"].to_list() == list(prius.sentences)
    evidence = [json.loads(each)[0] for each in reasons["evidence"]]
    assert {"attribute": "price", "value": 18500, "wanted": "at most 20,000"} in evidence
    assert (
        mystery.to_frame("reasons").filter(kind="trade-off")["is_downside"].to_list() == [True] * 2
    )


def test_many_lists_drivers_add_up_to_their_scores(market):
    lists = [market.recommend(user, n=3) for user in ("u1", "u2")]
    items = kgrec.to_frame(iter(lists))
    assert items["user_id"].to_list() == ["u1"] * 3 + ["u2"] * 3
    sums = (
        kgrec.to_frame(lists, "drivers")
        .group_by("user_id", "item_id", maintain_order=True)
        .agg(score=pl.col("contribution").sum() + pl.col("baseline").first())
    )
    assert sums["score"].to_list() == pytest.approx(items["score"].to_list())


@pytest.mark.parametrize("table", ["items", "attributes", "drivers", "reasons"])
def test_an_empty_list_has_the_same_columns(cars, table):
    empty = cars.recommend(require="price<=1").to_frame(table)
    assert empty.is_empty() and empty.schema == cars.recommend(wish=WISHES).to_frame(table).schema


def test_mistakes(cars):
    with pytest.raises(kgrec.KgrecError, match="drivers"):
        cars.recommend(wish=WISHES).to_frame("driver")
    bare = cars.recommend(wish=WISHES, n=2, explain=False)
    assert bare.to_frame()["explanation"].to_list() == [None, None]
    with pytest.raises(kgrec.KgrecError, match="explain=True"):
        bare.to_frame("reasons")


def test_a_list_shows_a_light_table_and_chart_for_each_item(market):
    html = market.recommend("u1")._repr_html_()
    assert html.count("<table") == html.count("<svg") == 10 and len(html) < 80_000
    assert "the first 25 of 40 items" in market.recommend("u2", n=40)._repr_html_()
