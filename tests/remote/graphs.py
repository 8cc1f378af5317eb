"""Test graphs, and ways to fetch and compare them."""

import pyoxigraph as ox

from kgrec.kg.remote.fetch import fetch_triples
from kgrec.kg.remote.settings import EndpointSettings
from kgrec.progress import SILENT

PREFIXES = """\
@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix schema: <https://schema.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
ONE_TRIPLE = f"{PREFIXES} :car :seats 5 .\n"
AXIOMS = """
:Green owl:equivalentClass [ owl:unionOf (
    [ a owl:Restriction ; owl:onProperty :fuel ; owl:hasValue :electric ]
    [ a owl:Restriction ; owl:onProperty :fuel ; owl:hasValue :hybrid ] ) ] .
"""


def offers(count):
    """Four triples a car, three of them with nested blank nodes."""
    return "".join(
        f":car{n} a schema:Car ;\n"
        f"  schema:offers [ schema:priceSpecification [ schema:price {n} ] ] .\n"
        for n in range(count)
    )


def hub(count):
    """One subject with `count` triples."""
    return "".join(f":dealer :sells :car{n} .\n" for n in range(count))


def fetch(url, progress=SILENT, **settings):
    return fetch_triples(url, EndpointSettings(**settings), progress)


def assert_same_graph(table, turtle):
    """Equal but for the names of blank nodes."""
    lines = "".join(f"{' '.join(row)} .\n" for row in table.rows())
    fetched = ox.Dataset(ox.parse(lines, ox.RdfFormat.N_TRIPLES))
    stated = ox.Dataset(ox.parse(turtle, ox.RdfFormat.TURTLE))
    assert table.height == len(fetched) == len(stated)
    for dataset in (fetched, stated):
        dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    assert set(fetched) == set(stated)
