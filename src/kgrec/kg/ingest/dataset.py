"""Everything that one build's tables say, read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.guessing import Plan, plan_columns
from kgrec.kg.ingest.items import (
    ItemRows,
    guess_title,
    read_fact_rows,
    read_item_rows,
    split_facts,
)
from kgrec.kg.ingest.log import LOG_SCHEMA, find_log_columns, read_log
from kgrec.kg.ingest.people import WISH_SCHEMA, read_user_facts, read_wishes
from kgrec.kg.ingest.recognition import choose_ontology
from kgrec.kg.ingest.values import AttributeValues, read_values
from kgrec.kg.tables.table import Table
from kgrec.ontology.domain import Ontology, built_in
from kgrec.ontology.terms import TRIPLE_SCHEMA

_USER_FACT_SCHEMA = {"user": pl.String, "attribute": pl.String, "value": pl.String}


@dataclass(frozen=True, eq=False)
class Dataset:
    ontology: Ontology
    ids: pl.Series
    titles: pl.Series
    attributes: list[AttributeValues]
    other_facts: pl.DataFrame
    """Subject, predicate and object as plain text, about things that aren't items."""
    log: pl.DataFrame
    wishes: pl.DataFrame
    user_facts: pl.DataFrame


def read_dataset(
    tables: Mapping[str, Table], ontology_name: str | None, reading: Reading
) -> Dataset:
    """`tables` has any of items, facts, interactions, wishes and users."""
    facts = read_fact_rows(tables["facts"], reading) if "facts" in tables else None
    log_table = tables.get("interactions")
    items = None
    if "items" in tables:
        log_names = log_table.cells.columns if log_table else []
        items = read_item_rows(tables["items"], reading, log_names)
    log_columns = None
    if log_table:
        known = (items.ids, items.id_column) if items else (None, None)
        log_columns = find_log_columns(log_table, reading, *known)
    if items is None:
        logged = log_columns.table.cells[log_columns.item] if log_columns else None
        items = ItemRows(_implied_ids(logged, facts), [])

    sources, other_facts = items.sources, pl.DataFrame(schema=TRIPLE_SCHEMA)
    if facts:
        fact_sources, other_facts = split_facts(facts, items.ids, reading)
        sources = [*sources, *fact_sources]
    ontology = built_in(ontology_name) if ontology_name else choose_ontology(sources)
    guess_title(sources, ontology, reading)
    plans = plan_columns(sources, ontology, reading)
    if "items" in tables:
        reading.ignore_rest(tables["items"], "items")
    attributes = read_values(plans, ontology, reading)

    log, wishes = pl.DataFrame(schema=LOG_SCHEMA), pl.DataFrame(schema=WISH_SCHEMA)
    user_facts = pl.DataFrame(schema=_USER_FACT_SCHEMA)
    if log_columns:
        log = read_log(log_columns, items.ids, reading)
    if "wishes" in tables:
        wishes = read_wishes(tables["wishes"], reading)
    if "users" in tables:
        user_facts = read_user_facts(tables["users"], reading)
    titles = _titles(items.ids, plans, attributes)
    return Dataset(ontology, items.ids, titles, attributes, other_facts, log, wishes, user_facts)


def _implied_ids(logged: pl.Series | None, facts: Table | None) -> pl.Series:
    """With no items table: what is in the log, and the facts' subjects that aren't values."""
    found = [pl.Series([], dtype=pl.String) if logged is None else logged]
    if facts:
        subjects = facts.cells["subject"]
        found.append(subjects.filter(~subjects.is_in(facts.cells["object"].implode())))
    ids = pl.concat(found).unique().sort()
    if not len(ids):
        raise KgrecError("There is nothing to recommend. Give --items, --interactions or --facts.")
    return ids


def _titles(ids: pl.Series, plans: list[Plan], attributes: list[AttributeValues]) -> pl.Series:
    """The title column; failing that, the attributes that the ontology names; or the id."""

    def by_item(rows: pl.DataFrame, column: str) -> pl.Series:
        texts = rows[column].cast(pl.Int64) if rows[column].dtype.is_float() else rows[column]
        blank = pl.repeat(None, len(ids), dtype=pl.String, eager=True)
        return blank.scatter(rows["item"], texts.cast(pl.String)) if len(rows) else blank

    options = [by_item(plan.cells.rows, "text") for plan in plans if plan.column.role == "title"]
    placed = [values for values in attributes if values.attribute.title_place]
    placed.sort(key=lambda values: values.attribute.title_place or 0)
    if len(placed) > 1:
        parts = [by_item(values.rows, "value").alias(str(n)) for n, values in enumerate(placed)]
        joined = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True).replace("", None)
        options.append(pl.DataFrame(parts).select(joined).to_series())
    titles = ids
    for option in reversed(options):
        titles = option.fill_null(titles)
    return titles
