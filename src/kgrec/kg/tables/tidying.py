"""What is done to every table, whatever its format."""

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables import limits
from kgrec.kg.tables.placeholders import FAILED_FORMULA
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import Table

_TOTAL = (
    r"(?i)^(grand |sub-?|sous-)?(total|totals|totaux|totale|sum|summe|gesamt|gesamtsumme|razem)"
    r"( général| general)?\s*(\(.*\))?:?$"
)
# Pasted, joined and fixed-width text brings zero-width spaces, byte-order marks and NULs.
_PADDING = " \0\t\r\n\v\f\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff"


class NoRowsError(KgrecError):
    pass


def tidied(table: Table, problems: Problems) -> Table:
    """With trimmed cells, and no failed formulas, blank rows, total rows or repeated headers."""
    if table.cells.width:
        _check_lengths(table)
        # One column at a time, so that a large table is never held twice.
        for place, column in enumerate(table.cells.iter_columns()):
            table.cells.replace_column(place, _without_failures(_trimmed(column), table, problems))
        table = _without_summaries(table, problems)
    if not (table.cells.width and len(table)):
        raise NoRowsError(f"{table.name} has no rows of data under a header. Add at least one.")
    return table


def _check_lengths(table: Table) -> None:
    sizes = table.cells.select(pl.all().str.len_bytes().cast(pl.Int64).sum()).row(0)
    limits.check_size(table.name, sum(sizes))
    for column, size in zip(table.cells, sizes, strict=True):
        if size > limits.CELL_LENGTH:
            too_long = table.lines.filter(column.str.len_chars() > limits.CELL_LENGTH)
            if len(too_long):
                raise limits.cell_too_long(table.name, too_long[0])


def _trimmed(column: pl.Series) -> pl.Series:
    trimmed = column.str.strip_chars(_PADDING)
    if trimmed.str.starts_with('="').any():  # how exports keep the zeros of 007 from Excel
        trimmed = trimmed.str.replace(r'^="([\w .-]*)"$', "${1}")
    return trimmed.set(blank, None) if (blank := trimmed == "").any() else trimmed


def _without_failures(column: pl.Series, table: Table, problems: Problems) -> pl.Series:
    """In ids too, or every row whose lookup failed would belong to one user called #N/A."""
    if not (column.str.starts_with("#").any() or column.str.starts_with("Err:").any()):
        return column
    failed = column.str.contains(f"(?i)^{FAILED_FORMULA}$").fill_null(False)
    lines, problem = table.lines.filter(failed), "a failed formula, so taken as blank"
    problems.add(table.name, lines, problem, column.name, column.filter(failed))
    return column.set(failed, None)


def _without_summaries(table: Table, problems: Problems) -> Table:
    first = pl.coalesce(pl.all())
    has_blank = pl.any_horizontal(pl.all().is_null())
    same_as_header = (pl.nth(at) == name for at, name in enumerate(table.cells.columns))
    for problem, test in {
        None: first.is_null(),
        "a total row, so skipped": first.str.contains(_TOTAL) & has_blank,
        "repeats the header, so skipped": pl.all_horizontal(same_as_header),
    }.items():
        found = table.cells.select(test.fill_null(False)).to_series()
        if found.any():
            if problem:
                problems.add(table.name, table.lines.filter(found), problem)
            table = table.filter(~found)
    return table
