"""Reading the lists that another recommender made."""

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.columns import USER_NAMES
from kgrec.kg.ingest.ids import with_one_spelling
from kgrec.kg.ingest.side_tables import item_ids, named_column, read_whole_table
from kgrec.kg.tables.quantities import parse_quantity
from kgrec.kg.tables.reader import TableSource
from kgrec.kg.tables.settings import SettingsByKind
from kgrec.kg.tables.table import Table, map_distinct


def read_lists(source: TableSource, settings: SettingsByKind) -> tuple[str, pl.DataFrame]:
    """The file's name, and its rows as `user` (null if it has none), `item`, `order` and `line`.

    A lower `order` comes first. It is the rank, or else the score negated, or else the line.
    An item that is on one list several times keeps its best place, and `repeats` counts the others.
    """
    table = read_whole_table(source, "lists", settings)
    user = named_column(table, USER_NAMES)
    rank, score = (
        named_column(table, ("rank", "position")),
        named_column(table, ("score", "prediction")),
    )
    order = _figures(table, rank) if rank else -_figures(table, score) if score else table.lines
    rows = pl.DataFrame({"item": item_ids(table), "order": order, "line": table.lines})
    users = with_one_spelling([table.cells[user]])[0] if user else pl.lit(None, pl.String)
    rows = rows.with_columns(user=users, repeats=pl.lit(0, pl.UInt32))
    pair = pl.struct("user", "item")
    if not rows.select(pair.is_first_distinct().all()).item():
        rows = rows.with_columns(repeats=pl.len().over("user", "item") - 1)
        rows = rows.sort("order", "line").filter(pair.is_first_distinct()).sort("line")
    return table.name, rows


def repeat_notes(name: str, rows: pl.DataFrame) -> list[str]:
    """On these rows of `read_lists`."""
    if not (count := rows["repeats"].sum()):
        return []
    return [f"{name} repeats an item on a list, so its best rank counts. Rows left out: {count:,}."]


def _figures(table: Table, column: str) -> pl.Series:
    def read(text: str) -> float | None:
        quantity = parse_quantity(text)
        return quantity.value("." if table.delimiter in (",", None) else ",") if quantity else None

    figures = map_distinct(table.cells[column], read, pl.Float64)
    if (unread := figures.is_null()).any():
        line = table.lines.filter(unread)[0]
        raise KgrecError(
            f"{table.name}, line {line}: {column} is not a number. Give every row one."
        )
    return figures
