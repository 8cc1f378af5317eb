"""Text that some program would act on stays text, wherever in the input it was."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import polars as pl
import pytest

from kgrec import Project
from kgrec.templates.chart_files import save_charts
from kgrec.templates.formats import csv_lines, formatted, header
from kgrec.templates.pictures import render
from tests.support import run_cli

HOSTILE = "=cmd() <script>{{7*7}} $x^$ \x1b[31m\x9b2J\r=1"
ITEM, USER, COLUMN = (f"../{HOSTILE}", f"/tmp/{HOSTILE}", f"@{HOSTILE}")
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("hostile") / "project", progress=False)
    items = {
        "id": [ITEM, HOSTILE, "c", "d"],
        "title": [HOSTILE, f"+{HOSTILE}", "C", "D"],
        "price": ["5", "6", "7", HOSTILE],
        "colour": [HOSTILE, HOSTILE, "red", "red"],
        COLUMN: [HOSTILE, HOSTILE, "b", "N/A"],
    }
    log = {"user_id": [USER, USER, "v", "v"], "item_id": [HOSTILE, "=gone()", HOSTILE, ITEM]}
    project.built = project.build_kg(items=pl.DataFrame(items), interactions=pl.DataFrame(log))
    return project


@pytest.fixture(scope="module")
def result(project):
    *_, own = project.built.columns["items"].values()
    wishes = [f"colour='{HOSTILE}'", f"{own.attribute}='{HOSTILE}'"]
    return project.recommend(USER, wish=wishes, model="most-popular")


def formulas(text):
    """Split as with either list separator."""
    readers = (csv.reader(io.StringIO(text, newline=""), delimiter=sign) for sign in ",;")
    return [c for rows in readers for row in rows for c in row if re.match(r"\s*[=+@]", c)]


def test_spreadsheets(project, result):
    problems = (project.path / "problems.csv").read_bytes().decode()
    labels = project.query("SELECT ?label { ?s rdfs:label ?label }").formatted("csv")
    for text in (problems, header("csv") + formatted(result, "csv"), labels):
        assert "'=cmd()" in text
        assert not formulas(text) and not CONTROLS.search(text)
    assert not formulas(csv_lines([["a;=1", "\t=1", "\u00a0+A1*2"]]))
    assert csv_lines([["-17", "a=b", "x; -y"]]) == "-17,a=b,x; -y\n"


def test_the_terminal(project, result):
    explanation = result[0].explanation
    shown = [formatted(result, format_) for format_ in ("text", "table", "json")]
    shown += [repr(project.built), str(result), repr(explanation), explanation.table()]
    shown += [run_cli("explain", "--item", HOSTILE[:-4], "--project", project.path, cwd=".").stderr]
    for text in shown:
        assert "{{7*7}}" in text and not CONTROLS.search(text)


def test_json_keeps_ids_as_they_are(result):
    written = json.loads(formatted(result, "json"))
    assert (written["user_id"], written["items"][0]["item_id"]) == (USER, ITEM)


def test_html_and_charts(result, tmp_path):
    html = result._repr_html_() + result[0].explanation._repr_html_()
    assert "&lt;script&gt;{{7*7}}" in html and "<script>" not in html
    paths = save_charts(result, tmp_path / "charts", "svg")
    assert sorted(paths) == sorted(path for path in tmp_path.rglob("*") if path.is_file())
    for path in paths:
        assert not ElementTree.parse(path).findall(".//{*}script")
    assert "{{7*7}} $x^$" in "".join(ElementTree.parse(paths[0]).getroot().itertext())


def test_reports_and_the_other_charts(project, result, tmp_path):
    opened = Project(project.path, progress=False)
    asked = {"wish": f"colour='{HOSTILE}'", "liked": HOSTILE, "model": "most-popular"}
    test = pl.DataFrame({"user_id": [USER], "item_id": [ITEM]})
    test.write_csv(tmp_path / "<script>{{7*7}}.csv")
    evaluation = opened.report(model="most-popular", test=tmp_path / "<script>{{7*7}}.csv")
    for report in (opened.report(USER, paths=True, **asked), evaluation):
        assert "&lt;script&gt;{{7*7}}" in report.html and "<script>" not in report.html
        assert not CONTROLS.search(report.html) and report._repr_html_().count("<") == 2
    for figure in (result.compare(), result[0].explanation.waterfall()):
        svg = ElementTree.fromstring(render(figure, "svg"))
        assert "{{7*7}} $x^$" in "".join(svg.itertext()) and not svg.findall(".//{*}script")
