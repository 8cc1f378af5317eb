"""Which of a store's graphs to read, as a SPARQL pattern that binds ?s, ?p and ?o."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qs, urlsplit

import pyoxigraph as ox

from kgrec.errors import KgrecError, suggest
from kgrec.kg.remote.client import Endpoint
from kgrec.ontology.terms import OWL, Namespace

DEFAULT_GRAPH = "default"
_TRIPLE = "?s ?p ?o"
_VIRTRDF = Namespace("http://www.openlinksw.com/schemas/virtrdf#")
_VIRTUOSO_TRIPLE = f"?s a {_VIRTRDF.QuadMapFormat}"
_VIRTUOSO_GRAPHS = {
    str(_VIRTRDF),
    str(OWL),
    "http://www.w3.org/ns/ldp#",
    "urn:activitystreams-owl:map",
    "urn:core:services:sparql",
}
# Its service description and its WebDAV folders are named after the host in its settings.
_VIRTUOSO_HOST_GRAPH = re.compile(r"https?://[^/]+/(sparql|DAV/)")


def triple_pattern(endpoint: Endpoint, graphs: Sequence[str]) -> str:
    """Matches the triples of `graphs`, or of all graphs if none is given."""
    patterns = [_graph_pattern(endpoint, name) for name in graphs]
    if not patterns:
        patterns = [_named_graphs_pattern(endpoint)]
        if not _matches(endpoint, _VIRTUOSO_TRIPLE):
            patterns.append(_TRIPLE)
    return " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)


def graphs_in_address(url: str) -> list[str]:
    """An address with `?default-graph-uri=` asks for that graph alone."""
    return [DEFAULT_GRAPH] if "default-graph-uri" in parse_qs(urlsplit(url).query) else []


def either_way(pattern: str) -> str:
    """Binds ?s to objects as well as subjects. Virtuoso can't compile the same with BIND."""
    return f"{{ {pattern} }} UNION {{ {pattern.replace(_TRIPLE, '?o ?p ?s')} }}"


def _graph_pattern(endpoint: Endpoint, name: str) -> str:
    if name == DEFAULT_GRAPH:
        # Virtuoso's default graph is the union of all graphs, its own included.
        return _named_graphs_pattern(endpoint) if _matches(endpoint, _VIRTUOSO_TRIPLE) else _TRIPLE
    try:
        pattern = f"GRAPH {ox.NamedNode(name)} {{ {_TRIPLE} }}"
    except ValueError:
        raise KgrecError(
            f"endpoint.graphs in kgrec.toml can't hold {name!r}. "
            f"Give a graph's full IRI without angle brackets, or {DEFAULT_GRAPH!r}."
        ) from None
    if not _matches(endpoint, pattern):
        known = [graph for graph in _graph_names(endpoint) if not _is_virtuosos(graph)]
        raise endpoint.error(
            f"has no triples in the graph {name!r} that endpoint.graphs names. "
            + suggest(name, [*known, DEFAULT_GRAPH])
        )
    return pattern


def _named_graphs_pattern(endpoint: Endpoint) -> str:
    pattern = f"GRAPH ?g {{ {_TRIPLE} }}"
    if not _matches(endpoint, f"GRAPH {_VIRTRDF['']} {{ {_VIRTUOSO_TRIPLE} }}"):
        return pattern
    # The fixed names are listed too, as a row cap may cut the server's list short.
    names = _VIRTUOSO_GRAPHS.union(filter(_is_virtuosos, _graph_names(endpoint)))
    return f"{pattern} FILTER(?g NOT IN ({', '.join(map(str, map(ox.NamedNode, sorted(names))))}))"


def _is_virtuosos(graph: str) -> bool:
    return graph in _VIRTUOSO_GRAPHS or bool(_VIRTUOSO_HOST_GRAPH.fullmatch(graph))


def _graph_names(endpoint: Endpoint) -> list[str]:
    return endpoint.values(f"SELECT DISTINCT ?g WHERE {{ GRAPH ?g {{ {_TRIPLE} }} }}", "g")


def _matches(endpoint: Endpoint, pattern: str) -> bool:
    """Not by ASK, to which Virtuoso 7.2.5 answers with a table of its own."""
    return bool(endpoint.select(f"SELECT ?s WHERE {{ {pattern} }} LIMIT 1"))
