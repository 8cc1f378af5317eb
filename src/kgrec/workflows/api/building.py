"""The methods of `Project` that build, update and train it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kgrec.kg.tables.reader import TableSource
from kgrec.recsys.models import check_model_name
from kgrec.templates.train_report import TrainReport
from kgrec.workflows.api.arguments import File, as_tuple, given_tables
from kgrec.workflows.api.opened import OpenedProject

if TYPE_CHECKING:
    from kgrec.kg.rdf.reader import RdfSource
    from kgrec.templates.build_report import BuildReport
    from kgrec.templates.update_report import UpdateReport


class BuildingApi(OpenedProject):
    def build_kg(
        self,
        *,
        items: "TableSource | None" = None,
        interactions: "TableSource | None" = None,
        wishes: "TableSource | None" = None,
        facts: "TableSource | None" = None,
        users: "TableSource | None" = None,
        reviews: "TableSource | None" = None,
        documents: "TableSource | None" = None,
        rdf: "RdfSource | Sequence[RdfSource]" = (),
        ontology: "RdfSource | Sequence[RdfSource]" = (),
        rules: "File | Sequence[File]" = (),
        endpoint: str | None = None,
    ) -> "BuildReport":
        """Build the graph from files, frames, rdflib graphs or a SPARQL endpoint.

        `rules` are files that each hold a SPARQL CONSTRUCT query. Given no data, it reads the
        last build's again.
        """
        from kgrec.workflows.changing.inputs import Inputs
        from kgrec.workflows.changing.verbs import build_project

        given = given_tables(
            items=items,
            interactions=interactions,
            wishes=wishes,
            facts=facts,
            users=users,
            reviews=reviews,
            documents=documents,
        )
        inputs = Inputs(given, as_tuple(rdf), as_tuple(ontology), as_tuple(rules), endpoint)
        report = build_project(self._folder, inputs, self._progress)
        self._index_documents()
        return report

    def update(
        self,
        *,
        items: "TableSource | None" = None,
        facts: "TableSource | None" = None,
        interactions: "TableSource | None" = None,
        wishes: "TableSource | None" = None,
        documents: "TableSource | None" = None,
        rdf: "RdfSource | Sequence[RdfSource]" = (),
        yes: bool = False,
    ) -> "UpdateReport":
        """Take in today's data without retraining.

        Items, facts, documents and RDF replace the current ones, interactions are added, and wishes
        replace those of the users named. Removing most of the catalogue needs `yes`.
        """
        from kgrec.workflows.changing.inputs import Inputs
        from kgrec.workflows.changing.verbs import update_project

        tables = given_tables(
            items=items, facts=facts, interactions=interactions, wishes=wishes, documents=documents
        )
        report = update_project(self._folder, Inputs(tables, as_tuple(rdf)), yes, self._progress)
        self._index_documents()
        self._open()[0].index_stock(self._folder.require_state().model)
        return report

    def _index_documents(self) -> None:
        """Now, so that the first question doesn't have to wait for it."""
        artefacts, _ = self._open()
        if artefacts.snapshot.documents_digest:
            _ = artefacts.text_index

    def train(self, model: str = "default", *, scheduler: str | None = None) -> TrainReport:
        """Train a model, unless the same one is stored, and use it from now on.

        With the address of a Dask `scheduler`, its workers fit the features. The model is the same.
        """
        from kgrec.workflows.distributed.cluster import connected

        check_model_name(model)
        artefacts, _ = self._open()
        if not artefacts.snapshot.interactions.positive.any():
            return TrainReport("match", {}, ("There are no positive interactions to learn from.",))
        with connected(scheduler) as cluster:
            scorer = replace(artefacts, workers=cluster).model(model, fresh=True)
        with self._folder.writing():
            self._folder.switch_to(replace(self._folder.require_state(), model=model))
        return TrainReport(model, scorer.importance(), scorer.notes)
