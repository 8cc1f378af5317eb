"""Whether a query could ask for interactions, which may far outnumber all other facts."""

from collections.abc import Iterator
from typing import Any

from rdflib import RDF, URIRef
from rdflib.paths import NegatedPath, Path
from rdflib.plugins.sparql import prepareQuery

from kgrec.kg.log_triples import LOG_TERMS


def asks_for_log(query: str) -> bool:
    try:
        algebra = prepareQuery(query).algebra
    except Exception:  # rdflib raises plain Exception, and lacks Oxigraph's extensions
        return True
    return algebra.name == "DescribeQuery" or any(map(_could_match, _patterns(algebra)))


def _patterns(part: Any) -> Iterator[list[Any]]:
    if isinstance(part, dict):
        for key, value in part.items():
            if key == "triples":
                # Inside EXISTS, the patterns about one subject share a list.
                for terms in value:
                    yield from (terms[at : at + 3] for at in range(0, len(terms), 3))
            else:
                yield from _patterns(value)
    elif isinstance(part, list):
        for each in part:
            yield from _patterns(each)


def _could_match(pattern: list[Any]) -> bool:
    subject, path, object_ = pattern
    steps = list(_steps(path))
    if any(not isinstance(step, URIRef) or f"<{step}>" in LOG_TERMS for step in steps):
        return True
    if not isinstance(path, Path):
        return path == RDF.type and (not isinstance(object_, URIRef) or f"<{object_}>" in LOG_TERMS)
    # A path of no steps joins every node to itself.
    is_open = not isinstance(subject, URIRef) and not isinstance(object_, URIRef)
    return RDF.type in steps or (is_open and any(mark in path.n3() for mark in "*?"))


def _steps(path: Any) -> Iterator[Any]:
    if isinstance(path, NegatedPath) or not isinstance(path, Path):
        yield path
        return
    parts = vars(path)
    for part in parts.get("args") or [parts.get("arg") or parts["path"]]:
        yield from _steps(part)
