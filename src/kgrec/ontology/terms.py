"""RDF terms as text in N-Triples syntax, and tables of triples made of them.

A term is `<iri>`, `_:blank`, `"text"`, `"text"@en` or `"5"^^<datatype>`. Text lets polars
build, join and store millions of triples with no Python object for each.
"""

from collections.abc import Iterable, Mapping

import polars as pl

Triple = tuple[str, str, str]
TRIPLE_SCHEMA = {"subject": pl.String, "predicate": pl.String, "object": pl.String}


class Namespace:
    """`RDF.type` and `RDF["type"]` are both the term `<...#type>`."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def __getitem__(self, name: str) -> str:
        return f"<{self._prefix}{name}>"

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __str__(self) -> str:
        return self._prefix


RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
KGREC = Namespace("urn:kgrec:core#")
# What the node of each row of the log starts with.
INTERACTION_PREFIX = "<urn:kgrec:interaction:"

# Those that queries and rules may use without declaring them.
PREFIXES = {
    "rdf": str(RDF),
    "rdfs": str(RDFS),
    "owl": str(OWL),
    "xsd": str(XSD),
    "skos": str(SKOS),
    "schema": "https://schema.org/",
    "kgrec": str(KGREC),
    "product": "urn:kgrec:product#",
    "vehicle": "urn:kgrec:vehicle#",
    **{
        kind: f"urn:kgrec:{kind}:"
        for kind in ("item", "user", "attribute", "value", "trait", "document", "topic")
    },
}


def triple_table(triples: Iterable[Triple]) -> pl.DataFrame:
    return pl.DataFrame(list(triples), schema=TRIPLE_SCHEMA, orient="row")


def literal(value: str | int | float | bool) -> str:
    import pyoxigraph as ox

    return str(ox.Literal(value))


def lexical_form(term: str) -> str:
    """A literal's text without its quotes, escapes, language or datatype."""
    import pyoxigraph as ox

    quad = next(ox.parse(f"_:s <urn:p> {term} .", ox.RdfFormat.N_TRIPLES))
    assert isinstance(quad.object, ox.Literal)
    return quad.object.value


def local_name(term: str) -> str:
    """What follows an IRI's last `#`, `/` or `:`."""
    iri = term.strip("<>").rstrip("/#")
    return iri[max(iri.rfind(mark) for mark in "#/:") + 1 :]


def expand(name: str, prefixes: Mapping[str, str]) -> str:
    """The term for an IRI, with or without its brackets, or for a prefixed name."""
    prefix, colon, rest = name.partition(":")
    namespace = (PREFIXES | dict(prefixes)).get(prefix) if colon else None
    return f"<{namespace}{rest}>" if namespace else f"<{name.strip('<>')}>"
