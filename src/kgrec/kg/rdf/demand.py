"""Which triples a query could read, so that a small question needn't load a large graph."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rdflib import BNode, Literal, URIRef, Variable
from rdflib.paths import AlternativePath, MulPath, NegatedPath, Path
from rdflib.plugins.sparql import prepareQuery

from kgrec.ontology.terms import Triple

# No term starts so, and no variable of a query has these names.
_ANY_SUBJECT, _ANY_PREDICATE, _ANY_OBJECT = _ANY = "?-s", "?-p", "?-o"
_HAS_BASE = re.compile(r"\bbase\b", re.IGNORECASE)
_PLAIN_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\\]*")
_PLAIN_TEXT = re.compile(r"[\w .,/-]*", re.ASCII)


@dataclass(frozen=True)
class Demand:
    """The triples that take part in a match of all these patterns. Variables start with `?`."""

    patterns: tuple[Triple, ...]
    most: int | None = None
    """Of a single pattern, any this many will do."""
    follows_blanks: bool = False
    """And all that is said of the blank nodes that they lead to, as DESCRIBE gives."""


EVERYTHING = Demand((_ANY,))


def demands_of(sparql: str, prefixes: Mapping[str, str], has_bindings: bool) -> list[Demand]:
    """On these triples alone, the query has the answer that it has on the whole graph."""
    if _HAS_BASE.search(sparql.partition("{")[0]):
        return [EVERYTHING]
    used = {name: iri for name, iri in prefixes.items() if f"{name}:" in sparql}
    try:
        algebra = prepareQuery(sparql, initNs=used).algebra
    except Exception:  # rdflib raises plain Exception, and lacks Oxigraph's extensions
        return [EVERYTHING]
    if _is_a_glance(algebra) and not has_bindings:
        return [Demand((_ANY,), most=algebra.p.length)]
    demands = [demand for group in _groups(algebra) for demand in _of_group(group)]
    if algebra.name == "DescribeQuery":
        demands += (_description(term, algebra.p) for term in algebra.PV)
    return [EVERYTHING] if EVERYTHING in demands else demands


def _is_a_glance(algebra: Any) -> bool:
    """Such as SELECT * { ?s ?p ?o } LIMIT 10."""
    sliced = algebra.p
    if algebra.name != "SelectQuery" or sliced.name != "Slice" or sliced.start:
        return False
    if sliced.p.name != "Project" or sliced.p.p.name != "BGP":
        return False
    terms = [term for pattern in sliced.p.p.triples for term in pattern]
    return len(terms) == len({term for term in terms if isinstance(term, Variable)}) == 3


def _groups(part: Any) -> Iterator[list[Any]]:
    """Each basic graph pattern's triples."""
    if isinstance(part, dict):
        for key, value in part.items():
            if key == "triples":
                # Inside EXISTS, the patterns about one subject share a list.
                yield [terms[at : at + 3] for terms in value for at in range(0, len(terms), 3)]
            else:
                yield from _groups(value)
    elif isinstance(part, list):
        for each in part:
            yield from _groups(each)


def _of_group(group: list[Any]) -> Iterator[Demand]:
    plain = _plain_patterns(group)
    if plain:
        is_open = any(len({term for term in pattern if term[0] == "?"}) == 3 for pattern in plain)
        yield EVERYTHING if is_open and len(plain) == 1 else Demand(plain)
    bound = {term for pattern in plain for term in pattern if term[0] == "?"}
    for subject, path, object_ in group:
        if isinstance(path, Path):
            for step in _steps(path):
                predicate = _term(step, _ANY_PREDICATE)
                yield Demand(((_ANY_SUBJECT, predicate, _ANY_OBJECT),))
            ends = _term(subject, "?"), _term(object_, "?")
            if _may_be_empty(path):
                yield from _of_empty_path(ends, bound)


def _of_empty_path(ends: tuple[str, str], bound: set[str]) -> Iterator[Demand]:
    """A path of no steps joins each node of the graph to itself."""
    named = [end for end in ends if end[0] == "<"]
    for node in named:
        yield Demand(((node, _ANY_PREDICATE, _ANY_OBJECT),), most=1)
        yield Demand(((_ANY_SUBJECT, _ANY_PREDICATE, node),), most=1)
    if not named and bound.isdisjoint(ends):
        yield EVERYTHING


def _description(term: Any, where: Any) -> Demand:
    about = _term(term, _ANY_SUBJECT), _ANY_PREDICATE, _ANY_OBJECT
    if about[0][0] == "<":
        return Demand((about,), follows_blanks=True)
    while where and where.name in ("Slice", "Distinct", "Project", "OrderBy", "Filter"):
        where = where.p
    plain = _plain_patterns(where.triples) if where and where.name == "BGP" else ()
    if any(about[0] in pattern for pattern in plain):
        return Demand((*plain, about), follows_blanks=True)
    return EVERYTHING


def _plain_patterns(group: list[Any]) -> tuple[Triple, ...]:
    return tuple(
        (_term(s, f"?-s{n}"), _term(p, f"?-p{n}"), _term(o, f"?-o{n}"))
        for n, (s, p, o) in enumerate(group)
        if not isinstance(p, Path)
    )


def _term(term: Any, otherwise: str) -> str:
    """As the graph spells it. Other literals, such as 1 and 01, can be equal in many spellings."""
    if isinstance(term, Variable):
        return f"?{term}"
    if isinstance(term, BNode):
        return f"?_:{term}"
    if isinstance(term, URIRef) and _PLAIN_IRI.fullmatch(term):
        return f"<{term}>"
    is_text = isinstance(term, Literal) and not (term.datatype or term.language)
    return f'"{term}"' if is_text and _PLAIN_TEXT.fullmatch(term) else otherwise


def _steps(path: Any) -> Iterator[Any]:
    if isinstance(path, NegatedPath) or not isinstance(path, Path):
        yield path
    else:
        for part in _parts(path):
            yield from _steps(part)


def _may_be_empty(path: Any) -> bool:
    if isinstance(path, NegatedPath) or not isinstance(path, Path):
        return False
    if isinstance(path, MulPath) and path.zero:
        return True
    return (any if isinstance(path, AlternativePath) else all)(map(_may_be_empty, _parts(path)))


def _parts(path: Path) -> list[Any]:
    parts = vars(path)
    return list(parts.get("args") or [parts.get("arg") or parts["path"]])
