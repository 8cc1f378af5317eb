"""Finds the local file that an owl:imports stands for."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from kgrec.errors import KgrecError
from kgrec.kg.rdf.document import Document, file_name_in, syntax_error
from kgrec.kg.tables.reader import read_bytes

_CATALOG = "catalog-v001.xml"
_ENDINGS = {".owl", ".owx", ".rdf", ".rdfs", ".xml", ".ttl", ".nt", ".nq", ".trig", ".jsonld"}
# An ontology names itself near the top, which spares parsing every data file beside it.
_HEADER_BYTES = 200_000


def ontology_key(iri: str) -> str:
    """The same for the spellings that people use for one ontology."""
    return iri.removeprefix("https://").removeprefix("http://").rstrip("/#")


def find_import(iri: str, importer: Path, read: Callable[[Path], Document]) -> Path | None:
    """By Protégé's catalog, then by the ontology's IRI, then by the file's name."""
    if listed := _in_catalog(iri, importer.parent):
        return listed
    beside = [file for file in _rdf_files(importer.parent) if file != importer]
    name = file_name_in(iri).lower()
    named = [file for file in beside if name in (file.name.lower(), _plain(file).stem.lower())]
    holders = (file for file in [*named, *beside] if _holds(file, ontology_key(iri), read))
    return next(holders, None) or next(iter(named), None)


def _plain(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file


def _rdf_files(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.iterdir()):
        if _plain(file).suffix.lower() in _ENDINGS and file.is_file():
            yield file


def _holds(file: Path, key: str, read: Callable[[Path], Document]) -> bool:
    try:
        with (open if _plain(file) == file else gzip.open)(file, "rb") as stream:
            mentioned = key.encode() in stream.read(_HEADER_BYTES)
        return mentioned and key in map(ontology_key, read(file).ontologies())
    except (KgrecError, OSError, EOFError, zlib.error):
        return False  # Nobody asked for this file, so its faults stop nothing.


def _in_catalog(iri: str, folder: Path) -> Path | None:
    catalog = folder / _CATALOG
    if not catalog.is_file():
        return None
    try:
        entries = ElementTree.fromstring(read_bytes(catalog, "catalog")).iterfind(".//{*}uri")
    except ElementTree.ParseError as error:
        raise syntax_error(catalog, error.position[0], "XML", error.msg) from None
    for entry in entries:
        if ontology_key(entry.get("name", "")) == ontology_key(iri):
            address = urlsplit(entry.get("uri", ""))
            file = folder / unquote(address.path)
            if address.scheme in ("", "file") and not address.netloc and file.is_file():
                return file
    return None
