"""Results as HTML, for notebooks and reports. It holds no script, and loads nothing."""

from functools import cache
from typing import Any

import jinja2

from kgrec.templates import spokes, steps, text_wording
from kgrec.templates.phrases import counted, percent
from kgrec.templates.plain import one_line, shorten
from kgrec.templates.table import match_rows
from kgrec.templates.train_report import largest_shares

_FILTERS = (
    counted, largest_shares, match_rows, percent, shorten,
    steps.extent, steps.score_steps, text_wording.document_line, text_wording.runs,
)  # fmt: skip


@cache
def _macros(file: str) -> Any:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("kgrec.templates", "pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {each.__name__: each for each in _FILTERS}
    environment.globals |= {
        "spokes": spokes,
        "NO_SCORE": steps.NO_SCORE,
        "LISTED_TERMS": text_wording.LISTED_TERMS,
    }
    return environment.get_template(f"{file}.html.j2").module


def render_html(file: str, macro: str, *arguments: Any) -> str:
    page = str(getattr(_macros(file), macro)(*arguments))
    # Escaping for HTML leaves in what steers a terminal or flips the writing direction.
    lines = (one_line(line).strip() for line in page.split("\n"))
    return "".join(f"{line}\n" for line in lines if line)


def notebook_html(file: str, macro: str, result: Any) -> str:
    return render_html("results", "cell", getattr(_macros(file), macro)(result))
