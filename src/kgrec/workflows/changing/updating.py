"""Changing a project: `build-kg` from scratch, and `update` on top of the current snapshot."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from kgrec.config import Config, read_config
from kgrec.errors import KgrecError, NeedsConfirmationError
from kgrec.kg.carried import Carried, earlier_people, judged_again
from kgrec.kg.folder import ProjectFolder
from kgrec.kg.ingest.columns import ITEM_ID_NAMES, Column, Columns, Reading
from kgrec.kg.ingest.dataset import Earlier
from kgrec.kg.ingest.numbering import NUMBER, renumbered
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.tables.table import Table
from kgrec.ontology.names import fold, name_key
from kgrec.progress import Progress
from kgrec.templates.build_report import BuildReport
from kgrec.templates.phrases import counted
from kgrec.templates.update_report import UpdateReport
from kgrec.workflows.changing.building import Build, Draft
from kgrec.workflows.changing.inputs import Inputs
from kgrec.workflows.learnt.artefacts import Artefacts

_ITEM_SECTIONS = ("items", "facts", "predicates", "properties")
# A model that has not seen this share of the log, or of the items, is worth training again.
_STALE_SHARE = 0.2


def build_project(folder: ProjectFolder, given: Inputs, progress: Progress) -> BuildReport:
    """With no data given, from the last build's files; or, where those aren't all that the
    project holds, from what its snapshot carries."""
    folder.check_writable()
    config = read_config(folder.settings_file)
    build, state = Build(folder, config, progress), folder.state()
    if state and not given.has_data:
        with folder.writing():
            snapshot = Snapshot(folder.entry("snapshots", folder.require_state().snapshot))
            inputs = given.or_remembered(config.files, folder.path)
            if len(snapshot.stages) > 1 or not inputs.has_data:
                draft = draft_on(snapshot, build, Inputs({}, (), inputs.ontology, inputs.rules))
                draft.publish(inputs.to_remember(folder.path))
                return draft.report()
    inputs = given.or_remembered(config.files, folder.path)
    if not (inputs.has_data or inputs.ontology):
        raise KgrecError(
            "There is nothing to build from. Give --items, --interactions, --documents or --rdf."
        )
    draft = build.from_scratch(inputs)
    with folder.writing():
        draft.publish(inputs.to_remember(folder.path))
    return draft.report()


def update_project(
    folder: ProjectFolder, given: Inputs, confirmed: bool, progress: Progress
) -> UpdateReport:
    if not given.has_data:
        raise KgrecError(
            "There is nothing to update with. Give --items, --facts, --interactions, --wishes or "
            "--documents."
        )
    folder.require_state()
    # Held throughout, or one of two updates at once would be lost.
    with folder.writing():
        state = folder.require_state()
        snapshot = Snapshot(folder.entry("snapshots", state.snapshot))
        config = read_config(folder.settings_file)
        draft = draft_on(snapshot, Build(folder, config, progress), given)
        was, now = snapshot.catalogue.on_offer, draft.built.contents.catalogue.on_offer
        removed = int((was & ~now[: len(was)]).sum())
        if 2 * removed > was.sum() and not confirmed:
            raise NeedsConfirmationError(
                f"This would remove {removed:,} of the {was.sum():,} available items, since a "
                "file of items replaces them all. If that is meant, confirm it with --yes."
            )
        updated = draft.publish(config.files.model_dump(mode="json", exclude_defaults=True))
    contents = draft.built.contents
    advice = list(_advice(Artefacts(folder, updated, config, progress), state.model))
    losses = (
        *_lost_attributes(snapshot, updated),
        *_lost_availability(config, draft.reading),
        *_respelled_ids(snapshot, draft),
        *(_replaced_documents(snapshot, updated) if "documents" in given.tables else ()),
    )
    files = {table.name for kind, table in draft.carried.tables.items() if kind in given.tables}
    return UpdateReport(
        folder=folder.path,
        available=int(now.sum()),
        added=int(now.sum() - was.sum()) + removed,
        removed=removed,
        changed=int((draft.built.changed[: len(was)] & was & now[: len(was)]).sum()),
        interactions_added=len(contents.interactions) - len(snapshot.interactions),
        users_added=len(contents.users) - len(snapshot.users),
        problems=tuple(found for found in draft.reading.problems.counts() if found.file in files),
        notes=(*draft.reading.problems.notes, *losses, *advice),
        should_retrain=bool(advice),
    )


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


def _lost_attributes(before: Snapshot, after: Snapshot) -> Iterator[str]:
    def given(snapshot: Snapshot) -> set[str]:
        catalogue = snapshot.catalogue
        known = {a.name: ~np.isnan(a.values) for a in catalogue.numbers}
        known |= {a.name: a.known for a in catalogue.categories}
        return {name for name, has_value in known.items() if has_value[catalogue.on_offer].any()}

    for name in sorted(given(before) - given(after)):
        yield f"No available item has a {name} any more, so none meets a wish about it."


def _lost_availability(config: Config, reading: Reading) -> Iterator[str]:
    def marking(columns: Columns) -> list[str]:
        entries = (entry for section in columns.values() for entry in section.items())
        return [name for name, column in entries if column.role in ("available", "sold")]

    if not marking(reading.understood):
        for name in marking(config.columns):
            yield f"The items have no {name!r} column now, so all of them count as available."


def _respelled_ids(before: Snapshot, draft: Draft) -> Iterator[str]:
    old, new = set(before.catalogue.items), set(draft.dataset.ids)
    gone = {id_.lstrip("0").lower(): id_ for id_ in sorted(old - new)}
    pairs = [
        (gone[key], id_) for id_ in sorted(new - old) if (key := id_.lstrip("0").lower()) in gone
    ]
    if pairs:
        yield (
            f"{len(pairs):,} new ids differ from missing ones only in leading zeros or letter "
            f"case, such as {pairs[0][1]!r} and {pairs[0][0]!r}. They count as other items, "
            "with no history. If a spreadsheet changed them, update again with the earlier ids."
        )


def _replaced_documents(before: Snapshot, after: Snapshot) -> Iterator[str]:
    now = counted(len(after.documents), "document")
    earlier = len(before.documents) if before.documents_digest else 0
    yield f"The project now has {now}, in place of {earlier:,}."


def _advice(artefacts: Artefacts, model: str) -> Iterator[str]:
    snapshot, trained_on = artefacts.snapshot, artefacts.trained_on(model)
    if trained_on is None:
        return
    on_offer = snapshot.catalogue.on_offer
    unseen = {
        "interactions": 1 - trained_on.interactions / max(len(snapshot.interactions), 1),
        "available items": on_offer[trained_on.items :].sum() / max(on_offer.sum(), 1),
    }
    for what, share in unseen.items():
        if share >= _STALE_SHARE:
            yield (
                f"{share:.0%} of the {what} came after the model was trained. "
                "`kgrec train` is worthwhile."
            )
