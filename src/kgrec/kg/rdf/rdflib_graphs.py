"""rdflib's graphs, which Python users pass in."""

from collections import defaultdict
from hashlib import sha256
from typing import Any
from urllib.parse import urljoin

import pyoxigraph as ox
import rdflib

from kgrec.errors import KgrecError
from kgrec.kg.rdf.document import BASE, Document, quad_table

_Statement = tuple[Any, ...]
_DEPTH = 3


def read_graph(graph: rdflib.Graph) -> Document:
    if not isinstance(graph, rdflib.Graph):
        raise KgrecError(f"The RDF is a {type(graph).__name__}. Give a path, or an rdflib Graph.")
    blanks: dict[rdflib.BNode, ox.BlankNode] = {}

    def term(node: object) -> Any:
        if isinstance(node, rdflib.BNode):
            return blanks.setdefault(node, ox.BlankNode())
        if not isinstance(node, rdflib.Literal):
            return ox.NamedNode(urljoin(BASE, str(node)) if ":" not in str(node) else str(node))
        datatype = term(node.datatype) if node.datatype and not node.language else None
        return ox.Literal(str(node), language=node.language, datatype=datatype)

    def quad(statement: _Statement) -> ox.Quad:
        try:
            return ox.Quad(*map(term, statement))
        except (ValueError, TypeError) as error:
            shown = " ".join(map(str, statement))
            raise KgrecError(
                f"The rdflib graph's triple {shown} is not valid RDF: {error}. Correct it."
            ) from None

    statements = _in_stable_order([statement[:3] for statement in graph])
    prefixes = {name: str(iri) for name, iri in graph.namespaces()}
    unchosen = {name: str(iri) for name, iri in rdflib.Graph().namespaces()}
    return Document(quad_table(map(quad, statements)), dict(prefixes.items() - unchosen.items()))


def _in_stable_order(statements: list[_Statement]) -> list[_Statement]:
    """rdflib's order and its blank nodes' names are random, so those go by what is near them."""
    nodes = {node for statement in statements for node in statement}
    blanks = {node for node in nodes if isinstance(node, rdflib.BNode)}
    names = {node: "" if node in blanks else repr(node) for node in nodes}

    def key(statement: _Statement) -> str:
        return " ".join(names[node] for node in statement)

    around = defaultdict(list)
    for statement in statements:
        for node in blanks.intersection(statement):
            around[node].append(statement)
    for _ in range(_DEPTH):
        near = {node: repr(sorted(map(key, around[node]))) for node in blanks}
        names |= {node: sha256(text.encode()).hexdigest() for node, text in near.items()}
    return sorted(statements, key=key)
