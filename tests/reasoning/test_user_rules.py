"""SWRL rules and CONSTRUCT rules."""

import socket

import pytest

from kgrec.errors import KgrecError
from kgrec.kg.reasoning import Condition
from kgrec.ontology.rules.offline import check_offline_query
from kgrec.ontology.terms import literal
from tests.reasoning.graphs import closure_of, fact, inferred, members, turtle

CARS = """:a a :Car; :price 9000; :seats 3; :name "Kia Niro"; :maker [:from :Korea].
          :b a :Car; :price "30000"; :seats 0; :name "Audi A4".
          :c a :Van; :price 8000.5; :seats 2."""


def swrl(builtin, arguments, head):
    return f"""
    :x a swrl:Variable. :price_of a swrl:Variable. :result a swrl:Variable.
    [] rdfs:label "my rule"; swrl:head ({head}); swrl:body (
      [swrl:builtin swrlb:{builtin}; swrl:arguments ({arguments})]
      [swrl:propertyPredicate :price; swrl:argument1 :x; swrl:argument2 :price_of])."""


CHEAP = "[swrl:classPredicate :Cheap; swrl:argument1 :x]"
RESULT = "[swrl:propertyPredicate :out; swrl:argument1 :x; swrl:argument2 :result]"


def test_swrl_compares_by_value_and_keeps_the_test():
    closure = closure_of(CARS + swrl("greaterThan", ":price_of 8500", CHEAP))
    assert members(closure, ":Cheap") == {"a", "b"}
    proof = closure.proof(fact(":a a :Cheap"))
    assert (proof.rule, proof.rule_name) == ("swrl", "my rule")
    assert proof.conditions == (Condition(literal(9000), ">", literal(8500)),)


@pytest.mark.parametrize(
    ("builtin", "operands", "result"),
    [
        ("add", ":price_of 1 2", "-4"),
        ("subtract", ":price_of 0.1", "-7.1"),
        ("multiply", ":price_of 100", "-700"),
        ("divide", ":price_of 2", "-3.5"),
        ("divide", ":price_of 3", "-2.333333333333333333"),
        ("integerDivide", ":price_of 2", "-3"),
        ("mod", ":price_of 2", "-1"),
        ("pow", ":price_of 2", "49"),
        ("abs", ":price_of", "7"),
        ("round", "-2.5", '"-2"^^xsd:decimal'),
        ("ceiling", "2.1", '"3"^^xsd:decimal'),
        ("stringConcat", '"a" "\\"" :price_of', '"a\\"-7"'),
    ],
)
def test_swrl_calculates(builtin, operands, result):
    closure = closure_of(":a :price -7." + swrl(builtin, f":result {operands}", RESULT))
    assert inferred(closure) == {fact(f":a :out {result}")}


def test_a_calculation_with_a_known_result_is_a_test():
    assert members(closure_of(CARS + swrl("add", "9001 :price_of 1", CHEAP)), ":Cheap") == {"a"}


@pytest.mark.parametrize(
    ("rule", "said"),
    [(swrl("sin", ":result :price_of", RESULT), "sin"), (swrl("equal", "1 1", RESULT), "result")],
)
def test_an_unusable_swrl_rule_is_listed(rule, said):
    (skipped,) = closure_of(CARS + rule).skipped
    assert skipped.description.startswith("my rule") and said in skipped.description


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("?x :price ?p FILTER(?p > 8500)", "ab"),
        ("?x :price ?p; :seats ?s FILTER(?p / ?s < 3500)", "a"),
        ("?x :price ?p FILTER(!(?p > 8500 && ?p < 10000))", "bc"),
        ("?x :seats ?s FILTER(?s = 0 || ?s - 1 = 1)", "bc"),
        ("?x :seats ?s FILTER(?s NOT IN (0, 2))", "a"),
        ("?x :seats ?s FILTER(?s IN (0, 2))", "bc"),
        ("?x :seats 3.0", "a"),
        ("{ ?x a :Van } UNION { ?x :maker/:from :Korea }", "ac"),
        (":Korea ^:from/^:maker ?x", "a"),
        ("?x :maker [ :from :Korea ]", "a"),
        ("VALUES ?kind { :Van :Bus } ?x a ?kind", "c"),
        ('?x :name ?n FILTER(CONTAINS(LCASE(?n), "audi"))', "b"),
        ('?x :name ?n FILTER(!REGEX(?n, "^kia", "i"))', "b"),
        ("?x ?anything 2", "c"),
    ],
)
def test_construct_patterns(pattern, expected):
    closure = closure_of(CARS, pick=f"CONSTRUCT {{ ?x a :Picked }} WHERE {{ {pattern} }}")
    assert members(closure, ":Picked") == set(expected)


