"""Reads one RDF file, telling its syntax from its content. Endings such as .owl say nothing."""

import json
import re
from pathlib import Path

import pyoxigraph as ox

from kgrec.errors import KgrecError
from kgrec.kg.rdf.document import BASE, Document, quad_table, syntax_error
from kgrec.kg.rdf.json_ld import parse_json_ld
from kgrec.kg.rdf.xml_files import parse_xml
from kgrec.kg.tables.reader import read_bytes

_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_COMMENTS = r"(?:\s|#.*)*+"
# Turtle may start with <car> too, but an IRI has no space, and a root element needs attributes.
_XML = re.compile(r"\s*<(?:\?xml|!|[\w.:-]+\s)")
_HTML = re.compile(r"\s*<(?:!doctype\s+)?html\b", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_OTHER_OWL = {
    "functional": re.compile(_COMMENTS + r"(?:Prefix|Ontology)\s*\("),
    "Manchester": re.compile(_COMMENTS + r"(?:Prefix:\s+\S*:\s*<|Ontology:\s)"),
}
_TERM = r'(?:<[^>\n]*>|_:\S+|"(?:[^"\\\n]|\\.)*+"[^\s<]*+(?:(?<=\^)<[^>\n]*>)?)[ \t]*'
_QUAD_LINE = re.compile(rf"\n[ \t]*(?:{_TERM}){{4}}\.")
_ABBREVIATIONS = re.compile(_COMMENTS + r"(?:@|prefix\s|base\s)", re.IGNORECASE)


def read_file(path: Path) -> Document:
    text = _decode(read_bytes(path, "RDF"), path)
    for name, start in _OTHER_OWL.items():
        if start.match(text):
            raise KgrecError(
                f"{path} is in OWL's {name} syntax, which kgrec doesn't read. Convert it to "
                "Turtle or RDF/XML, with Save As in Protégé or with `robot convert`."
            )
    if _HTML.match(text):
        raise KgrecError(f"{path} is a web page. Save the RDF that it holds or links to.")
    if _XML.match(text):
        return parse_xml(text, path)
    if _JSON.match(text):
        return parse_json_ld(text, path)
    return _parse_statements(text, path)


def _decode(data: bytes, path: Path) -> str:
    """Unicode, unless an XML declaration says otherwise."""
    declared = _DECLARED_ENCODING.match(data)
    try:
        return data.decode(declared[1].decode() if declared else json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise KgrecError(
            f"{path}, line {line}: this is not {error.encoding} text. Save it as UTF-8."
        ) from None
    except LookupError as error:
        raise KgrecError(f"{path} declares an {error}. Save it as UTF-8.") from None


def _parse_statements(text: str, path: Path) -> Document:
    """TriG includes Turtle and N-Triples, so only N-Quads has to be told apart."""
    has_quads = not _ABBREVIATIONS.match(text) and _QUAD_LINE.search("\n" + text)
    syntax = ox.RdfFormat.N_QUADS if has_quads else ox.RdfFormat.TRIG
    parser = ox.parse(text, syntax, base_iri=BASE)
    try:
        return Document(quad_table(parser), parser.prefixes, path)
    except SyntaxError as error:
        name = "N-Quads" if has_quads else "Turtle"
        raise syntax_error(path, error.lineno, name, error.msg) from None
