"""What an update warns of: what the new data lacks, and a model that has fallen behind."""

from collections.abc import Iterator

import numpy as np

from kgrec.config import Config
from kgrec.kg.ingest.columns import Columns, Reading
from kgrec.kg.snapshot import Snapshot
from kgrec.templates.phrases import counted
from kgrec.workflows.changing.building import Draft
from kgrec.workflows.learnt.artefacts import Artefacts

# A model that has not seen this share of the log, or of the items, is worth training again.
_STALE_SHARE = 0.2


def lost_attributes(before: Snapshot, after: Snapshot) -> Iterator[str]:
    def given(snapshot: Snapshot) -> set[str]:
        catalogue = snapshot.catalogue
        known = {a.name: ~np.isnan(a.values) for a in catalogue.numbers}
        known |= {a.name: a.known for a in catalogue.categories}
        return {name for name, has_value in known.items() if has_value[catalogue.on_offer].any()}

    for name in sorted(given(before) - given(after)):
        yield f"No available item has a {name} any more, so none meets a wish about it."


def lost_availability(config: Config, reading: Reading) -> Iterator[str]:
    def marking(columns: Columns) -> list[str]:
        entries = (entry for section in columns.values() for entry in section.items())
        return [name for name, column in entries if column.role in ("available", "sold")]

    if not marking(reading.understood):
        for name in marking(config.columns):
            yield f"The items have no {name!r} column now, so all of them count as available."


def respelled_ids(before: Snapshot, draft: Draft) -> Iterator[str]:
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


def replaced_documents(before: Snapshot, after: Snapshot) -> Iterator[str]:
    now = counted(len(after.documents), "document")
    earlier = len(before.documents) if before.documents_digest else 0
    yield f"The project now has {now}, in place of {earlier:,}."


def retraining_advice(artefacts: Artefacts, model: str) -> Iterator[str]:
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
