"""The steps of a build: from input to a draft, and from that to a new snapshot."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from kgrec.config import Config, Guesses, read_config, updated_text, without_edits
from kgrec.kg.assembly import read_dataset
from kgrec.kg.build import Built, build_graph
from kgrec.kg.carried import Carried
from kgrec.kg.folder import ProjectFolder, State
from kgrec.kg.ingest.columns import Column, Columns, Reading
from kgrec.kg.ingest.dataset import Dataset, Earlier
from kgrec.kg.ingest.numbering import numbered
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.snapshot import Snapshot, write_snapshot
from kgrec.kg.tables.reader import read_table
from kgrec.kg.tables.table import Table
from kgrec.kg.tables.tidying import NoRowsError
from kgrec.progress import Progress
from kgrec.templates.build_report import BuildReport
from kgrec.templates.formats import csv_lines
from kgrec.workflows.changing.build_notes import build_report
from kgrec.workflows.changing.checks import check_documents, check_wishes
from kgrec.workflows.changing.inputs import Inputs


@dataclass(frozen=True)
class Build:
    """Reads and checks input for a project, and writes nothing."""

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
        check_documents(dataset, tables, reading)
        built = build_graph(dataset, self.progress, base)
        check_wishes(dataset, built.contents.catalogue, reading)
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
    """A graph that is built in memory, and is not the project's until it is published."""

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
        return build_report(
            self.build.folder, self.dataset, self.built, self.reading, self.unresolved
        )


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