def test_construct_and_axioms_feed_each_other():
    closure = closure_of(
        CARS + ":Car rdfs:subClassOf :Vehicle. :perSeat rdfs:domain :Rated.",
        rate="""CONSTRUCT { ?x :perSeat ?r }
                WHERE { ?x a :Vehicle; :price ?p; :seats ?s BIND(?p / ?s AS ?r) }""",
    )
    assert members(closure, ":Rated") == {"a"}
    step = closure.proof(fact(":a a :Rated")).premises[0]
    assert (step.rule, step.rule_name) == ("construct", "rate")
    assert {each.triple for each in step.premises} == set(
        turtle(":a a :Vehicle; :price 9000; :seats 3.")
    )
    assert step.conditions == (Condition(literal(9000), "/", literal(3), step.triple[2]),)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELECT * { ?s ?p ?o }", "must be a CONSTRUCT"),
        ("CONSTRUCT { ?x a :B } { ?x a ", "not a valid"),
        ("CONSTRUCT { ?y a :B } { ?x a :A }", r"\?y"),
        ("CONSTRUCT { ?x :p [] } { ?x a :A }", "blank node"),
        ("CONSTRUCT { ?x a :B } { ?x a :A OPTIONAL { ?x :p ?y } }", "OPTIONAL"),
        ("CONSTRUCT { ?x a :B } { ?x a :A FILTER NOT EXISTS { ?x :p ?y } }", "EXISTS"),
        ("CONSTRUCT { ?x a :B } { ?x a :A } LIMIT 1", "LIMIT"),
        ("CONSTRUCT { ?x a :B } { { SELECT ?x { ?x a :A } } }", "subqueries"),
        ("CONSTRUCT { ?x a :B } { ?x :p+ ?y }", "transitive"),
        ("CONSTRUCT { ?x a :B } { ?x :p ?y FILTER(:f(?y)) }", "urn:t#f"),
    ],
)
def test_an_unusable_construct_is_refused_by_name(query, said):
    with pytest.raises(KgrecError, match=f"'mine'.*{said}"):
        closure_of(CARS, mine=query)


@pytest.mark.parametrize(
    "clause",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "service silent<URL>{ ?s ?p ?o }",
        "?s ?p ?o FILTER(1<2)SERVICE#>\n<URL>{ ?s ?p ?o }",
        "FILTER EXISTS { \\u0053ERVICE <URL> { ?s ?p ?o } }",
    ],
)
def test_service_is_refused_without_a_connection(clause):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        pattern = clause.replace("URL", f"http://127.0.0.1:{server.getsockname()[1]}/")
        with pytest.raises(KgrecError, match="'far' uses SERVICE"):
            closure_of(CARS, far=f"CONSTRUCT {{ ?s ?p ?o }} WHERE {{ {pattern} }}")
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_word_service_is_allowed_where_it_is_no_keyword():
    query = """PREFIX service: <urn:service#>  # SERVICE <urn:x> {}
               SELECT ?service { ?service service:fullService "SERVICE <urn:x> {}" }"""
    check_offline_query(query, "The query")
    with pytest.raises(KgrecError, match="not a valid"):
        check_offline_query("CLEAR ALL", "The query")


@pytest.mark.parametrize(
    ("facts", "pattern"),
    [
        (":a :n 1.", "?x :n ?n BIND(?n + 1 AS ?m)"),
        (":a :n 1.", "?x :n ?n, ?k BIND(?n + ?k AS ?m)"),
        (':a :n "a".', "?x :n ?n BIND(CONCAT(?n, ?n) AS ?m)"),
        ("".join(f":a{n} :n 1. " for n in range(2000)), "?x :n ?n BIND(?n + 1 AS ?m)"),
    ],
    ids=["counting", "doubling", "growing text", "many subjects"],
)
def test_an_endless_rule_is_stopped_by_name(facts, pattern):
    with pytest.raises(KgrecError, match="'endless' does not seem to end"):
        closure_of(facts, endless=f"CONSTRUCT {{ ?x :n ?m }} {{ {pattern} }}")


def test_a_deep_chain_completes_and_is_proved():
    chain = ":n0 :depth 0." + "".join(f":n{n} :next :n{n + 1}. " for n in range(2500))
    rule = "CONSTRUCT { ?y :depth ?e } { ?x :depth ?d; :next ?y BIND(?d + 1 AS ?e) }"
    proof, steps = closure_of(chain, depth=rule).proof(fact(":n2500 :depth 2500")), 0
    while proof.rule:
        proof, steps = next(each for each in proof.premises if "depth" in each.triple[1]), steps + 1
    assert steps == 2500


@pytest.mark.parametrize(
    "reason_to_differ",
    [
        ":b owl:differentFrom :a.",
        "[] a owl:AllDifferent; owl:members (:a :b).",
        ":A owl:disjointWith :B. :a a :A. :b a :B.",
        ":eyes a owl:FunctionalProperty. :a :eyes :x. :b :eyes :y. :x owl:differentFrom :y.",
    ],
)
def test_a_rule_sees_that_two_individuals_differ(reason_to_differ):
    rule = "CONSTRUCT { ?x a :Sibling } { ?x :parent ?p; owl:differentFrom ?y. ?y :parent ?p }"
    family = ":a :parent :p. :b :parent :p. :c :parent :p. "
    assert members(closure_of(family + reason_to_differ, siblings=rule), ":Sibling") == {"a", "b"}
