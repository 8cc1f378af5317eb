"""Reading the text of reviews."""

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.items import positions
from kgrec.kg.ingest.log import LogColumns
from kgrec.ontology.names import name_key

REVIEW_SCHEMA = {"item": pl.Int32, "text": pl.String}
_TEXT_NAMES = (
    "text",
    "review",
    "reviewtext",
    "reviewbody",
    "body",
    "comment",
    "sentence",
    "content",
)


def read_review_texts(columns: LogColumns, ids: pl.Series) -> pl.DataFrame:
    """One for each user and item, sorted by item, with no word of who wrote it."""
    table = columns.table
    by_key = {name_key(column): column for column in table.cells.columns}
    text = next((by_key[name] for name in _TEXT_NAMES if name in by_key), None)
    if text is None:
        raise KgrecError(f"{table.name} has no text column. Put the name text above the reviews.")
    rows = {
        "user": table.cells[columns.user],
        "item": positions(table.cells[columns.item], ids),
        "text": table.cells[text],
    }
    texts = (
        pl.DataFrame(rows).drop_nulls().group_by("user", "item").agg(pl.col("text").str.join(" "))
    )
    return texts.select(*REVIEW_SCHEMA).sort(pl.all())
