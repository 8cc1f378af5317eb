"""Lists as text, tables, JSON, CSV and HTML."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from kgrec.templates.plain import one_line

if TYPE_CHECKING:
    from kgrec.templates.results import Recommendations

Format = Literal["text", "table", "json", "csv", "html"]

_WIDTH = 96
_INDENT = "    "
_NOT_IN_A_TABLE = {
    "unavailable", "unlisted", "why-not", "alternative", "influence", "counterfactual",
    "generated",
}  # fmt: skip
_CSV_COLUMNS = ("user_id", "item_id", "rank", "score", "title", "match", "explanation")
# A sign before a plain word or number, as in the id -17, makes no spreadsheet run anything.
# Where the list separator is a semicolon, a spreadsheet starts a cell after each of those too.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=\s*(?:=|[-+@](?![\w .-]*$)))")


def header(format_: Format) -> str:
    return csv_lines([_CSV_COLUMNS]) if format_ == "csv" else ""


def formatted(result: "Recommendations", format_: Format) -> str:
    if format_ == "json":
        return as_json(result.to_dict()) + "\n"
    if format_ == "html":
        from kgrec.templates.html import render_html

        return render_html("report", "section", result)
    if format_ == "csv":
        return _as_csv(result)
    return as_text(result, with_tables=format_ == "table") + "\n\n"


def as_json(record: object) -> str:
    """pydantic's encoder takes a fifth of the standard library's time."""
    from pydantic_core import to_json

    return to_json(record, ensure_ascii=True, inf_nan_mode="null").decode()


def as_text(result: "Recommendations", with_tables: bool = False) -> str:
    blocks = [] if result.user_id is None else [one_line(f"For {result.asker} {result.user_id}")]
    blocks += [textwrap.fill(one_line(f"Note: {note}"), _WIDTH) for note in result.notes]
    entries = []
    for item in result:
        is_named_by_id = item.title == item.item_id and " " in item.title
        heading = item.title if is_named_by_id else f"{item.title}  (item {item.item_id})"
        lines = [one_line(f"{item.rank or '-':>2}. {heading}")]
        if item.explanation and with_tables:
            said = zip(item.explanation.reasons, item.explanation.sentences, strict=True)
            lines += _wrapped(" ".join(text for r, text in said if r.kind in _NOT_IN_A_TABLE))
            lines += [_INDENT + one_line(line) for line in item.explanation.table().split("\n")]
        elif item.explanation:
            lines += _wrapped(item.explanation.text)
        else:
            lines[0] += f"  score {item.score:.2f}"
        for detail in item.explanation.details if item.explanation else ():
            lines += _wrapped(detail, indent=2 * _INDENT)
        entries.append("\n".join(lines))
    explained = any(item.explanation for item in result)
    blocks.append(("\n\n" if explained else "\n").join(entries))
    blocks.append("\n".join(line for each in result.details for line in _wrapped(each, "")))
    return "\n\n".join(filter(None, blocks))


def _wrapped(text: str, first_indent: str = _INDENT, indent: str = _INDENT) -> list[str]:
    return textwrap.wrap(
        one_line(text),
        _WIDTH,
        initial_indent=first_indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _as_csv(result: "Recommendations") -> str:
    rows = []
    for item in result:
        why = item.explanation
        explained = (why.match, one_line(why.text)) if why else (None, None)
        title = one_line(item.title)
        rows.append((result.user_id, item.item_id, item.rank, item.score, title, *explained))
    return csv_lines(rows)


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return lines.getvalue()


def _inert(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running what follows as a formula."""
    return cell if cell.isalnum() else _FORMULA.sub("'", one_line(cell))
