"""Keeping each item's number from one day's file to the next, where there is no id column."""

from collections.abc import Collection, Sequence

import polars as pl

from kgrec.errors import KgrecError, suggest
from kgrec.kg.tables.table import Table

NUMBER = "kgrec number"
"""The column that holds the numbers. Its name is one that no file will have."""


def numbered(cells: pl.DataFrame) -> pl.DataFrame:
    """The first build's rows, from 1."""
    return cells.with_columns(pl.int_range(1, pl.len() + 1).cast(pl.String).alias(NUMBER))


def renumbered(
    table: Table,
    known: pl.DataFrame,
    key: Sequence[str],
    changeable: Collection[str],
    last_columns: Sequence[str],
) -> pl.Series:
    """Each row's earlier number, or a new one. `known` has every row ever numbered, newest first.

    Rows match by the key or else by content. Failing that, one that differs only in a changeable
    column, such as its price, matches if there is just one such on each side.
    """
    shared = [column for column in table.cells.columns if column in known.columns]
    for column in key:
        if column not in shared:
            raise KgrecError(
                f"The key column {column!r} in kgrec.toml is not in both {table.name} and the "
                f"earlier items. {suggest(column, shared)}"
            )
    steady = [column for column in shared if column not in changeable]
    lost = [c for c in last_columns if c not in (*shared, *changeable, NUMBER)]
    if lost and len(lost) >= len(steady) and not key:
        raise KgrecError(
            f"{table.name} has no ids, and lacks the columns {', '.join(map(repr, lost))}, so its "
            "rows can't be matched with the earlier items. Give the columns their earlier names, "
            "or name one that tells items apart: in kgrec.toml, under [update], set "
            'key = ["COLUMN"].'
        )
    passes = [(list(key), False)] if key else []
    # Rows that look alike may have differed in a column that is gone.
    passes += [(shared, bool(lost))] + ([(steady, True)] if len(steady) > 1 and not key else [])
    numbers = pl.repeat(None, len(table), dtype=pl.String, eager=True)
    for columns, needs_unique in passes if shared else ():
        today = table.cells.with_row_index("row").filter(numbers.is_null())
        earlier = known.filter(~pl.col(NUMBER).is_in(numbers.drop_nulls().implode()))
        sides = [
            _signed(rows, columns, keep, needs_unique)
            for rows, keep in ((today, "row"), (earlier, NUMBER))
        ]
        pairs = sides[0].join(sides[1], on=["content", "copy"])
        if len(pairs):
            numbers.scatter(pairs["row"], pairs[NUMBER])
    last = known[NUMBER].cast(pl.Int64).max()
    return numbers.fill_null((numbers.is_null().cum_sum().cast(pl.Int64) + last).cast(pl.String))


def _signed(rows: pl.DataFrame, columns: list[str], keep: str, needs_unique: bool) -> pl.DataFrame:
    """Each row's content, and which copy of that content it is."""
    # A spreadsheet that saves 19990 as 19990.0, $19,990 or 19.990 € has changed nothing.
    plain = (
        pl.col(columns)
        .str.to_lowercase()
        .str.replace_all(r"[\s\p{Sc}]", "")
        .str.replace_all(r"[.,]00?$|[.,'’]", "")
    )
    content = pl.concat_str(plain.fill_null(""), separator="\x1f")
    signed = rows.select(keep, content=content).filter(pl.col("content").str.contains("[^\x1f]"))
    if needs_unique:
        signed = signed.unique("content", keep="none")
    return signed.with_columns(copy=pl.int_range(pl.len()).over("content"))
