"""rdflib's graphs, which Python users pass in."""

from typing import Any
from urllib.parse import urljoin

import pyoxigraph as ox
import rdflib

from kgrec.errors import KgrecError
from kgrec.kg.rdf.document import BASE, Document, quad_table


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

    def quad(statement: tuple[Any, ...]) -> ox.Quad:
        try:
            return ox.Quad(*map(term, statement[:3]))
        except (ValueError, TypeError) as error:
            shown = " ".join(map(str, statement[:3]))
            raise KgrecError(
                f"The rdflib graph's triple {shown} is not valid RDF: {error}. Correct it."
            ) from None

    # rdflib iterates in an order that differs from one process to the next.
    statements = sorted(graph, key=_order)
    prefixes = {name: str(iri) for name, iri in graph.namespaces()}
    unchosen = {name: str(iri) for name, iri in rdflib.Graph().namespaces()}
    return Document(quad_table(map(quad, statements)), dict(prefixes.items() - unchosen.items()))


def _order(statement: tuple[Any, ...]) -> list[str]:
    """Blank nodes' names are random, so they take no part."""
    return ["" if isinstance(node, rdflib.BNode) else repr(node) for node in statement[:3]]
