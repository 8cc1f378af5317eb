"""The W3C's OWL 2 RL and RDF semantics cases, for kgrec and owlrl, under one judge.

KGREC_DATA=... python -m benchmarks.conformance
"""

import logging
import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import owlrl
import pyoxigraph as ox

from benchmarks.rdf_peers import kgrec_closure, owlrl_closure, parse, read
from kgrec.ontology.rules.values import value_of
from kgrec.ontology.terms import OWL, RDF

OWL_CASES = """
PREFIX : <http://www.w3.org/2007/OWL/testOntology#>
SELECT * { ?case :profile :RL; :status :Approved; :identifier ?name; a ?kind
  VALUES ?kind { :PositiveEntailmentTest :NegativeEntailmentTest
                 :InconsistencyTest :ConsistencyTest }
  OPTIONAL { ?case :rdfXmlPremiseOntology ?premise }
  OPTIONAL { ?case :rdfXmlConclusionOntology|:rdfXmlNonConclusionOntology ?conclusion }
} ORDER BY ?name ?kind"""
RDFS_CASES = """
PREFIX : <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
SELECT * { [] :entries/rdf:rest*/rdf:first ?case .
  ?case a ?kind; :name ?name; :action ?premise; :result ?conclusion; :entailmentRegime "RDFS";
    :unrecognizedDatatypes ()  # neither reasoner can be told to ignore a datatype
} ORDER BY ?name"""


class Case(NamedTuple):
    """Whether the premises entail the conclusion. A conclusion of None is a contradiction."""

    name: str
    premises: list
    conclusion: list | None
    entailed: bool


def owl_cases(folder):
    """The approved RL cases whose premises are given in RDF."""
    store = ox.Store()
    # Oxigraph refuses the file's single-quoted entities, so they are expanded first.
    expanded = ElementTree.tostring(ElementTree.parse(folder / "all.rdf").getroot())
    store.load(expanded, ox.RdfFormat.RDF_XML, lenient=True)

    def triples(text):
        found = parse(
            ElementTree.tostring(ElementTree.fromstring(text.value)), ox.RdfFormat.RDF_XML
        )
        headers = {s for s, p, o in found if (p, o) == (RDF.type, OWL.Ontology)}
        return [triple for triple in found if triple[0] not in headers]

    for row in store.query(OWL_CASES):
        kind = row["kind"].value.partition("#")[2]
        if row["premise"] is not None:
            conclusion = triples(row["conclusion"]) if "Entailment" in kind else None
            entailed = kind in ("PositiveEntailmentTest", "InconsistencyTest")
            yield Case(row["name"].value, triples(row["premise"]), conclusion, entailed)


def rdfs_cases(folder):
    store, base = ox.Store(), "http://example.org/"
    store.load(path=folder / "manifest.ttl", base_iri=base)

    def triples(node):
        is_file = isinstance(node, ox.NamedNode)
        return read(folder / node.value.removeprefix(base)) if is_file else None

    for row in store.query(RDFS_CASES):
        entailed = row["kind"].value.endswith("PositiveEntailmentTest")
        yield Case(row["name"].value, triples(row["premise"]), triples(row["conclusion"]), entailed)


def owlrl_for_owl(triples):
    return owlrl_closure(triples, axiomatic_triples=True, datatype_axioms=True)


def owlrl_for_rdfs(triples):
    return owlrl_closure(
        triples, owlrl.RDFS_Semantics, axiomatic_triples=True, datatype_axioms=True
    )


def passes(case, reasoner):
    """Literals are compared by value, and a conclusion's blank nodes stand for anything."""
    triples, contradicts = reasoner(case.premises)
    if contradicts or case.conclusion is None:
        return contradicts == case.entailed
    return _embeds(_by_value(case.conclusion), _by_value(triples), {}) == case.entailed


def _by_value(triples):
    def value(term):
        return term if term[0] != '"' or value_of(term) is None else (value_of(term),)

    return [tuple(map(value, triple)) for triple in triples]


def _embeds(wanted, triples, chosen):
    if not wanted:
        return True
    for triple in triples:
        trial = dict(chosen)
        fits = all(
            (trial.setdefault(term, found) if term[0] == "_" else term) == found
            for term, found in zip(wanted[0], triple, strict=True)
        )
        if fits and _embeds(wanted[1:], triples, trial):
            return True
    return False


def suites(folder):
    """Each suite's name and cases, and owlrl set up for it."""
    yield "OWL 2 RL", list(owl_cases(folder / "owl2")), owlrl_for_owl
    yield "RDFS", list(rdfs_cases(folder / "rdfs")), owlrl_for_rdfs


def main():
    logging.disable(logging.WARNING)  # rdflib logs each ill-typed literal
    for suite, cases, peer in suites(Path(os.environ["KGREC_DATA"]) / "conformance"):
        totals = Counter(case.entailed for case in cases)
        for name, reasoner in [("kgrec", kgrec_closure), ("owlrl", peer)]:
            failed = [case for case in cases if not passes(case, reasoner)]
            missed = [case.name for case in failed if case.entailed]
            wrong = [case.name for case in failed if not case.entailed]
            print(f"{suite}, {name}: {len(cases) - len(failed)} of {len(cases)} passed")
            print(f"  missed {len(missed)} of {totals[True]} entailments: {', '.join(missed)}")
            print(f"  wrong in {len(wrong)} of {totals[False]} others: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
