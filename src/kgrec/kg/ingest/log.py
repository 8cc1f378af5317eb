"""Reading the interaction log."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import ITEM_NAMES, USER_NAMES, Column, Reading, Role
from kgrec.kg.ingest.items import positions
from kgrec.kg.tables.dates import read_times
from kgrec.kg.tables.quantities import parse_quantity
from kgrec.kg.tables.table import Table, map_distinct

_RATING_NAMES = (
    "rating", "stars", "star rating", "score", "overall", "user rating", "liked", "note",
    "bewertung", "sterne", "valoracion", "calificacion", "puntuacion",
)  # fmt: skip
_TIME_NAMES = (
    "timestamp", "time", "date", "datetime", "ts", "created at", "event time", "event date",
    "rated at", "viewed at", "review date", "unix review time", "horodatage", "datum",
    "zeitstempel", "zeit", "fecha",
)  # fmt: skip
_VERDICTS = {"yes": 1.0, "true": 1.0, "like": 1.0, "no": 0.0, "false": 0.0, "dislike": 0.0}
_SCALE_TOPS = (1, 5, 10, 20, 100)
# 3.5 of 5 stars, or 7 of 10.
_LIKED_SHARE = 0.7

LOG_SCHEMA = {
    "user": pl.String,
    "item": pl.Int32,
    "rating": pl.Float32,
    "time": pl.Float64,
    "positive": pl.Boolean,
}


@dataclass(frozen=True, eq=False)
class LogColumns:
    table: Table
    user: str
    item: str


def find_log_columns(
    table: Table, reading: Reading, ids: pl.Series | None, id_column: str | None
) -> LogColumns:
    user = reading.require(table, "interactions", "user", USER_NAMES)
    others = [column for column in table.cells.columns if column != user]
    by_name = [column for column in others if column.lower().endswith("id")]
    if ids is not None:
        # An id under another name, such as movieId, shows itself by being in the catalogue.
        shares = {c: table.cells[c].is_in(ids.implode()).sum() / len(table) for c in others}
        by_name = [c for c in by_name if shares[c] > 0.5 and c.lower() != "id"] + [
            c for c in others if shares[c] > 0.9 and not table.cells[c].str.contains(r"^\d+$").any()
        ]
    as_in_items = [id_column] if id_column and id_column.lower() != "id" else []
    item = reading.require(table, "interactions", "item", (*ITEM_NAMES, *as_in_items, *by_name))
    return LogColumns(reading.without_blanks(table, user, item), user, item)


def read_log(columns: LogColumns, ids: pl.Series, reading: Reading) -> pl.DataFrame:
    """One row for each user and item, the latest, as in `LOG_SCHEMA`."""
    table = columns.table
    items = positions(table.cells[columns.item], ids)
    if items.is_null().all():
        example = f"it has {table.cells[columns.item][0]!r}" if len(table) else "its ids are blank"
        raise KgrecError(
            f"No item in {table.name} is in the catalogue: {example}, and the catalogue has "
            f"{ids[0]!r}. Use the same ids in both, or name the id column: "
            + reading.remedy("items", "COLUMN", 'role = "id"')
        )
    ratings, liked_from = _ratings(table, reading)
    log = pl.DataFrame(
        {
            "user": table.cells[columns.user],
            "item": items,
            "rating": ratings,
            "time": _times(table, reading),
            "positive": (ratings >= liked_from).fill_null(True),
            "line": table.lines,
            "text": table.cells[columns.item],
        }
    ).sort("user", "time", maintain_order=True)
    reading.ignore_rest(table, "interactions")

    def drop(rows: pl.DataFrame, unwanted: pl.Expr, problem: str) -> pl.DataFrame:
        marks = rows.select(unwanted).to_series()
        found = rows.filter(marks)
        reading.problems.add(table.name, found["line"], problem, columns.item, found["text"])
        return rows.filter(~marks)

    log = drop(log, pl.col("item").is_null(), "not in the catalogue, so skipped")
    repeated = ~pl.struct("user", "item").is_last_distinct()
    log = drop(log, repeated, "the same user and item come again, and the latest counts")
    return log.select(*LOG_SCHEMA).cast(pl.Schema(LOG_SCHEMA))


def _optional_cells(
    table: Table, reading: Reading, role: Role, names: Sequence[str]
) -> Cells | None:
    name = reading.find(table, "interactions", role, names)
    rows = pl.int_range(len(table), eager=True)
    return Cells.of(table, "interactions", name, table.cells[name], rows) if name else None


def _by_row(table: Table, cells: Cells | None = None, values: pl.Series | None = None) -> pl.Series:
    column = pl.repeat(None, len(table), dtype=pl.Float64, eager=True)
    return column.scatter(cells.rows["item"], values) if cells and len(cells.rows) else column


def _ratings(table: Table, reading: Reading) -> tuple[pl.Series, float]:
    cells = _optional_cells(table, reading, "rating", _RATING_NAMES)
    if cells is None:
        return _by_row(table), 0
    edit = reading.edit("interactions", cells.name)
    values = map_distinct(cells.rows["text"], _rating, pl.Float64)
    known = values.drop_nulls().to_numpy()
    # The 99th percentile, so that one mistyped 55 doesn't turn five stars into a hundred.
    highest = np.quantile(known, 0.99, method="higher") if len(known) else np.inf
    top = next((top for top in _SCALE_TOPS if highest <= top), None)
    if edit.liked_from is None and (top is None or (known == 1).all()):
        # Counts, or a 1 on every row, say that something happened and not that it was liked.
        reading.record("interactions", cells.name, Column(role="ignore"))
        return _by_row(table), 0
    liked_from = edit.liked_from
    if liked_from is None:
        assert top
        liked_from = _LIKED_SHARE * top
        values = values.set((values > top).fill_null(False), None)
    cells.report(reading, cells.rows.filter(values.is_null()), "not a rating, so taken as unrated")
    reading.record("interactions", cells.name, Column(role="rating", liked_from=liked_from))
    return _by_row(table, cells, values), liked_from


def _rating(text: str) -> float | None:
    quantity = parse_quantity(text)
    return quantity.value(".") if quantity else _VERDICTS.get(text.lower())


def _times(table: Table, reading: Reading) -> pl.Series:
    cells = _optional_cells(table, reading, "timestamp", _TIME_NAMES)
    if cells is None or not len(cells.rows):
        return _by_row(table)
    order = reading.edit("interactions", cells.name).dates
    remedy = reading.remedy("interactions", cells.name, "SETTING")
    seconds = read_times(cells.rows["text"], order, f"{table.name}, column {cells.name!r}", remedy)
    cells.report(reading, cells.rows.filter(seconds.is_null()), "not a date, so taken as undated")
    return _by_row(table, cells, seconds)
