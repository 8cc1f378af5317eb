"""Finding the header and the data among the rows of a sheet."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median_low

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables import limits
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import Table, column_names

ROWS_SCHEMA = pl.Schema({"line": pl.Int64(), "cells": pl.List(pl.String)})

_OPENING_ROWS = 50
_NUMBER = re.compile(r"[-.,]*\d[-\d.,]*")
_IS_FILLED = pl.col("cells").list.join("").str.contains(r"\S")


def table_from_rows(
    chunks: Iterable[pl.DataFrame], name: str, problems: Problems, delimiter: str | None
) -> Table:
    """Each chunk holds some rows, as in `ROWS_SCHEMA`."""
    filled = (chunk.filter(_IS_FILLED) for chunk in chunks)
    first = _opening(filled, name)
    opening = first["cells"].head(_OPENING_ROWS)
    limits.check_shape(name, 1, opening.list.len().to_numpy().max())
    at = _header_position(opening.to_list())
    titles = opening.head(at).list.join(" ").str.strip_chars()
    problems.add(name, first["line"].head(at), "above the header, so skipped", values=titles)

    header = column_names(opening[at])
    if figure := next(filter(_NUMBER.fullmatch, header), None):
        problems.notes.append(
            f"Line {first['line'][at]} of {name} was taken for the header, though it holds "
            f"{figure!r}. If it is a row of data, put the columns' names above it."
        )
    columns = [pl.col("cells").list.get(n, null_on_oob=True) for n in range(len(header))]
    parts, lines, count = [], [], 0
    for chunk in chain([first.slice(at + 1)], filled):
        count += len(chunk)
        limits.check_shape(name, count, len(header))
        rows = _without_long_rows(chunk, len(header), name, problems)
        parts.append(rows.select(column.alias(str(n)) for n, column in enumerate(columns)))
        lines.append(rows["line"])
    cells = pl.concat(parts)
    cells.columns = header
    return Table(name, cells, pl.concat(lines), delimiter)


def header_line(rows: pl.DataFrame) -> int:
    opening = rows.filter(_IS_FILLED).head(_OPENING_ROWS)
    return opening["line"][_header_position(opening["cells"].to_list())] if len(opening) else 0


def _opening(chunks: Iterator[pl.DataFrame], name: str) -> pl.DataFrame:
    rows = pl.DataFrame(schema=ROWS_SCHEMA)
    while len(rows) < _OPENING_ROWS and (chunk := next(chunks, None)) is not None:
        rows = pl.concat([rows, chunk])
    if not len(rows):
        raise KgrecError(f"{name} is empty. It needs a header line and at least one row.")
    return rows


def _extent(cells: list[str]) -> int:
    """The position of the last cell that isn't blank, from 1."""
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _header_position(rows: list[list[str]]) -> int:
    """The first row as wide as the data. A title above it is narrower."""
    usual = median_low(map(_extent, rows[len(rows) // 2 :]))
    filled = [[cell for cell in cells if cell.strip()] for cells in rows]
    margin = min(next((n for n, c in enumerate(cells) if c.strip()), 0) for cells in rows)
    for position, cells in enumerate(rows):
        if _extent(cells) >= usual and 2 * len(filled[position]) >= usual - margin:
            # A header may have years among its names, but a row of data has more figures.
            figures = sum(bool(_NUMBER.fullmatch(cell.strip())) for cell in filled[position])
            narrower = [len(above) for above in filled[:position] if len(above) > 1]
            if not figures or 2 * max(narrower, default=0) < usual - margin:
                return position
            break
    return next((position for position, cells in enumerate(filled) if len(cells) > 1), 0)


def _without_long_rows(
    rows: pl.DataFrame, width: int, name: str, problems: Problems
) -> pl.DataFrame:
    surplus = pl.col("cells").list.slice(width).list.join("").str.contains(r"\S")
    too_long = rows.filter(pl.col("cells").list.len() > width).filter(surplus)
    if not len(too_long):
        return rows
    problems.add(
        name,
        too_long["line"],
        "more cells than the header, so skipped: quote cells that hold the separator",
        values=too_long["cells"].list.join(" | "),
    )
    return rows.filter(~surplus)
