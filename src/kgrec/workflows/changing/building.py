"""The steps of a build: from input to a draft, and from that to a new snapshot."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from kgrec.config import Config, Guesses, read_config, updated_text, without_edits
from kgrec.errors import KgrecError
from kgrec.kg.assembly import read_dataset
from kgrec.kg.build import Built, build_graph
from kgrec.kg.carried import Carried
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.folder import ProjectFolder, State
from kgrec.kg.ingest.columns import Column, Columns, Reading
from kgrec.kg.ingest.dataset import Dataset, Earlier
from kgrec.kg.ingest.numbering import numbered
from kgrec.kg.linked.aliases import class_aliases
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.snapshot import Contents, Snapshot, write_snapshot
from kgrec.kg.tables.reader import read_table
from kgrec.kg.tables.table import Table
from kgrec.kg.tables.tidying import NoRowsError
from kgrec.match.expressions import WishParser, combine
from kgrec.match.preferences import Choice, Preference, Range
from kgrec.progress import Progress
from kgrec.recsys.text.lexicon import has_terms
from kgrec.templates.build_report import BuildReport
from kgrec.templates.formats import csv_lines
from kgrec.workflows.changing.inputs import Inputs

_MOST_SKIPPED = 5


@dataclass(frozen=True)
class Build:
    folder: ProjectFolder
    config: Config
    progress: Progress

    def from_scratch(self, inputs: Inputs) -> "Draft":
        edits = self.config.edits()
        reading = Reading(edits.columns, str(self.folder.settings_file))
        source, unresolved = inputs.read_linked(self.config, self.progress)
        return self.draft(
            self.read_tables(inputs, reading),
            source,
            edits.ontology,
            reading,
            unresolved,
            Earlier(),
            None,
        )

    def read_tables(self, inputs: Inputs, reading: Reading) -> dict[str, Table]:
        tables = {}
        with self.progress.stage("Reading the input"):
            for kind, source in inputs.tables.items():
                try:
                    tables[kind] = read_table(source, kind, reading.problems, self.config.tables)
                except NoRowsError:
                    # A quiet day mustn't hold up the day's items.
                    if not (reading.is_update and kind in ("interactions", "wishes")):
                        raise
                    reading.problems.notes.append(f"The {kind} have no rows, so none were added.")
        return tables

    def draft(
        self,
        tables: dict[str, Table],
        source: LinkedSource,
        ontology: str | None,
        reading: Reading,
        unresolved: Sequence[str],
        earlier: Earlier,
        base: tuple[Snapshot, pl.DataFrame] | None,
    ) -> "Draft":
        """Nothing is written until all has been read and checked."""
        with self.progress.stage("Working out the columns"):
            dataset = read_dataset(tables, source, ontology, reading, earlier)
        _check_documents(dataset, tables, reading)
        built = build_graph(dataset, self.progress, base)
        _check_wishes(dataset, built.contents.catalogue, reading)
        roles = {column.role for column in reading.understood.get("items", {}).values()}
        numbers = numbered(tables["items"].cells) if roles and "id" not in roles else None
        if numbers is not None:
            tables = tables | {"items": replace(tables["items"], cells=numbers)}
        logged = reading.understood.get("interactions", {}).values()
        liked_from = next((c.liked_from for c in logged if c.role == "rating"), reading.liked_from)
        carried = Carried(tables, source, dataset.ontology.name, numbers, built.digests, liked_from)
        return Draft(self, dataset, built, carried, reading, unresolved)


@dataclass(frozen=True)
class Draft:
    build: Build
    dataset: Dataset
    built: Built
    carried: Carried
    reading: Reading
    unresolved: Sequence[str]

    def publish(self, files: Mapping[str, Any]) -> Snapshot:
        """With the project's lock held. Switching the pointer comes last."""
        folder, name = self.build.folder, uuid.uuid4().hex[:12]

        def write(snapshot: Path) -> None:
            write_snapshot(snapshot, self.built.contents)
            self.carried.write(snapshot)

        with self.build.progress.stage("Saving"):
            folder.publish("snapshots", name, write)
            problems = self.reading.problems.table()
            folder.write_file(
                folder.problems_file, csv_lines([problems.columns, *problems.iter_rows()])
            )
            folder.write_file(folder.settings_file, self._settings_text(files))
            folder.switch_to(replace(folder.state() or State(name), snapshot=name))
            folder.prune("snapshots", name)
        return Snapshot(folder.entry("snapshots", name))

    def _settings_text(self, files: Mapping[str, Any]) -> str:
        # Read again, in case the user has edited the file since the build began.
        file = self.build.folder.settings_file
        config = read_config(file)
        columns = self.reading.understood
        if self.reading.is_update:
            columns = _with_earlier(columns, config.columns)
        understood = Guesses.model_validate(
            {"ontology": self.dataset.ontology.name, "columns": columns}
        )
        return updated_text(file, without_edits(understood, config.edits()), config.edits(), files)

    def report(self) -> BuildReport:
        return _report(self.build.folder, self.dataset, self.built, self.reading, self.unresolved)


