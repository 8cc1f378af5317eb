"""Building again from what a snapshot carries, with today's input in place of yesterday's."""

import re
from collections.abc import Collection
from dataclasses import replace

import polars as pl

from kgrec.config import Config
from kgrec.errors import KgrecError
from kgrec.kg.carried import Carried, earlier_people, judged_again
from kgrec.kg.ingest.columns import ITEM_ID_NAMES, Column, Columns, Reading
from kgrec.kg.ingest.dataset import Earlier
from kgrec.kg.ingest.numbering import NUMBER, renumbered
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.tables.table import Table
from kgrec.ontology.names import fold, name_key
from kgrec.workflows.changing.building import Build, Draft
from kgrec.workflows.changing.inputs import Inputs

_ITEM_SECTIONS = ("items", "facts", "predicates", "properties")


def draft_on(snapshot: Snapshot, build: Build, given: Inputs) -> Draft:
    """Build again from what the snapshot carries, with what is given in its place."""
    config = build.config
    carried = Carried.read(snapshot.folder, config.rdf)
    reading = Reading(_pinned(config), str(build.folder.settings_file), is_update=True)
    edits = config.edits().columns
    reading.kept_guesses = {
        (section, name)
        for section, columns in reading.edits.items()
        for name in columns.keys() - edits.get(section, {}).keys()
    }
    entries = [
        *edits.get("interactions", {}).values(),
        *config.columns.get("interactions", {}).values(),
    ]
    reading.liked_from = next(
        (c.liked_from for c in entries if c.liked_from is not None), carried.liked_from
    )
    reading.dates = next((c.dates for c in entries if c.role == "timestamp"), None)
    source, unresolved = given.read_linked(config, build.progress)
    has_rdf, has_axioms = given.rdf or given.endpoint, given.ontology or given.rules
    source = replace(
        source if has_axioms else carried.source,
        data=(source if has_rdf else carried.source).data,
        prefixes={**carried.source.prefixes, **source.prefixes},
    )
    names = {str(section): list(columns) for section, columns in config.columns.items()}
    tables = dict(carried.tables) | {
        kind: _with_earlier_names(table, names.get(kind, ()))
        for kind, table in build.read_tables(given, reading).items()
    }
    numbers = carried.numbered
    if numbers is not None:
        tables["items"], numbers = _with_numbers(
            tables["items"], numbers, carried.tables["items"], config, snapshot
        )
        reading.edits = {
            **reading.edits,
            "items": {**reading.edits.get("items", {}), NUMBER: Column(role="id")},
        }
    log, wishes = earlier_people(snapshot)
    # Ratings from reviews or RDF have a scale of their own.
    has_one_scale = "reviews" not in tables and not len(source.data)
    if has_one_scale and reading.liked_from is not None and carried.liked_from is not None:
        log = judged_again(log, carried.liked_from, reading.liked_from)
    catalogue = snapshot.catalogue
    earlier = Earlier(
        pl.Series(list(catalogue.items)),
        pl.Series(catalogue.nodes),
        pl.DataFrame(
            {"id": list(snapshot.users), "node": snapshot.user_nodes}, Earlier().users.schema
        ),
        log,
        wishes,
        has_read_rdf=not has_rdf,
    )
    ontology = config.ontology or carried.ontology
    draft = build.draft(
        tables, source, ontology, reading, unresolved, earlier, (snapshot, carried.digests)
    )
    if numbers is None and draft.carried.numbered is not None:
        raise KgrecError(
            f"{tables['items'].name} has no id column, though the project's items have ids. Add "
            "it, or name it: " + reading.remedy("items", "COLUMN", 'role = "id"')
        )
    reading.understood.get("items", {}).pop(NUMBER, None)
    return replace(draft, carried=replace(draft.carried, numbered=numbers))


def _pinned(config: Config) -> Columns:
    """The user's edits, and the earlier guesses about items, which one day's rows mustn't sway."""
    pinned = config.edits().columns
    for section, entries in config.columns.items():
        if section in _ITEM_SECTIONS:
            guessed = {name: column for name, column in entries.items() if column.role != "ignore"}
            pinned = {**pinned, section: guessed | pinned.get(section, {})}
    return pinned


def _with_earlier_names(table: Table, earlier: Collection[str]) -> Table:
    """`FUEL_TYPE` is yesterday's `Fuel type`. Signs count, since `Price £` is not `Price €`."""

    def key(name: str) -> str:
        return re.sub(r"[\s_-]", "", fold(name))

    today = table.cells.columns
    absent = {key(name): name for name in earlier if name not in today}
    names = {c: absent.pop(key(c)) for c in today if c not in earlier and key(c) in absent}
    return replace(table, cells=table.cells.rename(names))


def _with_numbers(
    table: Table, known: pl.DataFrame, last: Table, config: Config, snapshot: Snapshot
) -> tuple[Table, pl.DataFrame]:
    if NUMBER not in table.cells.columns:
        _check_no_ids(table, config)
        prices = {attribute.name for attribute in snapshot.catalogue.numbers if attribute.is_money}
        changeable = [
            name
            for name, column in config.columns.get("items", {}).items()
            if column.attribute in prices or column.role in ("available", "sold", "ignore")
        ]
        numbers = renumbered(table, known, config.update.key, changeable, last.cells.columns)
        table = replace(table, cells=table.cells.with_columns(numbers.alias(NUMBER)))
    gone = known.filter(~pl.col(NUMBER).is_in(table.cells[NUMBER].implode()))
    return table, pl.concat([table.cells, gone], how="diagonal")


def _check_no_ids(table: Table, config: Config) -> None:
    """A later log would use them, and be matched with the project's own numbers."""
    id_names = set(map(name_key, ("id", *ITEM_ID_NAMES)))
    for name in table.cells.columns:
        if name_key(name) in id_names and name not in config.columns.get("items", {}):
            raise KgrecError(
                f"{table.name} has ids in {name!r}, but the project's items are numbered by row. "
                "To use those ids, run build-kg with this file. Otherwise remove the column."
            )
