"""Published ontologies and the W3C's cases."""

import pytest

from benchmarks.conformance import owl_cases, passes, rdfs_cases
from benchmarks.rdf_peers import about_individuals, kgrec_closure, owlrl_closure, read
from kgrec.kg.reasoning import reason
from kgrec.ontology.terms import local_name, triple_table

# docs/reasoning.md says why each is out of reach.
MISSED = {
    "DisjointClasses-001",
    "DisjointClasses-003",
    "New-Feature-DisjointDataProperties-002",
    "New-Feature-DisjointObjectProperties-001",
    "New-Feature-DisjointObjectProperties-002",
    "New-Feature-ObjectQCR-002",
    "WebOnt-I4.6-005-Direct",
    "WebOnt-I5.26-010",
    "WebOnt-I5.5-005",
    "WebOnt-I5.8-011",
    "WebOnt-equivalentClass-008-Direct",
    "WebOnt-imports-011",
    "owl2-rl-rules-fp-differentFrom",
    "owl2-rl-rules-ifp-differentFrom",
    "rdfms-seq-representation-test002",
    "rdfms-seq-representation-test004",
    "rdfs-entailment-test001",
}
CLASSICS = [("univ-bench.owl", "university0-0.owl"), ("pizza.owl",), ("wine.rdf",)]


def test_w3c_cases(outside_data):
    folder = outside_data("conformance")
    cases = [*owl_cases(folder / "owl2"), *rdfs_cases(folder / "rdfs")]
    failed = [case for case in cases if not passes(case, kgrec_closure)]
    assert {case.name for case in failed} == MISSED
    assert all(case.entailed for case in failed)


@pytest.mark.parametrize("names", CLASSICS, ids=lambda names: names[0])
def test_owlrl_infers_the_same(names, outside_data):
    stated = read(*(outside_data("ontologies/classics") / name for name in names))
    closure = reason(triple_table(stated))
    ours = about_individuals(set(closure.triples().drop("inferred").rows()), stated)
    assert ours == about_individuals(owlrl_closure(stated)[0], stated) != set()
    assert not closure.contradictions


def test_the_dl_safe_rules_example(outside_data):
    folder = outside_data("ontologies/swrl")
    triples, _ = kgrec_closure(read(folder / "dl-safe.owl"))
    expected = about_individuals(set(read(folder / "001-conclusion.owl")), [])
    # Oedipus is a good child or a bad one, and only reasoning by cases makes him a child.
    assert [local_name(subject) for subject, _, _ in expected - triples] == ["Oedipus"]
    (unfounded,) = about_individuals(set(read(folder / "002-nonconclusion.owl")), [])
    assert unfounded not in triples
