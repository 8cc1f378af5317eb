"""Finding the header and the data among the rows of a sheet."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from statistics import median_low

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import Table

Row = tuple[int, list[str]]
"""A line number and its cells."""

_CHUNK_ROWS = 100_000
_TOTAL = r"(?i)^(grand |sub)?(total|totals|totaux|sum|summe|gesamt)\s*:?$"
_NUMBER = re.compile(r"[-\d.,]+")


def table_from_rows(rows: Iterator[Row], name: str, problems: Problems, delimiter: str) -> Table:
    opening = list(islice((row for row in rows if _extent(row[1])), 50))
    if not opening:
        raise KgrecError(f"{name} is empty. It needs a header line and at least one row.")
    at = _header_position([cells for _, cells in opening])
    above = opening[:at]
    texts = [" ".join(cells).strip() for _, cells in above]
    problems.add(name, [n for n, _ in above], "above the header, so skipped", values=texts)

    header = _column_names(opening[at][1])
    data = _fitted(chain(opening[at + 1 :], rows), len(header), name, problems)
    table = _without_summaries(_collect(data, header, name, delimiter), problems)
    if not len(table):
        raise KgrecError(f"{name} has a header but no rows that fit it. Add at least one.")
    return table


def _extent(cells: list[str]) -> int:
    """The position of the last cell that isn't blank, from 1."""
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _header_position(rows: list[list[str]]) -> int:
    """The first row as wide as the data. A title above it is narrower."""
    usual = median_low(map(_extent, rows[len(rows) // 2 :]))
    filled = [[cell for cell in cells if cell.strip()] for cells in rows]
    for position, cells in enumerate(rows):
        if _extent(cells) >= usual and 2 * len(filled[position]) >= usual:
            if not any(_NUMBER.fullmatch(cell.strip()) for cell in filled[position]):
                return position
            break
    return next((position for position, cells in enumerate(filled) if len(cells) > 1), 0)


def _column_names(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or f"Unnamed: {place}"
        names[f"{name} ({place})" if name in names else name] = None
    return list(names)


def _fitted(rows: Iterator[Row], width: int, name: str, problems: Problems) -> Iterator[Row]:
    too_long: list[Row] = []
    for row in rows:
        line, cells = row
        if len(cells) == width:
            yield row
        elif _extent(cells) > width:
            too_long.append(row)
        else:
            yield line, (cells + [""] * width)[:width]
    problems.add(
        name,
        [line for line, _ in too_long],
        "more cells than the header, so skipped: quote cells that hold the separator",
        values=[" | ".join(cells) for _, cells in too_long],
    )


def _collect(rows: Iterator[Row], header: list[str], name: str, delimiter: str) -> Table:
    schema = dict.fromkeys(header, pl.String)
    parts, lines = [pl.DataFrame(schema=schema)], [pl.Series("line", [], pl.Int64)]
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        lines.append(pl.Series("line", [line for line, _ in chunk], pl.Int64))
        columns = {name: [cells[at] for _, cells in chunk] for at, name in enumerate(header)}
        parts.append(pl.DataFrame(columns, schema=schema))
    cells = pl.concat(parts).select(pl.all().str.strip_chars().replace("", None))
    table = Table(name, cells, pl.concat(lines), delimiter)
    return table.filter(cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series())


def _without_summaries(table: Table, problems: Problems) -> Table:
    """Drop total rows, and the headers that joining two exports repeats."""
    columns = [pl.nth(at) for at in range(table.cells.width)]
    first = pl.coalesce(columns)
    has_blank = pl.any_horizontal(column.is_null() for column in columns)
    same_as_header = (c == name for c, name in zip(columns, table.cells.columns, strict=True))
    for problem, test in {
        "a total row, so skipped": first.str.contains(_TOTAL) & has_blank,
        "repeats the header, so skipped": pl.all_horizontal(same_as_header),
    }.items():
        found = table.cells.select(test.fill_null(False)).to_series()
        problems.add(table.name, table.lines.filter(found), problem)
        table = table.filter(~found)
    return table
