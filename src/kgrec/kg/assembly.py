"""Putting a build's tables and RDF together into one dataset."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.ingest.guessing import Plan, plan_columns
from kgrec.kg.ingest.items import ItemRows, guess_title, read_fact_rows, read_item_rows, split_facts
from kgrec.kg.ingest.log import LOG_SCHEMA, LogColumns, find_log_columns, read_log
from kgrec.kg.ingest.people import USER_FACT_SCHEMA, WISH_SCHEMA, read_user_facts, read_wishes
from kgrec.kg.ingest.recognition import choose_ontology
from kgrec.kg.ingest.values import AttributeValues, read_values
from kgrec.kg.linked.aliases import property_aliases
from kgrec.kg.linked.data import looked_up
from kgrec.kg.linked.items import FoundItems, find_items, item_class_and_aliases, link_items
from kgrec.kg.linked.people import People, find_people
from kgrec.kg.linked.properties import TITLE, property_cells
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.tables.table import Table, map_distinct
from kgrec.kg.triples import nodes
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.domain import built_in
from kgrec.ontology.names import name_key
from kgrec.ontology.terms import TRIPLE_SCHEMA, expand, local_name

_USERS_SCHEMA = {"id": pl.String, "node": pl.String}


def read_dataset(
    tables: Mapping[str, Table], source: LinkedSource, ontology_name: str | None, reading: Reading
) -> Dataset:
    """`tables` has any of items, facts, interactions, wishes and users."""
    facts = read_fact_rows(tables["facts"], reading) if "facts" in tables else None
    log_table = tables.get("interactions")
    rows = None
    if "items" in tables:
        rows = read_item_rows(
            tables["items"], reading, log_table.cells.columns if log_table else []
        )
    log_columns = None
    if log_table:
        known = (rows.ids, rows.id_column) if rows else (None, None)
        log_columns = find_log_columns(log_table, reading, *known)
    items = _find_items(rows, log_columns, facts, source)

    sources, other_facts = list(rows.sources if rows else ()), pl.DataFrame(schema=TRIPLE_SCHEMA)
    if facts:
        fact_sources, other_facts = split_facts(facts, items.ids, reading)
        sources += fact_sources
    people = People(None, None, pl.DataFrame(schema=_USERS_SCHEMA))
    if items.nodes.count():
        sources += property_cells(source.inferred, items.nodes, source.own)
        reading.record(
            "properties", TITLE, reading.edit("properties", TITLE).filled_from(Column(role="title"))
        )
        people = find_people(source.inferred, items.ids, items.nodes, source.settings)
        if not ontology_name and len(
            source.inferred.members(item_class_and_aliases(built_in("vehicle")))
        ):
            ontology_name = "vehicle"
    sources = _joined_by_name(sources)
    ontology = source.extend(built_in(ontology_name) if ontology_name else choose_ontology(sources))
    guess_title(sources, ontology, reading)
    plans = plan_columns(sources, ontology, reading)
    if rows:
        reading.ignore_rest(tables["items"], "items")
    attributes = read_values(plans, ontology, reading)
    log, wishes, user_facts, users = _read_people(
        tables, log_columns, people, items.ids, [v.attribute for v in attributes], reading
    )
    return Dataset(
        ontology=ontology,
        source=source,
        ids=items.ids,
        titles=_titles(items, plans, attributes),
        described_as=items.nodes,
        item_class=items.item_class,
        attributes=attributes,
        aliases=property_aliases(source, ontology, attributes),
        other_facts=other_facts,
        users=users,
        log=log,
        wishes=wishes,
        user_facts=user_facts,
    )


def _joined_by_name(sources: list[Cells]) -> list[Cells]:
    """A fact, or a property, adds to the column of its name."""
    joined: dict[tuple[str, str], Cells] = {}
    for cells in sources:
        name = name_key(cells.name)
        key = next(
            (
                k
                for k, c in joined.items()
                if c.section != cells.section and name_key(c.name) == name
            ),
            None,
        )
        if key and name != TITLE:
            joined[key] = joined[key].joined(cells)
        else:
            joined[cells.section, cells.name] = cells
    return list(joined.values())


def _find_items(
    rows: ItemRows | None, log: LogColumns | None, facts: Table | None, source: LinkedSource
) -> FoundItems:
    logged = log.table.cells[log.item] if log else None
    # An ontology on its own may hold individuals, and then they are the catalogue.
    has_data = len(source.data) or (len(source.ontology) and not (rows or log or facts))
    if has_data and not rows:
        return find_items(source.inferred, source.own, source.settings, logged)
    ids = rows.ids if rows else _implied_ids(logged, facts)
    if has_data:
        found = link_items(source.inferred, ids, source.settings)
        if found.nodes.count():
            return found
    named = source.settings.item_class
    nowhere = pl.repeat(None, len(ids), dtype=pl.String, eager=True)
    return FoundItems(ids, nowhere, expand(named, source.prefixes) if named else None)


def _read_people(
    tables: Mapping[str, Table],
    log: LogColumns | None,
    people: People,
    ids: pl.Series,
    attributes: list[AttributeDefinition],
    reading: Reading,
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The log, the wishes, the facts about users, and the users."""
    logs, wishes = [pl.DataFrame(schema=LOG_SCHEMA)], [pl.DataFrame(schema=WISH_SCHEMA)]
    facts = (
        read_user_facts(tables["users"], reading)
        if "users" in tables
        else pl.DataFrame(schema=USER_FACT_SCHEMA)
    )
    logs += [read_log(log, ids, reading)] if log else []
    wishes += [read_wishes(tables["wishes"], attributes, reading)] if "wishes" in tables else []
    in_tables = pl.concat([part["user"] for part in (*logs, *wishes, facts)]).unique()
    # A table may call a user by the last part of their IRI.
    short = map_distinct(people.users["id"], lambda id_: unquote(local_name(id_)))
    is_short = short.is_in(in_tables.implode()) & short.is_unique()
    renamed = dict(zip(people.users["id"].filter(is_short), short.filter(is_short), strict=True))
    linked = reading if not log else replace(reading, edits={}, understood={})
    if people.log:
        found = read_log(find_log_columns(people.log, linked, ids, None), ids, linked)
        logs.insert(0, found.with_columns(pl.col("user").replace(renamed)))
    if people.wishes:
        found = read_wishes(people.wishes, attributes, replace(reading, edits={}, understood={}))
        wishes.append(found.with_columns(pl.col("user").replace(renamed)))
    known = people.users.with_columns(pl.col("id").replace(renamed))
    user_ids = pl.concat([in_tables, known["id"]]).unique().sort()
    user_nodes = looked_up(user_ids, known["id"], known["node"]).fill_null(nodes("user", user_ids))
    rows = pl.concat(logs).sort("time", maintain_order=True).unique(["user", "item"], keep="last")
    users = pl.DataFrame({"id": user_ids, "node": user_nodes})
    return rows, pl.concat(wishes), facts, users


def _implied_ids(logged: pl.Series | None, facts: Table | None) -> pl.Series:
    """With no items table: what is in the log, and the subjects that are described like items."""
    found = [pl.Series([], dtype=pl.String) if logged is None else logged]
    if facts:
        is_value = pl.col("subject").is_in(facts.cells["object"].implode())
        of_items = facts.cells.filter(~is_value)["predicate"].implode()
        found.append(facts.cells.filter(~is_value | pl.col("predicate").is_in(of_items))["subject"])
    ids = pl.concat(found).unique().sort()
    if not len(ids):
        raise KgrecError(
            "There is nothing to recommend. Give --items, --interactions, --facts or --rdf."
        )
    return ids


def _titles(items: FoundItems, plans: list[Plan], attributes: list[AttributeValues]) -> pl.Series:
    """The title column; failing that, the attributes that the ontology names; or the id."""
    ids = items.ids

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
    last_parts = map_distinct(
        ids.set(ids != items.nodes.str.strip_chars("<>").fill_null(""), None), local_name
    )
    titles = map_distinct(last_parts, unquote).fill_null(ids)
    for option in reversed(options):
        titles = option.fill_null(titles)
    return titles
