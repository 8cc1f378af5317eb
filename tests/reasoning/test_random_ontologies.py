"""Seeded random ontologies: owlrl must agree, and every proof must replay."""

import random
from dataclasses import replace

import pytest

from benchmarks.rdf_peers import about_individuals, kgrec_closure, owlrl_closure
from kgrec.kg.reasoning import reason
from kgrec.ontology.terms import triple_table
from tests.reasoning.graphs import closure_of, fact, inferred, turtle
from tests.reasoning.replay import Replay

CLASSES = [f":C{number}" for number in range(6)]
LINKS = [f":p{number}" for number in range(4)]
THINGS = [f":i{number}" for number in range(7)]
TRAITS = ["Transitive", "Symmetric", "Functional", "InverseFunctional"]


def random_ontology(seed, *, numbers=False):
    chance = random.Random(seed)
    pick = chance.choice

    def expression(depth=0):
        if depth > 1 or chance.random() < 0.45:
            return pick(CLASSES)
        first, second, on = expression(depth + 1), expression(depth + 1), pick(LINKS)
        forms = [
            f"owl:intersectionOf ({first} {second})",
            f"owl:unionOf ({first} {second})",
            f"owl:oneOf ({pick(THINGS)} {pick(THINGS)})",
            f"owl:onProperty {on}; owl:someValuesFrom {first}",
            f"owl:onProperty {on}; owl:allValuesFrom {first}",
            f"owl:onProperty {on}; owl:hasValue {pick(THINGS)}",
            f'owl:onProperty {on}; owl:maxCardinality "1"^^xsd:nonNegativeInteger',
        ]
        if numbers:
            facet = f"xsd:{pick(['minInclusive', 'maxExclusive'])} {chance.randrange(5)}"
            limited = f"[owl:onDatatype xsd:decimal; owl:withRestrictions ([{facet}])]"
            forms.append(f"owl:onProperty :size; owl:someValuesFrom {limited}")
        return f"[{pick(forms)}]"

    def axiom():
        link, other = chance.sample(LINKS, 2)
        return pick(
            [
                *[f"{expression()} rdfs:subClassOf {expression()}"] * 4,
                *[f"{pick(CLASSES)} owl:equivalentClass {expression()}"] * 3,
                f"{link} {pick(['rdfs:domain', 'rdfs:range'])} {expression()}",
                f"{link} {pick(['rdfs:subPropertyOf', 'owl:equivalentProperty'])} {other}",
                f"{link} owl:inverseOf {other}",
                f"{link} a owl:{pick(TRAITS)}Property",
                f"{link} owl:propertyChainAxiom ({pick(LINKS)} {other})",
                f"{pick(THINGS)} owl:sameAs {pick(THINGS)}",
            ]
        )

    lines = [axiom() for _ in range(8)]
    lines += [f"{pick(THINGS)} a {pick(CLASSES)}" for _ in range(5)]
    lines += [f"{pick(THINGS)} {pick(LINKS)} {pick(THINGS)}" for _ in range(8)]
    if numbers:
        lines += [f"{thing} :size {chance.randrange(5)}" for thing in THINGS]
    return turtle(" .\n".join(lines) + " .")


@pytest.mark.parametrize("seed", range(40))
def test_owlrl_infers_the_same(seed):
    stated = random_ontology(seed)
    ours, theirs = (reasoner(stated)[0] for reasoner in (kgrec_closure, owlrl_closure))
    assert about_individuals(ours, stated) == about_individuals(theirs, stated)


@pytest.mark.parametrize("seed", range(60))
def test_every_proof_replays(seed):
    stated = random_ontology(seed, numbers=True)
    closure, replay = reason(triple_table(stated)), Replay(stated)
    for triple in inferred(closure):
        assert replay.holds(closure.proof(triple)), triple


@pytest.mark.parametrize("seed", range(10))
def test_order_and_repeats_change_nothing(seed):
    stated = random_ontology(seed, numbers=True)
    first = reason(triple_table(stated))
    second = reason(triple_table(random.Random(seed).sample(stated * 2, 2 * len(stated))))
    assert first.triples().equals(second.triples())
    assert all(first.proof(triple) == second.proof(triple) for triple in inferred(first))


def test_replay_rejects_a_proof_that_lacks_a_premise():
    text = """:C owl:equivalentClass [owl:intersectionOf (:A [owl:onProperty :p; owl:hasValue :v])].
              :x a :A; :p :v."""
    proof, replay = closure_of(text).proof(fact(":x a :C")), Replay(turtle(text))
    assert replay.holds(proof)
    assert not replay.holds(replace(proof, premises=proof.premises[:1]))
    assert not replay.holds(replace(proof, premises=proof.premises[1:]))
