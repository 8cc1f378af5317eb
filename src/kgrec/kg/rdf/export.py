"""A snapshot as one self-contained ontology, in an RDF syntax or as an rdflib graph."""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
import pyoxigraph as ox

from kgrec.errors import KgrecError
from kgrec.kg.log_triples import LOG_TERMS, log_pieces
from kgrec.kg.rdf.selection import node_columns
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.store import n_triples, quads
from kgrec.ontology.terms import OWL, RDF, TRIPLE_SCHEMA, triple_table

if TYPE_CHECKING:
    import rdflib

SYNTAXES = {
    "turtle": ox.RdfFormat.TURTLE,
    "rdfxml": ox.RdfFormat.RDF_XML,
    "jsonld": ox.RdfFormat.JSON_LD,
}
# rdflib takes about 1,000 bytes for each.
_MOST_IN_RDFLIB = 5_000_000
_HEADER = "<urn:kgrec:export>", RDF.type, OWL.Ontology
_PROPERTY_TYPES = [OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty]
# As N-Triples escapes them: the control characters other than tab and the line ends.
_NOT_IN_XML = r"[^\\](?:\\\\)*\\(?:[bf]|u00[01]|uFFF[EF])"
_ENDS_IN_XML_NAME = r"[\p{L}_][\w.-]*>$"


def graph_triples(snapshot: Snapshot, stated_only: bool = False) -> pl.DataFrame:
    triples = snapshot.closure.triples()
    if stated_only:
        triples = triples.filter(~pl.col("inferred"))
    return triples.select(*TRIPLE_SCHEMA)


def exported_pieces(
    snapshot: Snapshot, stated_only: bool = False, documents: pl.DataFrame | None = None
) -> Iterator[pl.DataFrame]:
    """One header, the graph, and then the log, which is never whole in memory. Each is sorted.

    What the ontologies import is included, so nothing is fetched.
    """
    triples = graph_triples(snapshot, stated_only)
    if documents is not None:
        triples = pl.concat([triples, documents]).unique()
    is_header = pl.col("predicate").is_in([OWL.imports, OWL.versionIRI]) | (
        (pl.col("predicate") == RDF.type) & (pl.col("object") == OWL.Ontology)
    )
    # Where rules read the log, the graph has it already.
    logged = triples.filter(pl.any_horizontal(pl.col("predicate", "object").is_in(LOG_TERMS)))
    yield triple_table([_HEADER])
    yield pl.concat([triples.filter(~is_header), _declarations(triples)]).sort(*TRIPLE_SCHEMA)
    del triples
    for piece in log_pieces(snapshot.interactions, *node_columns(snapshot)):
        yield piece.join(logged, on=piece.columns, how="anti").sort(*TRIPLE_SCHEMA)


def _declarations(triples: pl.DataFrame) -> pl.DataFrame:
    """For the properties made from columns, which OWL tools would take for annotations."""
    typed = triples.filter(pl.col("object").is_in(_PROPERTY_TYPES), predicate=RDF.type)
    predicate = pl.col("predicate")
    ours = predicate.str.starts_with("<urn:kgrec:") & ~predicate.is_in(typed["subject"].implode())
    is_literal = pl.col("object").str.starts_with('"')
    kind = (
        pl.when(is_literal.all())
        .then(pl.lit(OWL.DatatypeProperty))
        .when(~is_literal.any())
        .then(pl.lit(OWL.ObjectProperty))
        .otherwise(pl.lit(OWL.AnnotationProperty))
    )
    kinds = triples.filter(ours).group_by("predicate").agg(object=kind)
    return kinds.select(subject="predicate", predicate=pl.lit(RDF.type), object="object")


def write_rdf(
    snapshot: Snapshot,
    file: Path,
    syntax: str,
    stated_only: bool = False,
    documents: pl.DataFrame | None = None,
) -> None:
    pieces = exported_pieces(snapshot, stated_only, documents)
    if syntax in ("ntriples", "nquads"):
        with file.open("w", encoding="utf-8", newline="") as text:
            text.writelines(chain.from_iterable(map(n_triples, pieces)))
        return
    if syntax == "rdfxml":
        pieces = map(_fit_for_xml, pieces)
    # In XML and JSON-LD, a prefix can't be empty.
    prefixes = {name: iri for name, iri in snapshot.prefixes.items() if name or syntax == "turtle"}
    writer = _KeepingReturns if syntax == "rdfxml" else io.BufferedWriter
    with writer(io.FileIO(file, "w")) as stream:
        ox.serialize(
            chain.from_iterable(map(quads, pieces)), stream, SYNTAXES[syntax], prefixes=prefixes
        )


class _KeepingReturns(io.BufferedWriter):
    """XML parsers turn a bare carriage return into a line feed, and Oxigraph writes it bare."""

    def write(self, data: Any) -> int:
        super().write(data.replace(b"\r", b"&#13;"))
        return len(data)


def _fit_for_xml(triples: pl.DataFrame) -> pl.DataFrame:
    """Oxigraph would write these, and no XML parser would read them."""
    remedy = "which RDF/XML can't express. Export as Turtle, which Protégé also opens."
    predicates = triples["predicate"].unique(maintain_order=True)
    for predicate in predicates.filter(~predicates.str.contains(_ENDS_IN_XML_NAME)):
        raise KgrecError(f"The property {predicate} doesn't end in a name, {remedy}")
    for subject in triples.filter(pl.col("object").str.contains(_NOT_IN_XML))["subject"]:
        raise KgrecError(f"A text of {subject} has a control character, {remedy}")
    return triples


def to_rdflib(
    snapshot: Snapshot, stated_only: bool = False, documents: pl.DataFrame | None = None
) -> "rdflib.Graph":
    import rdflib

    pieces, count = [], 0
    for piece in exported_pieces(snapshot, stated_only, documents):
        pieces.append(piece)
        if (count := count + len(piece)) > _MOST_IN_RDFLIB:
            raise KgrecError(
                f"The graph has more than {_MOST_IN_RDFLIB:,} triples, which is too many for "
                "rdflib. Use `query` for a part of it, or `export` for a file."
            )
    graph = rdflib.Graph()
    for name, iri in snapshot.prefixes.items():
        graph.bind(name, iri, replace=True)
    return graph.parse(data="".join(n_triples(pl.concat(pieces))), format="nt")
