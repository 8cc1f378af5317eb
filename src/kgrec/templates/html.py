"""Results as HTML, for notebooks."""

import base64
from functools import cache
from typing import Any

import jinja2

from kgrec.templates.phrases import percent
from kgrec.templates.table import HEADINGS, match_rows, score_sum


@cache
def _macros() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("kgrec.templates", "pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "base64": lambda data: base64.b64encode(data).decode(),
        "match_rows": match_rows,
        "percent": percent,
        "score_sum": score_sum,
    }
    return environment.get_template("results.html.j2", globals={"headings": HEADINGS}).module


def render_html(macro: str, result: Any) -> str:
    return str(getattr(_macros(), macro)(result))
