"""Reading texts: the documents that belong to items, and the queries that ask for items."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.columns import ITEM_NAMES, Column, Reading
from kgrec.kg.ingest.ids import positions
from kgrec.kg.ingest.side_tables import named_column, read_whole_table
from kgrec.kg.tables.reader import TableSource
from kgrec.kg.tables.settings import SettingsByKind
from kgrec.kg.tables.table import Table
from kgrec.ontology.names import name_key

# An article_id is the document's own here, though it is an item's in a shop's log.
# An expert's papers name their venues too, and a product's reviews their experts.
_OWNER_NAMES = (
    "item_id", "product_id", "expert", "expert_id", "venue", "venue_id", "journal", "journal_id",
    *(name for name in ITEM_NAMES if "article" not in name),
)  # fmt: skip
_ID_NAMES = ("document_id", "doc_id", "article_id", "paper_id", "review_id", "pmid", "doi", "id")
_BODY_NAMES = ("abstract", "keywords", "text")
_OTHER_BODY_NAMES = ("summary", "description", "review", "review_text", "body", "content")
_YEAR = r"\b(1[5-9]\d\d|20\d\d)\b"
_LABEL_LENGTH = 100


@dataclass(frozen=True, eq=False)
class DocumentRows:
    table: Table
    owner_column: str
    rows: pl.DataFrame
    """`id`, `year`, `title` and `body`, row for row with the table."""

    @property
    def owners(self) -> pl.Series:
        return self.table.cells[self.owner_column]

    def of_items(self, ids: pl.Series, reading: Reading) -> pl.DataFrame:
        """With `item`, a position among `ids`, and a `label` to show each by."""
        items = positions(self.owners, ids)
        strays = self.table.filter(items.is_null())
        if len(strays) == len(self.table):
            raise KgrecError(
                f"{strays.name}: nothing in the column {self.owner_column!r}, such as "
                f"{self.owners[0]!r}, is an item's id, such as {ids[0]!r}. Name the right "
                "column: "
                + reading.remedy("documents", "COLUMN", 'role = "item"')
                + ' Or, under [columns.items], give the column that matches it role = "id".'
            )
        _report(reading, strays, "not an item of the catalogue, so skipped", self.owner_column)
        opening = pl.col("body").str.head(_LABEL_LENGTH)
        opening = pl.when(opening == pl.col("body")).then(opening).otherwise(opening + "…")
        label = pl.when(pl.col("title") != "").then("title").otherwise(opening)
        return self.rows.with_columns(item=items, label=label).drop_nulls("item")


def read_document_rows(
    table: Table, reading: Reading, item_columns: Collection[str]
) -> DocumentRows:
    # Of `venue` and `venue_id`, the id links to an items table that has it.
    keys = {name_key(column) for column in item_columns}
    links = [name for name in _OWNER_NAMES if name.endswith("_id") and name_key(name) in keys]
    owner = reading.require(table, "documents", "item", ("item_id", *links, *_OWNER_NAMES))
    id_ = reading.find(table, "documents", "id", _ID_NAMES)
    title = reading.find(table, "documents", "title", ("title", "headline"))
    year = reading.find(table, "documents", "timestamp", ("year", "date", "published"))
    bodies = _body_columns(table, reading)
    if not (title or bodies):
        raise KgrecError(
            f"{table.name} has no title, abstract, keywords or text column. Rename the right "
            "one, or name it: " + reading.remedy("documents", "COLUMN", 'role = "text"')
        )
    reading.ignore_rest(table, "documents")
    table = reading.without_blanks(table, owner)
    texts = pl.col([*filter(None, [title]), *bodies])
    has_text = table.cells.select(pl.any_horizontal(texts.is_not_null())).to_series()
    _report(reading, table.filter(~has_text), "no text, so skipped", None)
    table = table.filter(has_text)
    if id_:
        # One id may belong to several items, as a paper does to its authors.
        is_last = pl.struct(owner, id_).is_last_distinct() | pl.col(id_).is_null()
        counts = table.cells.select(is_last).to_series()
        problem = "the id comes again further down, and the last row counts"
        _report(reading, table.filter(~counts), problem, id_)
        table = table.filter(counts)
    if not len(table):
        raise KgrecError(f"{table.name} has no row with both {owner} and a text. Fill them in.")
    by_line = "L" + table.lines.cast(pl.String)
    rows = _texts(table, title, bodies).with_columns(
        id=table.cells[id_].fill_null(by_line) if id_ else by_line,
        year=_years(table, year, reading) if year else pl.lit(None, pl.Int32),
    )
    return DocumentRows(table, owner, rows)


def read_queries(source: TableSource, settings: SettingsByKind) -> pl.DataFrame:
    """`id`, `title` and `body`. Without an id column, they are numbered by data row from 1."""
    table = read_whole_table(source, "queries", settings)
    id_ = named_column(table, ("id", "query_id", *_ID_NAMES, "user_id"))
    title = named_column(table, ("title",))
    bodies = [column for name in _BODY_NAMES if (column := named_column(table, (name,)))]
    if not (title or bodies):
        raise KgrecError(
            f"{table.name} has no title, abstract, keywords or text column. Put one of those "
            "names above the texts."
        )
    ids = table.cells[id_] if id_ else pl.int_range(1, len(table) + 1, eager=True).cast(pl.String)
    if (is_unclear := ids.is_null() | ~ids.is_first_distinct()).any():
        raise KgrecError(
            f"{table.name}, line {table.lines.filter(is_unclear)[0]}: {id_} is blank or comes "
            "twice. Give each text an id of its own."
        )
    return _texts(table, title, bodies).select(ids.alias("id"), "title", "body")


def _body_columns(table: Table, reading: Reading) -> list[str]:
    usual = {name_key(name) for name in (*_BODY_NAMES, *_OTHER_BODY_NAMES)}
    roles = {column: reading.edit("documents", column).role for column in table.cells.columns}
    bodies = [
        c for c, role in roles.items() if role == "text" or (not role and name_key(c) in usual)
    ]
    for column in bodies:
        reading.record("documents", column, Column(role="text"))
    return bodies


def _texts(table: Table, title: str | None, bodies: list[str]) -> pl.DataFrame:
    nothing = pl.repeat("", pl.len())
    return table.cells.select(
        title=pl.col(title).fill_null("") if title else nothing,
        body=pl.concat_str(bodies, separator="\n\n", ignore_nulls=True) if bodies else nothing,
    )


def _years(table: Table, column: str, reading: Reading) -> pl.Series:
    years = table.cells[column].str.extract(_YEAR).cast(pl.Int32)
    unread = table.filter(years.is_null() & table.cells[column].is_not_null())
    _report(reading, unread, "holds no year, so the year is unknown", column)
    return years


def _report(reading: Reading, rows: Table, problem: str, column: str | None) -> None:
    values = rows.cells[column] if column else None
    reading.problems.add(rows.name, rows.lines, problem, column, values)
