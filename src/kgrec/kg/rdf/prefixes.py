"""Prefixes that SPARQL and Turtle accept. XML and JSON-LD allow others."""

import re
from collections.abc import Mapping

import pyoxigraph as ox

_NAME = re.compile(r"([A-Za-z]([\w.-]*[\w-])?)?", re.ASCII)


def usable(prefixes: Mapping[str, str]) -> dict[str, str]:
    return {name: iri for name, iri in prefixes.items() if _NAME.fullmatch(name) and _is_iri(iri)}


def _is_iri(text: str) -> bool:
    try:
        ox.NamedNode(text)
    except (ValueError, TypeError):
        return False
    return True
