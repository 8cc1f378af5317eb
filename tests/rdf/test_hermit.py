import shutil

import pytest

from kgrec.kg.rdf import hermit
from kgrec.kg.rdf.hermit import Verdict, hermit_verdict
from kgrec.ontology.domain import built_in
from kgrec.ontology.terms import triple_table
from tests.rdf.graphs import read, turtle

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")

# Only reasoning by cases shows that no such car can exist, so our own rules don't see it.
IMPOSSIBLE = """
:Petrol a owl:Class . :Diesel a owl:Class .
:Quiet a owl:Class ; owl:disjointWith :Petrol, :Diesel .
:Coupé a owl:Class ; rdfs:subClassOf :Quiet, [ a owl:Class ; owl:unionOf (:Petrol :Diesel) ] .
"""


def verdict(text, timeout=60):
    return hermit_verdict(read(turtle(text)).triples, timeout)


@needs_java
def test_an_impossible_class_is_named_and_imports_are_not_fetched(listener):
    header = rf':o a owl:Ontology ; owl:imports <{listener}/b> ; rdfs:label "a\"\\\n\u0001" .'
    assert verdict(header + IMPOSSIBLE) == Verdict("consistent", ("<http://example.org/Coupé>",))


@needs_java
def test_a_member_of_it_is_inconsistent():
    assert verdict(IMPOSSIBLE + ":car a :Coupé .") == Verdict("inconsistent")


@needs_java
def test_the_vehicle_ontology_is_consistent():
    triples = triple_table(built_in("vehicle").index.triples)
    assert hermit_verdict(triples, 60) == Verdict("consistent")


@needs_java
def test_what_hermit_lacks_is_the_reason():
    found = verdict(":sold a owl:DatatypeProperty ; rdfs:range xsd:date .")
    assert found.status == "not run"
    assert "XMLSchema#date" in found.reason


@needs_java
def test_a_time_out():
    assert "no answer within" in verdict(IMPOSSIBLE, timeout=0.001).reason


def test_without_java_or_owlready2(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert verdict(IMPOSSIBLE).reason.startswith("Java is missing")
    monkeypatch.setattr(hermit, "find_spec", lambda name: None)
    assert "pip install owlready2" in verdict(IMPOSSIBLE).reason
