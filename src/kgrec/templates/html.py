"""Results as HTML, for notebooks."""

import base64
from functools import cache
from typing import Any

import jinja2

from kgrec.templates.phrases import percent
from kgrec.templates.plain import one_line
from kgrec.templates.table import HEADINGS, match_rows, score_sum
from kgrec.templates.text_wording import document_line, runs, topic_terms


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
        "png": _png,
        "score_sum": score_sum,
        **{each.__name__: each for each in (document_line, runs, topic_terms)},
    }
    return environment.get_template("results.html.j2", globals={"headings": HEADINGS}).module


def _png(figure: Any) -> bytes:
    from kgrec.templates.pictures import render

    return render(figure, "png")


def render_html(macro: str, result: Any) -> str:
    page = str(getattr(_macros(), macro)(result))
    # Escaping for HTML leaves in what steers a terminal or flips the writing direction.
    return "\n".join(map(one_line, page.split("\n")))
