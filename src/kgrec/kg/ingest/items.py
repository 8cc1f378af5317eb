"""The catalogue's items and their attributes, from an items table and a facts table."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import ITEM_ID_NAMES, ITEM_NAMES, Column, Reading
from kgrec.kg.ingest.ids import positions
from kgrec.kg.ingest.numbers import numeric_share
from kgrec.kg.ingest.recognition import recognise
from kgrec.kg.ingest.unit_columns import with_units
from kgrec.kg.tables import limits
from kgrec.kg.tables.table import Table
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.domain import Ontology
from kgrec.ontology.names import name_key, name_words

_TITLE_NAMES = (
    "title", "name", "item name", "product name", "listing title", "full name", "headline",
    "titre", "nom", "titel", "bezeichnung", "titulo", "nombre", "nome", "tytuł", "nazwa",
    "ad title", "product title", "heading", "designation", "produktname",
)  # fmt: skip
_OTHERS_IDS = {
    "seller", "dealer", "vendor", "owner", "user", "author", "category", "brand", "shop", "store",
    "host",
}  # fmt: skip
_ANY_FIGURE = AttributeDefinition("", "", "", "number")
_KEY_NAMES = ("ref", "reference", "referenz", "referencia", "vin")
_FACT_NAMES = {
    "subject": ("subject", "head", "s", "source", "from", "entity", *ITEM_NAMES),
    "predicate": ("predicate", "relation", "p", "property", "attribute", "key"),
    "object": ("object", "tail", "o", "target", "to", "value"),
}


@dataclass(frozen=True, eq=False)
class ItemRows:
    ids: pl.Series
    """Sorted. An item's position is its place here."""
    sources: list[Cells]
    id_column: str | None = None


def read_item_rows(table: Table, reading: Reading, shared_names: Sequence[str]) -> ItemRows:
    """`shared_names` are the log's columns, one of which may be this table's id."""
    distinct = table.cells.unique()
    # A column that isn't named as the id must tell all different rows apart, and not be a seller's.
    unique = [c for c in distinct.columns if distinct[c].drop_nulls().n_unique() == len(distinct)]
    unique = [c for c in unique if _OTHERS_IDS.isdisjoint(name_words(c))]
    id_like = [c for c in unique if name_words(c)[-1:] == ["id"] or name_key(c) in _KEY_NAMES]
    in_log = [c for c in shared_names if c in table.cells.columns and name_words(c)[-1:] == ["id"]]
    shared = [c for c in unique if c in shared_names and c.lower() not in ("rating", "date")]
    names = (
        *ITEM_ID_NAMES[:1],
        "id",
        *(c for c in in_log if _OTHERS_IDS.isdisjoint(name_words(c))),
        *ITEM_ID_NAMES,
    )
    column = reading.find(table, "items", "id", (*names, *id_like, *shared))
    if column:
        table = _one_row_per_id(reading.without_blanks(table, column), column, reading)
        if not len(table):
            raise KgrecError(f"{table.name}: the id column {column!r} is blank. Fill or remove it.")
        row_ids = table.cells[column]
    else:
        row_ids = pl.int_range(1, len(table) + 1, eager=True).cast(pl.String)
    ids = row_ids.sort()
    items = positions(row_ids, ids)
    title = reading.find(table, "items", "title", _TITLE_NAMES)
    cells = with_units(table, reading)
    others = (name for name in cells.columns if name != column)
    sources = [Cells.of(table, "items", name, cells[name], items, name == title) for name in others]
    return ItemRows(ids, sources, column)


def _one_row_per_id(table: Table, column: str, reading: Reading) -> Table:
    ids = table.cells[column]
    if len(rounded := table.filter(ids.str.contains(r"^\d[.,]\d{1,5}E\+\d\d$"))):
        raise KgrecError(
            f"{table.name}, line {rounded.lines[0]}: a spreadsheet has rounded the id to "
            f"{rounded.cells[column][0]}. Format the column {column!r} as text, and export again."
        )
    last = ids.is_last_distinct()
    if not last.all():
        earlier = table.filter(~last)
        problem = "the id comes again further down, and the last row counts"
        reading.problems.add(table.name, earlier.lines, problem, column, earlier.cells[column])
    return table.filter(last)


