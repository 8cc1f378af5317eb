"""`build-kg`: from tables to a new snapshot in a project's folder."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kgrec.config import Guesses, read_config, updated_text, without_edits
from kgrec.errors import KgrecError
from kgrec.inputs import Inputs
from kgrec.kg.assembly import read_dataset
from kgrec.kg.build import Built, build_graph
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.folder import ProjectFolder, State
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.reasoning import Closure
from kgrec.kg.snapshot import write_snapshot
from kgrec.kg.tables.reader import read_table
from kgrec.match.expressions import WishParser, combine
from kgrec.match.preferences import Choice, Preference
from kgrec.progress import Progress
from kgrec.templates.build_report import BuildReport
from kgrec.templates.formats import csv_lines

_GUESSES = "guesses.json"
_MOST_SKIPPED = 5


def build_project(folder: ProjectFolder, given: Inputs, progress: Progress) -> BuildReport:
    """Nothing is written until all has been read and checked."""
    folder.check_writable()
    config = read_config(folder.settings_file)
    inputs = given.or_remembered(config.files, folder.path)
    edits = config.edits(_last_guesses(folder))
    reading = Reading(edits.columns, str(folder.settings_file))
    source, unresolved = inputs.read_linked(config, progress)
    with progress.stage("Reading the input"):
        tables = {kind: read_table(s, kind, reading.problems) for kind, s in inputs.tables.items()}
        dataset = read_dataset(tables, source, edits.ontology, reading)
    built = build_graph(dataset, progress)
    _check_wishes(dataset, built.contents.catalogue, reading)
    understood = Guesses.model_validate(
        {"ontology": dataset.ontology.name, "columns": reading.understood}
    )
    guesses = without_edits(understood, edits)
    settings = updated_text(folder.settings_file, guesses, edits, inputs.to_remember(folder.path))

    def write(snapshot: Path) -> None:
        write_snapshot(snapshot, built.contents)
        (snapshot / _GUESSES).write_text(guesses.model_dump_json(), "utf-8")

    with progress.stage("Saving"), folder.writing():
        name = uuid.uuid4().hex[:12]
        folder.publish("snapshots", name, write)
        problems = reading.problems.table()
        folder.write_file(
            folder.problems_file, csv_lines([problems.columns, *problems.iter_rows()])
        )
        folder.write_file(folder.settings_file, settings)
        folder.switch_to(replace(folder.state() or State(name), snapshot=name))
        folder.prune("snapshots", name)
    return _report(folder, dataset, built, reading, unresolved)


def _last_guesses(folder: ProjectFolder) -> Guesses:
    state = folder.state()
    file = folder.entry("snapshots", state.snapshot) / _GUESSES if state else None
    return Guesses.model_validate_json(file.read_bytes()) if file and file.exists() else Guesses()


def _check_wishes(dataset: Dataset, catalogue: Catalogue, reading: Reading) -> None:
    parser = WishParser(catalogue)
    by_user: dict[str, list[Preference]] = {}
    for user, expression, required, file, line, column in dataset.wishes.iter_rows():
        try:
            wish = parser.parse(expression, required, stored=True)
            by_user.setdefault(user, []).append(wish)
            combine(by_user[user])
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
        if name not in reading.understood.get(section, {})
    ]
    roles = {column.role for column in reading.understood.get("items", {}).values()}
    if roles and "id" not in roles:
        notes.append("The items have no id column, so they are numbered by data row from 1.")
    notes += _linked_notes(dataset, contents.closure, unresolved)
    return BuildReport(
        folder=folder.path,
        ontology=dataset.ontology.name,
        items=len(contents.catalogue),
        users=len(contents.users),
        interactions=len(contents.interactions),
        wishes=len(contents.wishes),
        stated_triples=built.stated,
        inferred_triples=built.inferred,
        columns=reading.understood,
        classes={c.name: int(c.members.sum()) for c in contents.catalogue.classes},
        problems=reading.problems.counts(),
        notes=tuple(notes),
    )


def _linked_notes(dataset: Dataset, closure: Closure, unresolved: Sequence[str]) -> Iterator[str]:
    if dataset.item_class and not dataset.source.settings.item_class:
        yield (
            f"The items are the members of {dataset.item_class}. To choose another class, set "
            "item_class under [rdf] in kgrec.toml."
        )
    if len(dataset.source.data) and (undescribed := dataset.described_as.null_count()):
        yield f"The RDF says nothing of {undescribed:,} of the items, by IRI, local name or id."
    for alias, name in dataset.aliases.items():
        yield f"The ontology's {alias} was given the values of {name}."
    for iri in unresolved:
        yield f"The import {iri} is not a local file, so it was left out. Add it with --ontology."
    skipped = [axiom for axiom in closure.skipped if not axiom.partly]
    yield from (f"Skipped the axiom {axiom.description}" for axiom in skipped[:_MOST_SKIPPED])
    if len(skipped) > _MOST_SKIPPED:
        yield f"`kgrec check` lists all {len(skipped):,} skipped axioms."
    if closure.contradiction_count:
        yield f"Contradictions found: {closure.contradiction_count:,}. `kgrec check` shows them."
