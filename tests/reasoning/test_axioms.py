"""Axioms, values, contradictions and saving, on graphs whose answers are known."""

import subprocess
import sys

import pytest

from benchmarks.rdf_peers import n_triples, parse
from kgrec.errors import KgrecError
from kgrec.kg.reasoning import Closure, Condition, Proof
from kgrec.ontology.terms import literal
from tests.reasoning.graphs import closure_of, fact, inferred, members, turtle


def limited(facets, datatype="decimal"):
    return f""":Low owl:equivalentClass [owl:onProperty :km; owl:someValuesFrom
               [owl:onDatatype xsd:{datatype}; owl:withRestrictions ({facets})]]."""


VEHICLES = f"""
:ElectricCar rdfs:subClassOf :EcoFriendly; owl:equivalentClass [owl:intersectionOf (:Vehicle
    [owl:onProperty :fuel; owl:someValuesFrom [owl:unionOf (:Electric :Hydrogen)]])].
:Electric a :Electric. :tesla a :Vehicle; :fuel :Electric; :km 31000. :kettle :fuel :Electric.
{limited("[xsd:maxExclusive 50000]")}"""


def test_anonymous_classes_are_folded_into_the_named_step():
    closure = closure_of(VEHICLES)
    stated = turtle(":tesla a :Vehicle; :fuel :Electric. :Electric a :Electric.")
    electric = Proof(
        fact(":tesla a :ElectricCar"), "definition", "<urn:t#ElectricCar>", (*map(Proof, stated),)
    )
    axiom = Proof(fact(":ElectricCar rdfs:subClassOf :EcoFriendly"))
    goal = fact(":tesla a :EcoFriendly")
    assert closure.proof(goal) == Proof(goal, "subclass", "<urn:t#EcoFriendly>", (electric, axiom))
    assert closure.proof(fact(":kettle a :EcoFriendly")) is None
    assert closure.proof(fact(":unheard a :Vehicle")) is None


def test_a_facet_is_kept_as_a_condition():
    proof = closure_of(VEHICLES).proof(fact(":tesla a :Low"))
    assert proof.premises == (Proof(fact(":tesla :km 31000")),)
    assert proof.conditions == (Condition(literal(31000), "<", literal(50000)),)


@pytest.mark.parametrize("others", [0, 300], ids=["one by one", "as arrays"])
def test_facets_compare_by_value(others):
    values = {
        "text": '"123456"',
        "double": '"123456.78"^^xsd:double',
        "tiny": '"5E-16"^^xsd:decimal',
        "hair_over": "123456.7800000000000000001",
        "zero": "0",
        "words": '"POA"',
        "truth": "true",
        "nan": '"NaN"^^xsd:double',
        **{f"far{n}": 200_000 + n for n in range(others)},
    }
    text = "".join(f":{name} :km {value}. " for name, value in values.items())
    closure = closure_of(text + limited("[xsd:minExclusive 0] [xsd:maxInclusive 123456.78]"))
    assert members(closure, ":Low") == {"text", "double", "tiny"}
    assert set(turtle(text)) <= set(closure.triples().drop("inferred").rows())


@pytest.mark.parametrize(
    ("facets", "datatype", "inside", "outside"),
    [
        ("[xsd:maxInclusive 5]", "integer", "3.0", "3.5"),
        ("[xsd:maxInclusive 0.1]", "float", '"0.1"^^xsd:float', '"0.11"^^xsd:float'),
        ("[xsd:maxLength 2]", "string", '"ab"', '"abc"'),
        ('[xsd:pattern "a+"]', "string", '"aa"', '"aab"'),
        (
            '[xsd:maxExclusive "2020-01-01T00:00:00Z"^^xsd:dateTime]',
            "dateTime",
            '"2020-01-01T01:00:00+02:00"^^xsd:dateTime',
            '"2019-12-31T23:00:00-02:00"^^xsd:dateTime',
        ),
    ],
)
def test_other_facets(facets, datatype, inside, outside):
    closure = closure_of(f":in :km {inside}. :out :km {outside}. " + limited(facets, datatype))
    assert members(closure, ":Low") == {"in"}


@pytest.mark.parametrize(
    ("stated", "follows"),
    [
        (":C owl:equivalentClass [owl:onProperty :p; owl:hasValue 5]. :x :p 5.0.", ":x a :C"),
        (":C owl:equivalentClass [owl:onProperty :p; owl:hasSelf true]. :x :p :x.", ":x a :C"),
        ("[owl:onProperty :p; owl:minCardinality 1] rdfs:subClassOf :C. :x :p 1.", ":x a :C"),
        ("[owl:inverseOf :p] rdfs:subPropertyOf :q. :x :p :y.", ":y :q :x"),
        (":C owl:hasKey (:vin). :x a :C; :vin 1. :y a :C; :vin 1; :p :z.", ":x :p :z"),
        (":C owl:disjointUnionOf (:A :B). :x a :B.", ":x a :C"),
        (":kind rdfs:subPropertyOf rdfs:subClassOf. :A :kind :B. :x a :A.", ":x a :B"),
        (":kind rdfs:subPropertyOf rdf:type. :A rdfs:subClassOf :B. :x :kind :A.", ":x a :B"),
        (":p owl:sameAs :q. :q rdfs:domain :C. :x :p :y.", ":x a :C"),
        ("owl:Thing rdfs:subClassOf :C. :x a owl:NamedIndividual.", ":x a :C"),
    ],
)
def test_entailments(stated, follows):
    assert fact(follows) in inferred(closure_of(stated))


