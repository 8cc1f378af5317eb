"""Putting a build's tables and RDF together into one dataset."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.availability import read_availability
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.ingest.dataset import USER_SCHEMA, Dataset, Earlier
from kgrec.kg.ingest.documents import DocumentRows, read_document_rows
from kgrec.kg.ingest.guessing import plan_columns
from kgrec.kg.ingest.ids import spelled_as, with_one_id_per_user, with_one_spelling
from kgrec.kg.ingest.items import ItemRows, guess_title, read_fact_rows, read_item_rows, split_facts
from kgrec.kg.ingest.log import LogColumns, find_log_columns
from kgrec.kg.ingest.recognition import choose_ontology
from kgrec.kg.ingest.reviews import ReviewTable
from kgrec.kg.ingest.values import read_values
from kgrec.kg.linked.aliases import property_aliases
from kgrec.kg.linked.items import FoundItems, find_items, item_class_and_aliases, link_items
from kgrec.kg.linked.people import People, find_people
from kgrec.kg.linked.properties import TITLE, property_cells
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.population import Population
from kgrec.kg.tables.table import Table
from kgrec.kg.titles import item_titles
from kgrec.ontology.domain import built_in
from kgrec.ontology.names import name_key
from kgrec.ontology.terms import TRIPLE_SCHEMA, expand, local_name


def read_dataset(
    tables: Mapping[str, Table],
    source: LinkedSource,
    ontology_name: str | None,
    reading: Reading,
    earlier: Earlier,
) -> Dataset:
    """`tables` has any of items, facts, interactions, wishes, users, reviews and documents."""
    tables = with_one_id_per_user(tables, earlier.users["id"], reading)
    facts = read_fact_rows(tables["facts"], reading) if "facts" in tables else None
    review_table = ReviewTable.of(tables["reviews"], reading) if "reviews" in tables else None
    if review_table:
        tables = {**tables, "reviews": review_table.open_log}
    log_table = tables.get("interactions")
    # Reviews are interactions too. An update has them in its earlier log already.
    if log_table is None and not reading.is_update:
        log_table = tables.get("reviews")
    documents = None
    if "documents" in tables:
        item_columns = tables["items"].cells.columns if "items" in tables else []
        documents = read_document_rows(tables["documents"], reading, item_columns)
    rows = None
    if "items" in tables:
        shared_names = log_table.cells.columns if log_table else []
        shared_names += [documents.owner_column, "venue", "journal"] if documents else []
        rows = read_item_rows(tables["items"], reading, shared_names)
    log_columns = None
    if log_table:
        known = (earlier.with_new(rows.ids), rows.id_column) if rows else (None, None)
        log_columns = find_log_columns(log_table, reading, *known)
    items = _find_items(rows, log_columns, documents, facts, source, earlier, reading)

    sources, other_facts = list(rows.sources if rows else ()), pl.DataFrame(schema=TRIPLE_SCHEMA)
    if facts:
        fact_sources, other_facts = split_facts(facts, items.ids, reading)
        sources += fact_sources
    people = People(None, None, pl.DataFrame(schema=USER_SCHEMA), items.ids.clear())
    if items.nodes.count():
        data, names = source.inferred, items.names(source.inferred)
        people = find_people(data, names, source.settings, reading.problems)
        sources += property_cells(data, items.nodes, people.terms, source.own, reading.problems)
        title = reading.edit("properties", TITLE).filled_from(Column(role="title"))
        reading.record("properties", TITLE, title)
        log_columns = log_columns and _by_own_ids(log_columns, names, items.ids)
        vehicles = data.members(item_class_and_aliases(built_in("vehicle")))
        if items.nodes.drop_nulls().is_in(vehicles.implode()).all():
            ontology_name = ontology_name or "vehicle"
    available, sources = read_availability(_joined_by_name(sources), len(items.ids), reading)
    ontology = source.extend(built_in(ontology_name) if ontology_name else choose_ontology(sources))
    guess_title(sources, ontology, reading)
    plans = plan_columns(sources, ontology, reading)
    if rows:
        reading.ignore_rest(tables["items"], "items")
    attributes = read_values(plans, ontology, reading)
    if earlier.has_read_rdf:
        people = replace(people, log=None, wishes=None)
    population = Population(tables, log_columns, people, earlier, reading)
    all_ids = earlier.with_new(items.ids)
    log, wishes, user_facts, users = population.read(all_ids, [v.attribute for v in attributes])
    reviews, review_titles = population.reviews(review_table, all_ids)
    return Dataset(
        ontology=ontology,
        source=source,
        ids=items.ids,
        titles=item_titles(items, plans, attributes, review_titles),
        available=available,
        described_as=items.nodes,
        item_class=items.item_class,
        attributes=attributes,
        aliases=property_aliases(source, ontology, attributes, items.nodes),
        other_facts=other_facts,
        users=users,
        log=log,
        wishes=wishes,
        user_facts=user_facts,
        reviews=reviews,
        documents=documents.of_items(all_ids, reading) if documents else None,
        earlier=earlier,
    )


def _by_own_ids(log: LogColumns, names: pl.DataFrame, ids: pl.Series) -> LogColumns:
    """A log may call an item by any of its owl:sameAs names."""
    if len(names) <= len(ids):
        return log
    iris = names["node"].str.strip_chars("<>")
    others = dict(zip([*iris, *map(local_name, iris)], [*names["id"]] * 2, strict=True))
    logged = log.table.cells[log.item]
    own = logged.zip_with(logged.is_in(ids.implode()), logged.replace(others))
    return replace(log, table=replace(log.table, cells=log.table.cells.with_columns(own)))


def _joined_by_name(sources: list[Cells]) -> list[Cells]:
    """A fact, or a property, adds to the column of its name."""
    joined: list[Cells] = []
    places: dict[str, list[int]] = {}
    for cells in sources:
        name = name_key(cells.name)
        namesakes = places.setdefault(name, [])
        place = next((at for at in namesakes if joined[at].section != cells.section), None)
        if place is not None and name != TITLE:
            joined[place] = joined[place].joined(cells)
        else:
            namesakes.append(len(joined))
            joined.append(cells)
    return joined


def _find_items(
    rows: ItemRows | None,
    log: LogColumns | None,
    documents: DocumentRows | None,
    facts: Table | None,
    source: LinkedSource,
    earlier: Earlier,
    reading: Reading,
) -> FoundItems:
    logged = log.table.cells[log.item] if log else None
    if len(earlier.log):
        before = earlier.ids.gather(earlier.log["item"].unique())
        logged = before if logged is None else pl.concat([before, logged])
    if documents:
        logged = documents.owners if logged is None else pl.concat([logged, documents.owners])
    # An ontology on its own may hold individuals, and then they are the catalogue.
    was_described = not earlier.nodes.str.starts_with("<urn:kgrec:item:").all()
    has_data = len(source.data) or (
        len(source.ontology) and not (rows or facts) and (logged is None or was_described)
    )
    if has_data and not rows:
        return find_items(source.inferred, source.own, source.settings, logged, reading.problems)
    ids = spelled_as(rows.ids, earlier.ids) if rows else _implied_ids(logged, facts, earlier)
    if has_data:
        found = link_items(source.inferred, ids, source.settings)
        if found.nodes.count():
            return found
    named = source.settings.item_class
    nowhere = pl.repeat(None, len(ids), dtype=pl.String, eager=True)
    return FoundItems(ids, nowhere, expand(named, source.prefixes) if named else None)


def _implied_ids(logged: pl.Series | None, facts: Table | None, earlier: Earlier) -> pl.Series:
    """With no items table: what is in the log, and the subjects that are described like items."""
    found = [pl.Series([], dtype=pl.String) if logged is None else logged]
    if facts:
        is_value = pl.col("subject").is_in(facts.cells["object"].implode())
        of_items = facts.cells.filter(~is_value)["predicate"].implode()
        found.append(facts.cells.filter(~is_value | pl.col("predicate").is_in(of_items))["subject"])
    ids = pl.concat(with_one_spelling(found, earlier.ids)).unique().sort()
    if not len(ids):
        raise KgrecError(
            "There is nothing to recommend. Give --items, --interactions, --facts or --rdf."
        )
    return ids