def _has_title(reading: Reading) -> bool:
    return any(
        c.role == "title" for columns in reading.understood.values() for c in columns.values()
    )


def guess_title(sources: Sequence[Cells], ontology: Ontology, reading: Reading) -> None:
    """Where no column is named as a title, take a leading one that reads like one."""
    if _has_title(reading):
        return
    leading = [cells for cells in sources if cells.section == "items"][:2]
    recognised = recognise(leading, ontology)
    for cells in leading:
        edit = reading.edit("items", cells.name)
        is_free = cells not in recognised and not (edit.role or edit.attribute)
        has_words = all(any(map(str.isalpha, text)) for text in cells.sample[::10])
        is_free &= 2 * sum("," in text or "|" in text for text in cells.sample) < len(cells.sample)
        is_free &= numeric_share(cells, _ANY_FIGURE, ontology.units) < 0.8
        if is_free and has_words and cells.distinct_share > 0.6 and 1.5 <= cells.mean_words <= 12:
            reading.record("items", cells.name, edit.filled_from(Column(role="title")))
            return


def read_fact_rows(table: Table, reading: Reading) -> Table:
    """With its columns named subject, predicate and object."""
    subject = reading.require(table, "facts", "subject", _FACT_NAMES["subject"])
    predicate = reading.require(table, "facts", "predicate", _FACT_NAMES["predicate"])
    object_ = reading.require(table, "facts", "object", _FACT_NAMES["object"])
    reading.ignore_rest(table, "facts")
    table = reading.without_blanks(table, subject, predicate, object_)
    columns = {"subject": subject, "predicate": predicate, "object": object_}
    cells = pl.DataFrame({role: table.cells[column] for role, column in columns.items()})
    return Table(table.name, cells, table.lines, table.delimiter)


def split_facts(facts: Table, ids: pl.Series, reading: Reading) -> tuple[list[Cells], pl.DataFrame]:
    """The cells of each predicate about items, and the facts about other things."""
    items = positions(facts.cells["subject"], ids)
    if items.is_null().all():
        raise KgrecError(
            f"No subject in {facts.name} is an item's id: it has {facts.cells['subject'][0]!r}, "
            f"and the items have {ids[0]!r}. Use the same ids in both."
        )
    others = facts.filter(items.is_null())
    subjects = others.cells["subject"]
    stray = ~subjects.is_in(facts.cells["object"].implode())
    problem = "neither an item nor linked to anything, so it describes no item"
    reading.problems.add(
        facts.name, others.lines.filter(stray), problem, "subject", subjects.filter(stray)
    )
    problem = "about a value and not an item, so kept only in the graph"
    reading.problems.add(
        facts.name, others.lines.filter(~stray), problem, "subject", subjects.filter(~stray)
    )
    rows = facts.cells.with_columns(item=items, line=facts.lines).drop_nulls()
    if rows["predicate"].n_unique() > limits.COLUMNS:
        raise KgrecError(
            f"{facts.name} has more than {limits.COLUMNS:,} predicates about items, which is the "
            "limit. Leave some out, or check that the predicate and object aren't swapped."
        )
    sources = []
    named = (
        p for p in sorted(rows["predicate"].unique()) if name_key(p) in ("title", "name", "label")
    )
    title = None if _has_title(reading) else next(named, None)
    if title:
        reading.record(
            "predicates", title, reading.edit("predicates", title).filled_from(Column(role="title"))
        )
    for (predicate,), part in sorted(rows.partition_by("predicate", as_dict=True).items()):
        table = Table(facts.name, part, part["line"], facts.delimiter)
        sources.append(
            Cells.of(
                table, "predicates", predicate, part["object"], part["item"], predicate == title
            )
        )
    return sources, others.cells