def _with_earlier(today: Columns, earlier: Columns) -> Columns:
    """A day without ratings, dates or mileages mustn't lose their scale, order or unit."""
    merged = earlier | today
    for section, entries in today.items():
        roles = {column.role for column in entries.values()}
        merged[section] = entries | {
            name: column
            for name, column in earlier.get(section, {}).items()
            if (column.role in {"rating", "timestamp"} - roles)
            or (column.role == "number" and entries.get(name) == Column(role="ignore"))
        }
    return merged


def _check_documents(dataset: Dataset, tables: dict[str, Table], reading: Reading) -> None:
    documents = dataset.documents
    if documents is not None and not has_terms(documents.select("title", "body").iter_rows()):
        raise KgrecError(
            f"{tables['documents'].name} holds only stop words, signs and single letters. Name "
            "the column of the texts: " + reading.remedy("documents", "COLUMN", 'role = "text"')
        )


def _check_wishes(dataset: Dataset, catalogue: Catalogue, reading: Reading) -> None:
    parse = cache(WishParser(catalogue).parse)
    bounds: dict[tuple[str, str, bool], Preference] = {}
    for user, expression, required, file, line, column in dataset.wishes.iter_rows():
        try:
            wish = parse(expression, required, stored=True)
            # Only one person's bounds on one figure can be at odds.
            if isinstance(wish, Range):
                key = user, wish.attribute.name, required
                bounds[key] = combine([bounds[key], wish])[0] if key in bounds else wish
        except KgrecError as error:
            if not line:
                raise KgrecError(f"In {file}, user {user}: {error}") from None
            remedy = reading.remedy("wishes", column, 'role = "ignore"')
            raise KgrecError(
                f"{file}, line {line}, column {column!r}: {error} To leave the column out: {remedy}"
            ) from None
        if isinstance(wish, Choice):
            strange = [
                v
                for v in wish.labels
                if v not in wish.attribute.positions and v not in wish.attribute.kinds
            ]
            if strange:
                problem = "no item has this value at present"
                reading.problems.add(file, [line], problem, column, [", ".join(strange)])


def _report(
    folder: ProjectFolder,
    dataset: Dataset,
    built: Built,
    reading: Reading,
    unresolved: Sequence[str],
) -> BuildReport:
    contents = built.contents
    notes = [
        f"{values.attribute.name} has no unit in the file, so its figures are shown bare. Set "
        f"its unit in kgrec.toml: until then, rules take it for {values.attribute.unit.symbol}."
        for values in dataset.attributes
        if values.attribute.unit and not values.unit
    ]
    notes += [
        f"kgrec.toml has an entry for {name!r} under [columns.{section}], but no file has it."
        for section, entries in reading.edits.items()
        for name in entries
        if name not in reading.understood.get(section, {}) and not reading.is_update
    ]
    roles = {column.role for column in reading.understood.get("items", {}).values()}
    if gone := int((~dataset.available).sum()):
        notes.append(
            f"{gone:,} more items are not available. They inform taste, but are never listed."
        )
    if roles and "id" not in roles and not reading.is_update:
        notes.append("The items have no id column, so they are numbered by data row from 1.")
    notes += reading.problems.notes
    notes += _linked_notes(dataset, contents, unresolved)
    return BuildReport(
        folder=folder.path,
        ontology=dataset.ontology.name,
        items=int(contents.catalogue.on_offer.sum()),
        users=len(contents.users),
        interactions=len(contents.interactions),
        wishes=len(contents.wishes),
        documents=0 if dataset.documents is None else len(dataset.documents),
        stated_triples=built.stated,
        inferred_triples=built.inferred,
        columns=reading.understood,
        classes={c.name: int(c.members.sum()) for c in contents.catalogue.classes},
        problems=reading.problems.counts(),
        notes=tuple(notes),
    )


def _linked_notes(dataset: Dataset, contents: Contents, unresolved: Sequence[str]) -> Iterator[str]:
    catalogue, closure = contents.catalogue, contents.closure
    if dataset.item_class and not dataset.source.settings.item_class:
        yield (
            f"The items are the members of {dataset.item_class}. To choose another class, set "
            "item_class under [rdf] in kgrec.toml."
        )
    if len(dataset.source.data) and (undescribed := dataset.described_as.null_count()):
        yield f"The RDF says nothing of {undescribed:,} of the items, by IRI, local name or id."
    for alias, name in dataset.aliases.items():
        yield f"The ontology's {alias} was given the values of {name}."
    if dataset.described_as.is_null().all():
        for class_ in class_aliases(dataset.source, dataset.ontology):
            yield f"Every item was made a member of the ontology's {class_}."
    own = [c for c in catalogue.classes if not c.node.startswith("<urn:kgrec:")]
    if empty := [item_class.name for item_class in own if not item_class.count]:
        yield f"No item is in these classes of yours: {', '.join(empty[:20])}."
    for iri in unresolved:
        yield f"The import {iri} is not a local file, so it was left out. Add it with --ontology."
    skipped = [axiom for axiom in closure.skipped if not axiom.partly]
    yield from (f"Skipped the axiom {axiom.description}" for axiom in skipped[:_MOST_SKIPPED])
    if len(skipped) > _MOST_SKIPPED:
        yield f"`kgrec check` lists all {len(skipped):,} skipped axioms."
    if closure.contradiction_count:
        yield f"Contradictions found: {closure.contradiction_count:,}. `kgrec check` shows them."
