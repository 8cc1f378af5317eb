"""The one reader for RDF: files and rdflib graphs, with what they import, and no network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.rdf.document import Document, number_blank_nodes
from kgrec.kg.rdf.imports import find_import, ontology_key
from kgrec.kg.rdf.prefixes import usable
from kgrec.kg.rdf.syntaxes import read_file
from kgrec.ontology.terms import triple_table

if TYPE_CHECKING:
    import rdflib

RdfSource: TypeAlias = "str | PathLike[str] | rdflib.Graph"


@dataclass(frozen=True, eq=False)
class RdfInput:
    triples: pl.DataFrame
    """In the sources' order, each after the files that were found for its imports."""
    prefixes: dict[str, str]
    unresolved_imports: tuple[str, ...]
    ontologies: tuple[str, ...] = ()
    """The IRIs of the ontologies that were read."""


def read_rdf(sources: Sequence[RdfSource], scope: str, known: Iterable[str] = ()) -> RdfInput:
    """Blank nodes' names start with `scope`. Imports of `known` ontologies count as resolved."""
    library = _Library()
    given = list(dict.fromkeys(map(library.open, sources)))
    documents, unresolved = library.with_imports(given, known)
    tables = [number_blank_nodes(d.triples, f"{scope}{n}b") for n, d in enumerate(documents)]
    return RdfInput(
        triples=pl.concat([triple_table([]), *tables]),
        prefixes={name: iri for d in documents for name, iri in usable(d.prefixes).items()},
        unresolved_imports=tuple(unresolved),
        ontologies=tuple(iri for document in documents for iri in document.ontologies()),
    )


class _Library:
    """Parses each file once, however many times it is named."""

    def __init__(self) -> None:
        self._documents: dict[Path, Document] = {}

    def open(self, source: RdfSource) -> Document:
        if not isinstance(source, str | PathLike):
            from kgrec.kg.rdf.rdflib_graphs import read_graph

            return read_graph(source)
        path = Path(source).expanduser()
        if (key := path.resolve()) not in self._documents:
            self._documents[key] = read_file(path)
            _refuse_triple_terms(self._documents[key])
        return self._documents[key]

    def with_imports(
        self, given: list[Document], known: Iterable[str]
    ) -> tuple[list[Document], list[str]]:
        """The documents in order, and the imports that no file was found for."""
        resolved = {*map(ontology_key, known)}
        resolved.update(ontology_key(iri) for d in given for iri in d.ontologies())
        seen, ordered, wanted = set(given), [], {}

        def add(document: Document) -> None:
            for iri in document.imports():
                if iri.startswith("urn:kgrec:") or ontology_key(iri) in resolved:
                    continue
                wanted[ontology_key(iri)] = iri
                if document.path and (file := find_import(iri, document.path, self.open)):
                    imported = self.open(file)
                    resolved.update(map(ontology_key, [iri, *imported.ontologies()]))
                    if imported not in seen:
                        seen.add(imported)
                        add(imported)
            ordered.append(document)

        for document in given:
            add(document)
        return ordered, [iri for key, iri in wanted.items() if key not in resolved]


def _refuse_triple_terms(document: Document) -> None:
    if document.triples["object"].str.starts_with("<<").any():
        raise KgrecError(
            f"{document.path} has triples about triples (RDF-star or RDF 1.2), which kgrec doesn't "
            "read. Take them out, or write them with rdf:Statement."
        )
