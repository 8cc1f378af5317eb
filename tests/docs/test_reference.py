"""docs/cli.md and docs/api.md against the code."""

import re
import runpy
from pathlib import Path

import pytest

import kgrec

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(DOCS / "make_reference.py"))


def test_the_reference_is_up_to_date(script):
    stale = [
        path.name for path, text in script["pages"]().items() if path.read_text("utf-8") != text
    ]
    assert not stale, f"Run `{script['COMMAND']}` to bring {' and '.join(stale)} up to date."


def test_the_api_page_has_every_public_name(script, cars):
    listed = set(
        re.findall(r"(?m)(?:^|^- |`, )`(?:kgrec\.errors\.)?(\w+)", script["ApiPage"]().text())
    )
    result = cars.recommend(wish="seats>=7")
    objects = kgrec.Project, result, result[0], result[0].explanation, cars.query("ASK {}")
    public = {name for each in objects for name in dir(each) if not name.startswith("_")}
    assert (public | set(kgrec.__all__)) - listed == {"report_cover"}
