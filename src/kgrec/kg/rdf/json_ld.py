"""JSON-LD, as one document or several in a row, with no context fetched."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyoxigraph as ox

from kgrec.errors import KgrecError
from kgrec.kg.rdf.document import BASE, Document, file_name_in, quad_table, syntax_error
from kgrec.kg.tables.reader import read_bytes
from kgrec.ontology.terms import OWL, RDF, RDFS, SKOS, XSD

_SCHEMA_ORG = re.compile(
    r"(https?:)?(//)?(www\.)?schema\.org(/docs/jsonldcontext\.json(ld)?)?[/#]*", re.IGNORECASE
)
_SCHEMA = "http://schema.org/"
_SCHEMA_CONTEXT = {
    "@vocab": _SCHEMA,
    "id": "@id",
    "type": "@type",
    "schema": _SCHEMA,
    **{"owl": str(OWL), "rdf": str(RDF), "rdfs": str(RDFS), "skos": str(SKOS), "xsd": str(XSD)},
    **{link: {"@type": "@id"} for link in ("url", "sameAs", "image", "logo", "isPartOf")},
}
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`\[\]]|%(?![0-9A-Fa-f]{2})')
_NOT_SPACE = re.compile(r"\S")


def parse_json_ld(text: str, path: Path) -> Document:
    prefixes: dict[str, str] = {}

    def quads() -> Iterator[ox.Quad]:
        for line, document in _documents(text, path):
            # Each document has blank nodes of its own.
            parser = ox.parse(
                document, ox.RdfFormat.JSON_LD, base_iri=BASE, rename_blank_nodes=True
            )
            try:
                yield from parser
            except SyntaxError as error:
                raise syntax_error(path, line, "JSON-LD", error.msg) from None
            prefixes.update(parser.prefixes)

    triples = quad_table(quads())
    if triples.is_empty() and '"@context"' not in text:
        raise KgrecError(
            f'{path} is JSON with no "@context", so it states nothing. For schema.org markup, '
            'add "@context": "https://schema.org".'
        )
    return Document(triples, prefixes, path)


def _documents(text: str, path: Path) -> Iterator[tuple[int, str]]:
    """Each document's first line, and its text with the contexts written out."""
    contexts = _Contexts(path)
    id_keys = ("@id", "id") if "schema.org" in text else ("@id",)

    def prepare(node: dict[str, Any]) -> dict[str, Any]:
        # JSON-LD silently drops all about a node whose id is no IRI, such as "car 1".
        for key in id_keys:
            if isinstance(node.get(key), str):
                node[key] = _NOT_IN_IRI.sub(lambda found: quote(found[0]), node[key])
        return contexts.write_out(node)

    decoder = json.JSONDecoder(object_hook=prepare)
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise syntax_error(path, error.lineno, "JSON", error.msg) from None
        except RecursionError:
            raise syntax_error(path, line, "JSON-LD", "it is nested too deeply") from None
        yield line, json.dumps(document)


class _Contexts:
    """Puts a context's definitions where a document has its address."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: dict[str, list[Any]] = {}

    def write_out(self, node: dict[str, Any]) -> dict[str, Any]:
        if "@import" in node:
            imported = self._definitions(node.pop("@import"))
            return {k: v for part in [*imported, node] for k, v in (part or {}).items()}
        if "@context" in node:
            node["@context"] = self._definitions(node["@context"])
        return node

    def _definitions(self, context: Any) -> list[Any]:
        if isinstance(context, list):
            return [part for each in context for part in self._definitions(each)]
        if not isinstance(context, str):
            return [context]
        if _SCHEMA_ORG.fullmatch(context.strip()):
            return [_SCHEMA_CONTEXT]
        if context not in self._known:
            self._known[context] = []  # which ends a circle of contexts
            self._known[context] = self._from_file(context)
        return self._known[context]

    def _from_file(self, address: str) -> list[Any]:
        name = file_name_in(address)
        file = self._path.parent / name
        if not file.is_file():
            raise KgrecError(
                f"{self._path} uses the JSON-LD context {address}, and kgrec fetches nothing. "
                f"Save that context as {name} beside the file, or paste it in as the @context."
            )
        try:
            saved = json.loads(read_bytes(file, "context"), object_hook=self.write_out)
            return list(saved["@context"])
        except (ValueError, KeyError, TypeError) as error:
            line = getattr(error, "lineno", None)
            problem = 'a context is a JSON object with the key "@context"'
            raise syntax_error(file, line, "JSON-LD", problem) from None
