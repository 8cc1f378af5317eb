"""Reads RDF, and runs owlrl on it, for the reasoning benchmarks and tests."""

import owlrl
import pyoxigraph as ox
import rdflib

from kgrec.kg.reasoning import reason
from kgrec.ontology.terms import OWL, RDF, RDFS, triple_table

OWLRL_ERROR = rdflib.URIRef("http://www.daml.org/2002/03/agents/agent-ont#error")
_VOCABULARY = tuple(f"<{namespace}" for namespace in (RDF, RDFS, OWL))


def parse(text, syntax=ox.RdfFormat.TURTLE, base="http://example.org/"):
    quads = ox.parse(text, syntax, base_iri=base, rename_blank_nodes=True, lenient=True)
    return [(str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads]


def read(*paths):
    syntaxes = {".ttl": ox.RdfFormat.TURTLE, ".nt": ox.RdfFormat.N_TRIPLES}
    return [
        triple
        for path in paths
        for triple in parse(path.read_bytes(), syntaxes.get(path.suffix, ox.RdfFormat.RDF_XML))
    ]


def n_triples(triples):
    return "".join(f"{' '.join(triple)} .\n" for triple in triples)


def rdflib_graph(triples):
    labels = {term[2:] for triple in triples for term in triple if term[0] == "_"}
    kept = {label: rdflib.BNode(label) for label in labels}
    return rdflib.Graph().parse(data=n_triples(triples), format="nt", bnode_context=kept)


def kgrec_closure(triples):
    """All triples, and whether they contradict."""
    closure = reason(triple_table(triples))
    return set(closure.triples().drop("inferred").rows()), closure.contradiction_count > 0


def owlrl_closure(triples, semantics=owlrl.OWLRL_Semantics, **options):
    """All triples, and whether they contradict."""
    graph = rdflib_graph(triples)
    owlrl.DeductiveClosure(semantics, **options).expand(graph)
    return {tuple(map(_text, triple)) for triple in graph}, (None, OWLRL_ERROR, None) in graph


def about_individuals(triples, stated):
    """The inferred class memberships, links and equalities of named things."""
    given = {tuple(map(_text, triple)) for triple in rdflib_graph(stated)} | set(stated)
    return {
        (subject, predicate, value)
        for subject, predicate, value in triples - given
        if subject[0] == "<"
        and value[0] != "_"
        and (
            (predicate == RDF.type and not value.startswith(_VOCABULARY))
            or (predicate == OWL.sameAs and subject != value)
            or not predicate.startswith(_VOCABULARY)
        )
    }


def _text(node):
    if not isinstance(node, rdflib.Literal):
        return f"_:{node}" if isinstance(node, rdflib.BNode) else f"<{node}>"
    datatype = ox.NamedNode(node.datatype) if node.datatype else None
    return str(ox.Literal(str(node), language=node.language, datatype=datatype))
