"""What a build tells its user: the counts, and notes on what it assumed or left out."""

from collections.abc import Iterator, Sequence

from kgrec.kg.build import Built
from kgrec.kg.folder import ProjectFolder
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.linked.aliases import class_aliases
from kgrec.kg.snapshot import Contents
from kgrec.templates.build_report import BuildReport

_MOST_SKIPPED = 5


def build_report(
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
