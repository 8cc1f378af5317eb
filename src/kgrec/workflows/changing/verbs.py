"""`build-kg` and `update`, from taking the project's lock to the report."""

from kgrec.config import read_config
from kgrec.errors import KgrecError, NeedsConfirmationError
from kgrec.kg.folder import ProjectFolder
from kgrec.kg.snapshot import Snapshot
from kgrec.progress import Progress
from kgrec.templates.build_report import BuildReport
from kgrec.templates.update_report import UpdateReport
from kgrec.workflows.changing.building import Build
from kgrec.workflows.changing.inputs import Inputs
from kgrec.workflows.changing.redrafting import draft_on
from kgrec.workflows.changing.update_notes import (
    lost_attributes,
    lost_availability,
    replaced_documents,
    respelled_ids,
    retraining_advice,
)
from kgrec.workflows.learnt.artefacts import Artefacts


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
    advice = list(retraining_advice(Artefacts(folder, updated, config, progress), state.model))
    losses = (
        *lost_attributes(snapshot, updated),
        *lost_availability(config, draft.reading),
        *respelled_ids(snapshot, draft),
        *(replaced_documents(snapshot, updated) if "documents" in given.tables else ()),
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
