"""RDF/XML and OWL/XML, with entities that can neither read files nor grow without bound."""

import io
import re
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.parsers import expat

import pyoxigraph as ox

from kgrec.errors import KgrecError
from kgrec.kg.rdf.document import BASE, Document, quad_table, syntax_error
from kgrec.kg.rdf.owl_xml import parse_owl_xml
from kgrec.ontology.terms import OWL, RDF

_LONGEST_ENTITY = 4096
_REFERENCE = re.compile(r"&([^;&#]+);")
_ESCAPES = {'"': "&quot;", "<": "&lt;", ">": "&gt;", "\n": "&#10;"}


def parse_xml(text: str, path: Path) -> Document:
    # XML reads every line end as a line feed, and Oxigraph doesn't.
    checked = _CheckedXml(text.replace("\r\n", "\n").encode(), path)
    data = checked.rewritten()
    if checked.is_owl_xml:
        return parse_owl_xml(data, path)
    parser = ox.parse(data, ox.RdfFormat.RDF_XML, base_iri=BASE)
    try:
        return Document(quad_table(parser), checked.prefixes, path)
    except SyntaxError as error:
        raise syntax_error(path, _line_of_error(data), "RDF/XML", error.msg) from None


class _CheckedXml:
    """Oxigraph expands entities with no limit, so expat, which has one, reads the file first."""

    def __init__(self, data: bytes, path: Path) -> None:
        self._data, self._path = data, path
        self._entities: dict[str, str] = {}
        self.prefixes: dict[str, str] = {}
        self._parser = expat.ParserCreate("utf-8", namespace_separator="")
        self._parser.EntityDeclHandler = self._declare
        self._parser.StartNamespaceDeclHandler = self._add_prefix
        self._parser.StartElementHandler = self._start_root
        try:
            self._parser.Parse(data, True)
        except expat.ExpatError as error:
            raise syntax_error(path, error.lineno, "XML", expat.ErrorString(error.code)) from None

    def rewritten(self) -> bytes:
        """With only the checked entities before the root, and each line where it was."""
        entities = "".join(f'<!ENTITY {name} "{value}">' for name, value in self._entities.items())
        doctype = f"<!DOCTYPE root [{entities}]>" if entities else ""
        lines = "\n" * self._data.count(b"\n", 0, self._root_offset)
        return (doctype + lines).encode() + self._data[self._root_offset :]

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        place = f"{self._path}, line {self._parser.CurrentLineNumber}: the XML entity {name}"
        if value is None:
            raise KgrecError(f"{place} would read another file. Write its text in its place.")
        parts = _REFERENCE.split(value)
        parts[1::2] = [self._entities.get(other, f"&{other};") for other in parts[1::2]]
        if sum(map(len, parts)) > _LONGEST_ENTITY:
            raise KgrecError(
                f"{place} is over {_LONGEST_ENTITY:,} characters long. Write its text in its place."
            )
        if not is_parameter:
            self._entities[name] = "".join(parts).translate(str.maketrans(_ESCAPES))

    def _add_prefix(self, prefix: str | None, iri: str) -> None:
        self.prefixes[prefix or ""] = iri

    def _start_root(self, name: str, attributes: dict[str, str]) -> None:
        self._root_offset = self._parser.CurrentByteIndex
        is_node = any(attribute.startswith(str(RDF)) for attribute in attributes)
        self.is_owl_xml = f"<{name}>" == OWL.Ontology and not is_node
        self._parser.StartElementHandler = self._parser.StartNamespaceDeclHandler = None


class _LineByLine(io.BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        return self.readline(size)


def _line_of_error(data: bytes) -> int:
    """Oxigraph gives no position in RDF/XML, so see how far it reads before it fails."""
    stream = _LineByLine(data)
    with suppress(SyntaxError):
        deque(ox.parse(stream, ox.RdfFormat.RDF_XML, base_iri=BASE), maxlen=0)
    return data.count(b"\n", 0, stream.tell() - 1) + 1
