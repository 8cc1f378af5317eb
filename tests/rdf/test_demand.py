"""A query loads only part of the graph, and answers as a store of the whole graph does."""

import random

import pytest

from kgrec.errors import KgrecError
from kgrec.kg.rdf.query import GraphQueries
from tests.support import snapshot_of

PATTERNS = [
    "?u kgrec:likes ?i",
    "?u ?p ?i",
    "?e a ?class",
    "?e a kgrec:Interaction ; kgrec:rating 04",
    "?e kgrec:user user:bob ; ?p ?o",
    "<urn:kgrec:interaction:2> ?p ?o",
    "?s ?p item:prius",
    "?e a/rdfs:subClassOf* ?class",
    "?u !rdfs:label ?i",
    "?u (rdfs:label|^kgrec:user)+ ?i",
    "?u :unused* ?i",
    "?u (rdfs:label|:unused?) ?i",
    "item:golf :unused* ?i",
    "?i :unused* <urn:kgrec:interaction:1>",
    "?i :unused* :nothing",
    "?i a ?class . ?class rdfs:subClassOf* ?above",
    "?u a kgrec:User FILTER NOT EXISTS { ?u kgrec:id ?id ; kgrec:dislikes ?i }",
    "?u a kgrec:User OPTIONAL { SELECT ?u { ?u kgrec:likes [] } }",
    "?u a kgrec:User BIND(EXISTS { ?u kgrec:likes [] } AS ?likes)",
    "?u a kgrec:User MINUS { ?u kgrec:dislikes [ kgrec:id 'golf' ] }",
    "?i a kgrec:Item FILTER(?i != item:golf) ?i kgrec:id ?id",
    "{ ?i kgrec:id 'golf' } UNION { ?i kgrec:id 'ann' } ?i ?p ?o",
    "?a vehicle:seats ?n . ?e kgrec:rating ?n",
    ":shop :share ?n . ?s :tiny ?n",
    ":shop :address [ :town ?town ]",
    "VALUES ?i { item:golf } ?i ?p ?o",
]
QUERIES = [
    *(f"SELECT * {{ {pattern} }}" for pattern in PATTERNS),
    "DESCRIBE :shop user:ann",
    "DESCRIBE ?u { ?u kgrec:likes item:prius }",
    "DESCRIBE ?i { VALUES ?i { item:golf } }",
    "CONSTRUCT WHERE { ?u kgrec:likes ?i }",
    "PREFIX item: <urn:kgrec:user:> SELECT * { item:bob ?p ?o }",
    "BASE <http://example.org/a/> SELECT * { <../shop> ?p ?o }",
    "SELECT DISTINCT ?p { ?s ?p ?o } ORDER BY ?p LIMIT 3",
    "SELECT (COUNT(*) AS ?n) { ?s ?p ?o } LIMIT 3",
]


@pytest.fixture(scope="module")
def whole(shop):
    queries = GraphQueries(snapshot_of(shop))
    queries.run("ASK { ?s ?p ?o }")
    snapshot = queries.snapshot
    assert queries.loaded == len(snapshot.closure.triples()) + 3 * 7
    return queries


def answer(queries, query):
    return sorted(map(str, queries.run(query).terms))


@pytest.mark.parametrize("query", QUERIES)
def test_a_part_answers_as_the_whole(whole, query):
    assert answer(GraphQueries(whole.snapshot), query) == answer(whole, query)


def test_random_joins_answer_as_the_whole(whole):
    chance, answered = random.Random(0), 0
    nodes = ["?a", "?a", "?b", "?b", "?c", "item:prius", "user:ann", "kgrec:Item"]
    verbs = ["a", "kgrec:likes", "kgrec:item", "kgrec:user", "kgrec:id", "?p", "^kgrec:likes?"]
    for _ in range(150):
        patterns = [" ".join(map(chance.choice, (nodes, verbs, nodes))) for _ in range(2)]
        query = f"SELECT * {{ ?a a kgrec:{chance.choice(['User', 'Item'])} . "
        query += chance.choice(["{} . {} }}", "{} FILTER EXISTS {{ {} }} }}"]).format(*patterns)
        expected = len(whole.run(query))
        assert len(GraphQueries(whole.snapshot).run(query)) == expected, query
        answered += bool(expected)
    assert answered > 10


@pytest.mark.parametrize(
    ("query", "triples"),
    [
        ("SELECT ?id { user:bob kgrec:likes ?car . ?car kgrec:id ?id }", 2),
        ("SELECT ?seats { ?car vehicle:seats ?seats ; kgrec:id 'golf' }", 2),
        ("SELECT * { ?s ?p ?o } LIMIT 5", 5),
    ],
)
def test_a_small_question_loads_little(whole, query, triples):
    queries = GraphQueries(whole.snapshot, limit=5)
    assert len(queries.run(query)) == len(whole.run(query)) > 0
    assert queries.loaded == triples


def test_the_store_stays_within_its_limit(whole):
    queries = GraphQueries(whole.snapshot, limit=4)
    with pytest.raises(KgrecError, match=r"more than 4 triples.*kgrec export"):
        queries.run("SELECT * { ?s kgrec:id ?o }")
    for predicate in ("rating", "time", "rating"):
        assert len(queries.run(f"SELECT * {{ ?s kgrec:{predicate} ?o }}")) == queries.loaded == 3
