import re
from html import unescape

import pytest

from kgrec import KgrecError, Project
from tests.support import run_cli, write


def words(page):
    body = page.partition("<body>")[2]
    return " ".join(unescape(re.sub("<[^>]*>", " ", body)).split())


def assert_self_contained(page):
    assert page.startswith("<!doctype html>") and page.endswith("</html>\n")
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page)


def test_a_users_report_says_what_was_asked_and_names_nobody_else(market, tmp_path):
    asked = {"wish": "seats>=7", "require": "price<=40000", "style": "user-based", "n": 4}
    market.report("u2", out=tmp_path / "new" / "u2.html", **asked)
    page = (tmp_path / "new" / "u2.html").read_text("utf-8")
    assert_self_contained(page)
    said = words(page)
    assert said.startswith(
        "Recommendations User u2 Required price<=40000 Wished for seats>=7 List length 4 "
        "Model default Style user-based Data Project project, snapshot "
    )
    assert "500 available items, 90 users, 4,000 interactions" in said
    assert re.search(r"Made \d{4}-\d\d-\d\d \d\d:\d\d UTC", said)
    places = [said.index(item.explanation.text) for item in market.recommend("u2", **asked)]
    assert places == sorted(places) and page.count("<svg") == 4
    assert set(re.findall(r"\bu\d+\b", page)) == {"u2"}
    assert str(market.path.parent) not in page


def test_no_model_is_named_where_none_ranks(market):
    said = words(market.report(wish=iter(["seats>=7"]), candidates=iter([1, 2, 3])).html)
    assert "Wished for seats>=7 Among 3 chosen items Data" in said


def test_an_evaluations_report_has_its_figures_and_importance(market, tmp_path):
    test = write(tmp_path / "later.csv", "user_id,item_id\n" + "".join(
        f"u{n},{item.item_id}\n" for n in (1, 2, 3) for item in market.recommend(f"u{n}", n=2)
    ))  # fmt: skip
    page = market.report(test=test, k=4).html
    assert_self_contained(page)
    said = words(page)
    assert "Model default; most-popular Test rows later.csv Seed 0" in said
    assert "P@4 The share of a list that is relevant default 0.5000 [0.5000, 0.5000]" in said
    name, share = next(iter(market.train().importance.items()))
    assert f"share of the default model {name} {share:.1%}" in said
    assert not re.search(r"\bu\d+\b", page) and str(tmp_path) not in page


def test_a_texts_report(build):
    project = build(documents="venue,title\nsky,Comet orbit\nsea,Coral reef\n")
    page = Project(project.path).report(text="A bright comet").html
    assert "Text A bright comet" in words(page) and "2 documents" in words(page)
    assert "<mark>comet</mark>" in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"user": "u1", "split": "time"}, "--split is for a report on an evaluation"),
        ({"n": 3}, "-n is for a report on a list"),
        ({"user": "u1", "wishes": "x"}, "no option 'wishes'.*wish"),
        ({"user": "u1", "model": ["default", "wrmf"]}, "one model"),
        ({"out": "."}, "is a folder"),
    ],
)
def test_mistakes(market, options, message):
    with pytest.raises(KgrecError, match=message):
        market.report(**options)


def test_the_command_and_the_html_format_write_one_page(cars, tmp_path):
    asked = "--project", cars.path, "--wish", "seats>=7", "--liked", "golf", "-n", 2
    assert run_cli("report", *asked, cwd=tmp_path).returncode == 0
    pages = [
        (tmp_path / "kgrec-report.html").read_text("utf-8"),
        run_cli("recommend", *asked, "--format", "html", cwd=tmp_path).stdout,
        cars.report(wish="seats>=7", liked="golf", n=2).html,
    ]
    assert "Liked VW Golf (item golf)" in words(pages[0])
    assert len({re.sub(r"<dt>Made.*", "", page) for page in pages}) == 1
