"""What a build reads: given now, or remembered in kgrec.toml."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from kgrec.config import Config, Files
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.rdf.reader import read_rdf
from kgrec.kg.tables.reader import TableSource, read_text
from kgrec.ontology.terms import PREFIXES
from kgrec.progress import Progress

_LISTS = ("rdf", "ontology", "rules")


@dataclass(frozen=True, eq=False)
class Inputs:
    tables: Mapping[str, TableSource]
    rdf: tuple[Any, ...] = ()
    ontology: tuple[Any, ...] = ()
    rules: tuple[Any, ...] = ()
    endpoint: str | None = None

    @property
    def has_data(self) -> bool:
        return bool(self.tables or self.rdf or self.endpoint)

    def or_remembered(self, files: Files, start: Path) -> "Inputs":
        """With no data given, the last build's; and its ontologies and rules, unless given."""
        if self.has_data:
            return self
        paths = files.model_dump(exclude={*_LISTS, "endpoint"}, exclude_none=True)
        lists = {
            name: getattr(self, name) or tuple(start / p for p in getattr(files, name))
            for name in _LISTS
        }
        return replace(
            self, tables={k: start / p for k, p in paths.items()}, endpoint=files.endpoint, **lists
        )

    def to_remember(self, start: Path) -> dict[str, Any]:
        sources = [*self.tables.values(), *self.rdf, *self.ontology, *self.rules]
        # A later build from only the files would silently lose what came as a frame or a graph.
        if not all(isinstance(source, str | os.PathLike) for source in sources):
            return {}
        entries: dict[str, Any] = {
            kind: _stored_path(file, start) for kind, file in self.tables.items()
        }
        entries |= {
            name: [_stored_path(file, start) for file in getattr(self, name)] for name in _LISTS
        }
        return {
            name: entry for name, entry in (entries | {"endpoint": self.endpoint}).items() if entry
        }

    def read_linked(self, config: Config, progress: Progress) -> tuple[LinkedSource, list[str]]:
        """The RDF, and the imports that no local file supplies."""
        if not (self.rdf or self.ontology or self.rules or self.endpoint):
            return LinkedSource(), []
        with progress.stage("Reading RDF"):
            ontology = read_rdf(self.ontology, "ontology")
            data = read_rdf(self.rdf, "data", ontology.ontologies)
        triples = [data.triples]
        if self.endpoint:
            from kgrec.kg.remote.fetch import fetch_triples

            triples.append(fetch_triples(self.endpoint, config.endpoint, progress))
        prefixes = data.prefixes | ontology.prefixes
        source = LinkedSource(
            ontology.triples, pl.concat(triples), self._rules(prefixes), prefixes, config.rdf
        )
        unresolved = dict.fromkeys([*ontology.unresolved_imports, *data.unresolved_imports])
        return source, [iri for iri in unresolved if iri not in data.ontologies]

    def _rules(self, prefixes: Mapping[str, str]) -> dict[str, str]:
        # On the rule's first line, so that a syntax error keeps its line number.
        declared = "".join(
            f"PREFIX {name}: <{iri}> " for name, iri in (PREFIXES | dict(prefixes)).items()
        )
        paths = [Path(file).expanduser() for file in self.rules]
        is_clear = len({path.stem for path in paths}) == len(paths)
        return {
            path.stem if is_clear else str(path): declared + read_text(path, "rules")
            for path in paths
        }


def _stored_path(file: Any, start: Path) -> str:
    """Relative for a file near the project, so that both can move together."""
    path, start = Path(file).expanduser().resolve(), start.resolve()
    return (
        Path(os.path.relpath(path, start)) if path.is_relative_to(start.parent) else path
    ).as_posix()
