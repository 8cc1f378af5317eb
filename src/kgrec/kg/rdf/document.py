"""One parsed file or graph, as a table of triples."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import polars as pl
import pyoxigraph as ox

from kgrec.errors import KgrecError
from kgrec.ontology.terms import OWL, RDF, TRIPLE_SCHEMA

BASE = "https://kgrec.invalid/"
"""What relative IRIs are resolved against. The domain is reserved, and names no machine."""


@dataclass(frozen=True, eq=False)
class Document:
    triples: pl.DataFrame
    prefixes: Mapping[str, str] = field(default_factory=dict)
    path: Path | None = None

    def imports(self) -> list[str]:
        return _iris(self.triples.filter(predicate=OWL.imports)["object"])

    def ontologies(self) -> list[str]:
        """The IRIs of the ontologies that it holds, and of their versions."""
        names = self.triples.filter(predicate=RDF.type, object=OWL.Ontology)["subject"]
        # A header may also declare the ontologies that it refers to.
        references = pl.col("predicate").is_in([OWL.imports, OWL.priorVersion])
        elsewhere = _iris(self.triples.filter(references)["object"])
        versions = _iris(self.triples.filter(predicate=OWL.versionIRI)["object"])
        return [name for name in _iris(names) if name not in elsewhere] + versions


def _iris(terms: pl.Series) -> list[str]:
    return [term[1:-1] for term in terms.unique(maintain_order=True) if term.startswith("<")]


def quad_table(quads: Iterable[ox.Quad]) -> pl.DataFrame:
    """Each triple once, whatever its graph. Going by text spares a Python object for each term."""
    text = ox.serialize(quads, format=ox.RdfFormat.N_QUADS)
    assert text is not None
    lines = pl.Series(text.decode().split("\n")[:-1], dtype=pl.String)
    subjects_apart = lines.str.splitn(" ", 3).struct.rename_fields([*TRIPLE_SCHEMA]).struct.unnest()
    term = r'^(?:"(?:[^"\\]|\\.)*"\S*|\S+)'
    triples = subjects_apart.with_columns(pl.col("object").str.extract(term, 0))
    return triples.unique(maintain_order=True)


def number_blank_nodes(triples: pl.DataFrame, prefix: str) -> pl.DataFrame:
    """Parsers name blank nodes at random. Number them, so that a build can be repeated."""
    nodes = pl.concat([triples["subject"], triples["object"]])
    blanks = nodes.filter(nodes.str.starts_with("_:")).unique(maintain_order=True)
    if blanks.is_empty():
        return triples
    numbered = f"_:{prefix}" + pl.int_range(len(blanks), eager=True).cast(pl.String)
    return triples.with_columns(pl.col("subject", "object").replace(blanks, numbered))


def syntax_error(path: Path, line: int | None, syntax: str, problem: str) -> KgrecError:
    place = f"{path}, line {line}" if line else str(path)
    problem = re.sub(r"^Parser error [^:]*: ", "", problem)[:300].rstrip(".")
    return KgrecError(f"{place}: this is not valid {syntax}: {problem}. Correct the file.")


def file_name_in(iri: str) -> str:
    """The last part of an address, with no way out of a folder."""
    return re.split(r"[/\\:]", unquote(re.split("[?#]", iri)[0]).rstrip("/"))[-1]
