"""OWL/XML."""

from pathlib import Path

from kgrec.errors import KgrecError
from kgrec.kg.rdf.document import Document


def parse_owl_xml(data: bytes, path: Path) -> Document:
    raise KgrecError(f"{path} is OWL/XML. Save it as Turtle or RDF/XML.")
