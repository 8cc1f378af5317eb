import csv
import io
import itertools
import re
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from kgrec.templates.chart_files import save_charts
from kgrec.templates.formats import formatted, header
from kgrec.templates.phrases import percent

HOSTILE = "=cmd() <script>{{7*7}} $x^$ \x1b[31m"


def chart_texts(explanation):
    svg = ElementTree.fromstring(explanation.chart_bytes("svg"))
    return [element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_text_table_and_chart_carry_the_same_figures(cars):
    wishes = ["price<=15000", "seats>=7", "mileage<=60000", "fuel=diesel"]
    for item in cars.recommend(wish=wishes, n=3):
        explanation = item.explanation
        table, chart = explanation.table().split("\n"), chart_texts(explanation)
        overall = f"{round(100 * explanation.match)}%"
        assert f"Match {overall}" in explanation.text
        assert re.fullmatch(f"overall +{overall}", table[-2])
        assert f"Overall match {overall}" in chart
        for line, attribute in zip(table[2:], explanation.attributes, strict=False):
            name, _, _, value, _, match = re.split("  +", line)
            assert match == f"{round(100 * attribute.match)}%"
            assert chart[chart.index(f"{name}  {match}") + 1] == value
            assert value in explanation.text


def test_only_a_full_match_reads_as_100_percent():
    assert [percent(share) for share in (1, 0.999, 0.664, None)] == [
        "100%",
        "99%",
        "66%",
        "unknown",
    ]


@pytest.mark.parametrize("count", [1, 2, 3, 8, 15])
def test_chart_labels_neither_overlap_nor_leave_the_picture(build, count):
    names = [f"a_rather_long_attribute_{letter}" for letter in "abcdefghijklmno"[:count]]
    value = "an uncommonly long-winded descriptive value"
    rows = [
        ["id", *names],
        ["x", *([value, ""] * 8)[:count]],
        *[[y, *[value] * count] for y in "yzvw"],
    ]
    project = build(items="\n".join(",".join(row) for row in rows))
    figure = project.explain("x", wish=[f"{name}={value}" for name in names])[0].explanation.chart()
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer).padded(-1) for text in figure.texts]
    assert len(boxes) >= 2 * count + 2
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


def test_charts_are_repeatable(cars):
    first, second = (cars.explain("golf", wish="seats>=7")[0].explanation for _ in range(2))
    assert first.chart_bytes().startswith(b"\x89PNG")
    assert [first.chart_bytes(f) for f in ("png", "svg")] == [
        second.chart_bytes(f) for f in ("png", "svg")
    ]


def test_a_notebook_shows_text_table_and_chart(cars):
    html = cars.explain("prius", wish="price<=20000")[0].explanation._repr_html_()
    assert "1,500 under your limit" in html
    assert re.search(r"<td[^>]*>at most 20,000</td>", html)
    assert 'aria-label="Radar chart' in html


def test_users_text_stays_text(build, tmp_path):
    project = build(items=f"id,title,price\n../x,{HOSTILE},5\n-17,Plain,6\n")
    result = project.recommend(wish="price<=5")
    rows = list(csv.DictReader(io.StringIO(header("csv") + formatted(result, "csv"))))
    assert [row["item_id"] for row in rows] == ["../x", "-17"]
    assert rows[0]["title"].startswith("'=cmd()")
    assert all(
        "\x1b" not in formatted(result, format_) for format_ in ("text", "table", "json", "csv")
    )
    assert "<script>" not in result._repr_html_() + result[0]._repr_html_()
    assert "{{7*7}} $x^$" in chart_texts(result[0].explanation)[0]
    paths = save_charts(result, tmp_path / "charts", "png")
    assert sorted(paths) == sorted((tmp_path / "charts").iterdir())
