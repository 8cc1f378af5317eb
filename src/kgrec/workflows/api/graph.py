"""The methods of `Project` that query, check and export its graph."""

from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from kgrec.drafts import writing
from kgrec.errors import KgrecError, suggest
from kgrec.workflows.api.arguments import Id
from kgrec.workflows.api.opened import OpenedProject

if TYPE_CHECKING:
    import networkx
    import rdflib
    from gensim.models import KeyedVectors

    from kgrec.kg.rdf.query import Binding, GraphQueries
    from kgrec.templates.findings import CheckReport, ShownProof
    from kgrec.templates.solutions import Solutions

_ENDINGS = {
    "turtle": (".ttl",),
    "rdfxml": (".rdf", ".owl", ".xml"),
    "ntriples": (".nt",),
    "nquads": (".nq",),
    "jsonld": (".jsonld", ".json"),
    "graphml": (".graphml",),
    "word2vec": (".vec", ".txt"),
    "word2vec-binary": (".bin",),
}
_FEEDBACK = "feedback"


class GraphApi(OpenedProject):
    _queries: "GraphQueries | None" = None

    def query(self, sparql: str, bindings: "Mapping[str, Binding] | None" = None) -> "Solutions":
        """Run read-only SPARQL over the stated and inferred facts, and the interactions.

        >>> project.query("SELECT ?car ?id { ?car kgrec:id ?id }", {"id": "412"}).rows
        """
        from kgrec.kg.rdf.query import GraphQueries
        from kgrec.templates.solutions import Solutions

        snapshot = self._open()[0].snapshot
        if self._queries is None or self._queries.snapshot is not snapshot:
            self._queries = GraphQueries(snapshot, self._open()[0].document_triples())
        return Solutions(**vars(self._queries.run(sparql, bindings)))

    def prove(self, subject: Id, predicate: str, object_: Id) -> "ShownProof":
        """Why a fact holds, as in `prove(412, "a", "eco-friendly")`."""
        from kgrec.workflows.answering.inspection import prove

        return prove(self._open()[0].snapshot, str(subject), predicate, str(object_))

    def check(self) -> "CheckReport":
        """Contradictions with their facts, skipped axioms, and HermiT's verdict if it can run."""
        from kgrec.workflows.answering.inspection import check

        return check(self._open()[0].snapshot)

    def to_rdflib(self, *, stated_only: bool = False) -> "rdflib.Graph":
        """The ontology, items, users, wishes and interactions."""
        from kgrec.kg.rdf.export import to_rdflib

        artefacts = self._open()[0]
        return to_rdflib(artefacts.snapshot, stated_only, artefacts.document_triples())

    def to_networkx(self, *, stated_only: bool = False) -> "networkx.MultiDiGraph":
        """Items, values, classes and users, with literals as their attributes."""
        from kgrec.kg.rdf.network import to_networkx

        return to_networkx(self._open()[0].snapshot, stated_only)

    def keyed_vectors(self, relation: str = _FEEDBACK) -> "KeyedVectors":
        """Items' node2vec vectors by id, from the feedback or from an attribute such as `fuel`."""
        from kgrec.recsys.item_vectors import keyed_vectors

        artefacts = self._open()[0]
        if not artefacts.snapshot.interactions.positive.any():
            raise KgrecError(
                "There are no embeddings without positive interactions to train on. Build the "
                "project with --interactions."
            )
        scorer = artefacts.model(artefacts.folder.require_state().model)
        return keyed_vectors(scorer, artefacts.snapshot.catalogue.items, relation)

    def export(
        self,
        out: str | PathLike[str],
        format: str | None = None,
        *,
        stated_only: bool = False,
        relation: str | None = None,
    ) -> Path:
        """Write the graph or the embeddings, by default in the format that the ending names."""
        file = Path(out).expanduser()
        write = self._writer(format or _format_of(file), stated_only, relation)
        with writing(file) as draft:
            write(draft)
        return file

    def _writer(
        self, format_: str, stated_only: bool, relation: str | None
    ) -> Callable[[Path], None]:
        if format_ not in _ENDINGS:
            raise KgrecError(f"There is no format {format_!r}. {suggest(format_, _ENDINGS)}")
        if format_.startswith("word2vec"):
            if stated_only:
                raise KgrecError("--stated-only is for graphs, not for embeddings. Drop it.")
            from kgrec.recsys.item_vectors import write_word2vec

            vectors = self.keyed_vectors(relation or _FEEDBACK)
            return partial(write_word2vec, vectors, binary=format_ != "word2vec")
        if relation:
            raise KgrecError("--relation is for embeddings. Drop it, or export to a .vec file.")
        snapshot = self._open()[0].snapshot
        if format_ == "graphml":
            from kgrec.kg.rdf.graphml import write_graphml

            return partial(write_graphml, snapshot, stated_only=stated_only)
        from kgrec.kg.rdf.export import write_rdf

        documents = self._open()[0].document_triples()
        return partial(
            write_rdf, snapshot, syntax=format_, stated_only=stated_only, documents=documents
        )


def _format_of(file: Path) -> str:
    for format_, endings in _ENDINGS.items():
        if file.suffix.lower() in endings:
            return format_
    known = ", ".join(endings[0] for endings in _ENDINGS.values())
    raise KgrecError(f"The ending of {file} names no format. Use one of {known}, or give --format.")
