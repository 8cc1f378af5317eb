"""An explanation as a table."""

import unicodedata
from collections.abc import Sequence

from kgrec.explain.explanation import AttributeMatch, Explanation
from kgrec.templates.phrases import percent, shown_match_value, wanted
from kgrec.templates.plain import one_line
from kgrec.templates.steps import NO_SCORE

HEADINGS = ("Attribute", "Source", "Wanted", "This one", "Status", "Match")
_DRIVERS_NAMED = 5


def match_rows(explanation: Explanation) -> list[tuple[str, ...]]:
    """One row for each attribute, and then the overall match."""
    rows = [_row(match) for match in explanation.attributes]
    return [*rows, ("overall", "", "", "", "", percent(explanation.match))] if rows else []


def _row(match: AttributeMatch) -> tuple[str, ...]:
    source = "required" if match.preference.required else match.source
    value = shown_match_value(match)
    return match.name, source, wanted(match.preference), value, match.status, percent(match.match)


def score_sum(explanation: Explanation) -> str:
    """The score as its baseline plus its largest drivers, with the rest as one figure."""
    if explanation.baseline is None:
        return NO_SCORE
    drivers = sorted(explanation.drivers, key=lambda driver: -abs(driver.contribution))
    terms = [(driver.name, driver.contribution) for driver in drivers[:_DRIVERS_NAMED]]
    if rest := drivers[_DRIVERS_NAMED:]:
        terms.append(("the rest", sum(driver.contribution for driver in rest)))
    score = explanation.baseline + sum(value for _, value in terms)
    parts = "".join(f", {name} {value:+.2f}" for name, value in terms)
    return f"Score {score:.2f}: baseline {explanation.baseline:.2f}{parts}"


def text_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines with aligned columns. Nothing is cut to fit a terminal, so no figure is lost."""
    cells = [[one_line(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return [
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    ]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.combining(char) > 0 for char in text)