def test_a_long_transitive_chain():
    chain = "".join(f":n{n} :in :n{n + 1}. " for n in range(300))
    assert len(inferred(closure_of(chain + ":in a owl:TransitiveProperty."))) == 300 * 299 // 2


def test_output_is_valid_rdf_without_clutter():
    closure = closure_of("""
        :made rdfs:range :Day; owl:inverseOf :of; rdfs:domain owl:Thing, [owl:unionOf (:A :B)].
        :x :made "2020-01-01"^^xsd:date; owl:sameAs :y.""")
    assert inferred(closure) == set(turtle(':y :made "2020-01-01"^^xsd:date; owl:sameAs :x.'))
    rows = closure.triples().drop("inferred").rows()
    assert len(parse(n_triples(rows))) == len(rows)


@pytest.mark.parametrize(
    ("kind", "axioms", "facts"),
    [
        ("functional", ":p a owl:FunctionalProperty. :y :p 1, 1.0.", ":x :p 1, 2."),
        ("disjoint-classes", ":A owl:disjointWith :B. :y a :A.", ":x a :A, :B."),
        ("complement", ":A rdfs:subClassOf [owl:complementOf :B].", ":x a :A, :B."),
        ("irreflexive", ":p a owl:IrreflexiveProperty. :x :p :y.", ":x :p :x."),
        ("asymmetric", ":p a owl:AsymmetricProperty.", ":x :p :y. :y :p :x."),
        ("disjoint-properties", ":p owl:propertyDisjointWith :q.", ":x :p :y; :q :y."),
        ("datatype", ":p rdfs:range xsd:integer. :y :p 2.0.", ':x :p "many".'),
        ("ill-typed", ':y :p "+1"^^xsd:integer.', ':x :p "1.5"^^xsd:integer.'),
        ("nothing", "", ":x a owl:Nothing."),
        (
            "max-cardinality",
            ":A rdfs:subClassOf [owl:onProperty :p; owl:maxCardinality 0].",
            ":x a :A; :p :y.",
        ),
        (
            "negative-assertion",
            "[] owl:sourceIndividual :x; owl:assertionProperty :p; owl:targetValue 5.",
            ":x :p 5.0.",
        ),
    ],
)
def test_a_contradiction_is_reported_with_its_facts(kind, axioms, facts):
    closure = closure_of(f"{axioms} {facts} :C rdfs:subClassOf :D. :z a :C.")
    (found,) = closure.contradictions
    assert (found.kind, closure.contradiction_count) == (kind, 1)
    assert set(turtle(facts)) <= {proof.triple for proof in found.facts}
    assert members(closure, ":D") == {"z"}


@pytest.mark.parametrize(
    "apart", [":y owl:differentFrom :z.", "[] a owl:AllDifferent; owl:members (:y :z :w)."]
)
def test_merging_different_individuals_contradicts(apart):
    merging = ":p a owl:FunctionalProperty. :x :p :y, :z. "
    assert not closure_of(merging).contradictions
    assert {each.kind for each in closure_of(merging + apart).contradictions} == {"different"}


def test_contradictions_are_bounded_but_counted():
    closure = closure_of(
        ":A owl:disjointWith :B. " + "".join(f":x{n} a :A, :B. " for n in range(500))
    )
    assert (len(closure.contradictions), closure.contradiction_count) == (10, 500)


@pytest.mark.parametrize(
    ("axiom", "said", "partly"),
    [
        (":A rdfs:subClassOf [owl:unionOf (:B :C)].", "A subClassOf [unionOf (B, C)]", True),
        (":A owl:equivalentClass [owl:onProperty :p; owl:allValuesFrom :B].", "absent facts", True),
        (":A rdfs:subClassOf [owl:onProperty :p; owl:maxCardinality 2].", "upper limit", True),
        (":A owl:unionOf _:l. _:l rdf:first :B; rdf:rest _:l.", "list is broken", False),
        (":A rdfs:subClassOf [owl:hasValue :v].", "lacks onProperty", False),
    ],
)
def test_what_is_not_used_is_listed(axiom, said, partly):
    (skipped,) = closure_of(f"{axiom} :B rdfs:subClassOf :C.").skipped
    assert said in skipped.description and skipped.partly == partly


@pytest.mark.parametrize("text", ["", VEHICLES + ':Low owl:disjointWith :Vehicle. :é :p "a\\nß".'])
def test_a_saved_closure_is_the_same(text, tmp_path):
    closure = closure_of(text)
    closure.save(tmp_path)
    loaded = Closure.load(tmp_path)
    assert loaded.triples().equals(closure.triples())
    assert (loaded.skipped, loaded.contradictions) == (closure.skipped, closure.contradictions)
    for triple in closure.triples().drop("inferred").rows():
        assert loaded.proof(triple) == closure.proof(triple) is not None


def test_proving_imports_nothing_heavy(tmp_path):
    closure_of(VEHICLES).save(tmp_path)
    script = f"""
import pathlib, sys
from kgrec.kg.reasoning import Closure
assert Closure.load(pathlib.Path(sys.argv[1])).proof({fact(":tesla a :Low")!r}).conditions
assert not {{"numba", "rdflib"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_a_damaged_folder_gets_a_remedy(tmp_path):
    closure_of(VEHICLES).save(tmp_path)
    (tmp_path / "pairs.npy").write_bytes(b"")
    with pytest.raises(KgrecError, match="build-kg"):
        Closure.load(tmp_path)
