"""Reading the interaction log."""

from dataclasses import dataclass

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import ITEM_NAMES, USER_NAMES, Column, Reading
from kgrec.kg.ingest.ids import positions
from kgrec.kg.ingest.verdicts import read_verdicts
from kgrec.kg.interactions import Interactions
from kgrec.kg.tables.dates import read_times, shown_order
from kgrec.kg.tables.table import Table
from kgrec.ontology.names import name_key

_TIME_NAMES = (
    "timestamp", "datetime", "ts", "created at", "event time", "rated at", "viewed at",
    "unix review time", "horodatage", "zeitstempel", "date", "event date", "review date", "datum",
    "fecha",
)  # fmt: skip
# Alone these may hold a whole timestamp. Beside a date they hold the time of day.
_CLOCK_NAMES = ("time", "zeit", "uhrzeit", "heure", "hora")
_SAMPLE_ROWS = 100_000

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
    by_name = [column for column in others if column.lower().endswith(("id", "imdb"))]
    if ids is not None:
        # An id under another name, such as movieId, shows itself by being in the catalogue.
        sample = table.cells.gather_every(len(table) // _SAMPLE_ROWS + 1)
        shares = {c: sample[c].is_in(ids.implode()).sum() / len(sample) for c in others}
        named = [column for column in by_name if column.lower() != "id"]
        by_name = [c for c in named if shares[c] > 0.5] + [
            c for c in others if shares[c] > 0.9 and not sample[c].str.contains(r"^\d+$").any()
        ]
        if not by_name:
            by_name = [c for c in named if 2 * positions(sample[c], ids).count() > len(sample)]
        # One day's items may all be unknown.
        by_name += named if reading.is_update and len(named) == 1 else []
    as_in_items = [id_column] if id_column and id_column.lower() != "id" else []
    item = reading.require(table, "interactions", "item", (*ITEM_NAMES, *as_in_items, *by_name))
    return LogColumns(reading.without_blanks(table, user, item), user, item)


def read_log(columns: LogColumns, ids: pl.Series, reading: Reading) -> pl.DataFrame:
    """One row for each user and item, the latest, as in `LOG_SCHEMA`."""
    table = columns.table
    items = positions(table.cells[columns.item], ids)
    if items.is_null().all():
        example = f"it has {table.cells[columns.item][0]!r}" if len(table) else "its ids are blank"
        finding = (
            f"No item in {table.name} is in the catalogue: {example}, and the catalogue has "
            f"{ids[0]!r}."
        )
        if not reading.is_update:
            raise KgrecError(
                f"{finding} Use the same ids in both, or name the id column: "
                + reading.remedy("items", "COLUMN", 'role = "id"')
            )
        reading.problems.notes.append(
            f"{finding} So no row was added. If the items are new, update again with this log "
            "and an --items file that has them."
        )
    verdicts = read_verdicts(table, reading)
    log = pl.DataFrame(
        {
            "user": table.cells[columns.user],
            "item": items,
            "rating": verdicts["rating"],
            "time": _times(table, reading),
            "positive": verdicts["positive"],
            "line": table.lines,
            "text": table.cells[columns.item],
        }
    )
    reading.ignore_rest(table, "interactions")

    def drop(rows: pl.DataFrame, unwanted: pl.Expr, problem: str) -> pl.DataFrame:
        marks = rows.select(unwanted).to_series()
        found = rows.filter(marks)
        reading.problems.add(table.name, found["line"], problem, columns.item, found["text"])
        return rows.filter(~marks) if len(found) else rows

    log = drop(log, pl.col("item").is_null(), "not in the catalogue, so skipped")
    # Only rows whose pair may come twice need sorting. Hashes find them, and decide nothing.
    hashes = log.select(pl.col("user").hash() ^ pl.col("item").hash(1)).to_series()
    in_order = hashes.sort()
    may_repeat = hashes.is_in(in_order.filter(in_order == in_order.shift()).implode())
    # Looking at an item again doesn't take back the one star that it was given.
    again = log.filter(may_repeat).sort("time", maintain_order=True)
    again = again.with_columns(pl.col("rating", "positive").forward_fill().over("user", "item"))
    repeated = ~pl.struct("user", "item").is_last_distinct()
    latest = drop(again, repeated, "the same user and item come again, and the latest counts")
    log = pl.concat([log.filter(~may_repeat), latest])
    log = log.with_columns(pl.col("positive").fill_null(True))
    return log.select(*LOG_SCHEMA).cast(pl.Schema(LOG_SCHEMA))


def as_interactions(log: pl.DataFrame, users: pl.Series, item_count: int) -> Interactions:
    """Ties in time go by item, so that no order of rows, or of triples, changes a result."""
    rows = log.with_columns(positions(log["user"], users)).sort("user", "time", "item")
    return Interactions(
        users=rows["user"].to_numpy(),
        items=rows["item"].to_numpy(),
        ratings=rows["rating"].fill_null(float("nan")).to_numpy(),
        times=rows["time"].fill_null(float("nan")).to_numpy(),
        positive=rows["positive"].to_numpy(),
        user_count=len(users),
        item_count=item_count,
    )


def _times(table: Table, reading: Reading) -> pl.Series:
    undated = pl.repeat(None, len(table), dtype=pl.Float64, eager=True)
    name = reading.find(table, "interactions", "timestamp", (*_TIME_NAMES, *_CLOCK_NAMES))
    if name is None:
        return undated
    texts = table.cells[name]
    named = (column for column in table.cells if name_key(column.name) in _CLOCK_NAMES)
    clocks = [column.name for column in named if column.str.contains(r"^\d\d?:\d\d").all()]
    clock = reading.find(table, "interactions", "clock", clocks)
    if clock and not texts.str.contains(":").any():
        texts = (texts + " " + table.cells[clock]).fill_null(texts)
    cells = Cells.of(table, "interactions", name, texts, pl.int_range(len(table), eager=True))
    cells.report_placeholders(reading)
    edit = reading.edit("interactions", name)
    order = edit.dates or shown_order(cells.rows["text"]) or reading.dates
    reading.record("interactions", name, edit.filled_from(Column(role="timestamp", dates=order)))
    if not len(cells.rows):
        return undated
    remedy = reading.remedy("interactions", name, "SETTING")
    seconds = read_times(cells.rows["text"], order, f"{table.name}, column {name!r}", remedy)
    cells.report(reading, cells.rows.filter(seconds.is_null()), "not a date, so taken as undated")
    return undated.scatter(cells.rows["item"], seconds)
