import random

import pytest

from kgrec.errors import KgrecError
from kgrec.kg.remote.client import Endpoint
from kgrec.kg.remote.credentials import PASSWORD, USER
from kgrec.kg.remote.graphs import triple_pattern
from kgrec.kg.remote.paging import Pager
from kgrec.kg.remote.settings import EndpointSettings
from kgrec.kg.remote.terms import RemoteTerms
from kgrec.ontology.terms import TRIPLE_SCHEMA, XSD, lexical_form
from tests.remote.graphs import AXIOMS, ONE_TRIPLE, PREFIXES, assert_same_graph, fetch, hub, offers
from tests.remote.servers import VIRTUOSO_ROW_CAP


def test_virtuoso_does_cap_answers_and_has_graphs_of_its_own(virtuoso):
    endpoint = Endpoint(virtuoso.url, EndpointSettings())
    assert len(endpoint.select("SELECT * { ?s ?p ?o }")) > 1000
    assert len(endpoint.select("SELECT ?s { ?s ?p ?o . ?s ?q ?r }")) == VIRTUOSO_ROW_CAP


def test_a_subject_and_blank_nodes_beyond_the_row_cap_all_arrive(server):
    turtle = PREFIXES + AXIOMS + hub(VIRTUOSO_ROW_CAP + 1) + offers(VIRTUOSO_ROW_CAP // 3 + 100)
    server.load(turtle)
    assert_same_graph(fetch(server.url), turtle)


@pytest.mark.parametrize("sort", [False, True])
def test_virtuoso_pages_in_either_order_without_the_other_to_fall_back_on(virtuoso, sort):
    total = VIRTUOSO_ROW_CAP + 50
    virtuoso.load(PREFIXES + hub(total))
    endpoint = Endpoint(virtuoso.url, EndpointSettings())
    pager = Pager(
        endpoint, RemoteTerms(endpoint), triple_pattern(endpoint, []), total, lambda _: None
    )
    assert [page.height for page in pager.read(total, sort=sort)] == [VIRTUOSO_ROW_CAP, 50]


@pytest.mark.parametrize("page_size", [1, 4])
def test_lists_and_restrictions_stay_linked_across_pages(server, page_size):
    turtle = PREFIXES + AXIOMS + offers(3)
    server.load(turtle)
    table = fetch(server.url, page_size=page_size)
    assert_same_graph(table, turtle)
    assert dict(table.schema) == TRIPLE_SCHEMA
    blank = table["subject"].filter(table["subject"].str.starts_with("_:"))
    assert blank.str.contains(r"^_:remote\d+$").all()


def test_literals_survive(server):
    turtle = rf"""{PREFIXES} :car :double "123456.78"^^xsd:double ;
        :float "123456.78"^^xsd:float, "0.1"^^xsd:float ; :huge "INF"^^xsd:double ;
        :decimal 123456.78 ; :integer 1234567890123456789 ; :one 1 ; :yes true ; :no false ;
        :ill "POA"^^xsd:double ; :id "007", "7", "NA", "" ; :day "2020-01-02"^^xsd:date ;
        :seen "2020-01-02T03:04:05Z"^^xsd:dateTime ; :name "Škoda 🚗"@cs, "Škoda 🚗"@en-GB ;
        :note "a \"b\" }} > \\ \t .\n<urn:s> <urn:p> <urn:o> ." ; :link <http://example.org/é> ."""
    server.load(turtle)
    assert_same_graph(fetch(server.url), turtle)


def test_doubles_keep_every_digit(server):
    rng = random.Random(0)
    numbers = {rng.uniform(-1, 1) * 10 ** rng.randint(-20, 20) for _ in range(300)}
    numbers |= {0.3, 0.1 + 0.2, 5e-16, 123456.78, 123456.79, 20000.0}
    server.load("".join(f'<urn:s> <urn:p> "{number!r}"^^{XSD.double} .\n' for number in numbers))
    assert {float(lexical_form(term)) for term in fetch(server.url)["object"]} == numbers


def test_all_graphs_are_read_unless_some_are_named(server):
    a, b, shared = (f"{PREFIXES} :{name} :p 1 .\n" for name in ("a", "b", "shared"))
    server.load(ONE_TRIPLE)
    server.load(a + shared, "urn:graph:a")
    server.load(b + shared, "urn:graph:b")
    assert_same_graph(fetch(server.url), ONE_TRIPLE + a + b + shared)
    assert_same_graph(fetch(server.url, graphs=["urn:graph:a"]), a + shared)
    assert_same_graph(fetch(server.url, graphs=["urn:graph:a", "urn:graph:b"]), a + b + shared)
    assert_same_graph(fetch(f"{server.url}?default-graph-uri=urn:graph:b"), b + shared)


def test_the_default_graph_is_the_servers_but_without_system_graphs(server, request):
    server.load(ONE_TRIPLE)
    server.load(PREFIXES + hub(2), "urn:graph:a")
    is_union = request.node.callspec.params["server"] == "virtuoso"
    assert_same_graph(fetch(server.url, graphs=["default"]), ONE_TRIPLE + hub(2) * is_union)


def test_a_misspelt_graph_is_named_with_the_likely_one(server):
    server.load(ONE_TRIPLE, "urn:graph:cars")
    with pytest.raises(KgrecError, match=r"'urn:graph:crs'.*Did you mean 'urn:graph:cars'"):
        fetch(server.url, graphs=["urn:graph:crs"])


def test_an_empty_store_is_an_error(server):
    with pytest.raises(KgrecError, match="shows no triples"):
        fetch(server.url)


def test_a_page_that_is_not_the_endpoint_is_an_error(server):
    with pytest.raises(KgrecError, match="address for SPARQL queries"):
        fetch(server.url.rsplit("/", 1)[0] + "/")


def test_virtuosos_partial_count_is_an_error(virtuoso):
    endpoint = Endpoint(f"{virtuoso.url}?timeout=1000", EndpointSettings(retries=0))
    with pytest.raises(KgrecError, match=r"only part of an answer.*S1TAT"):
        endpoint.select(
            "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i FILTER(?c != ?f||?f != ?i) }"
        )


def test_virtuosos_digest_authentication(virtuoso, monkeypatch):
    virtuoso.load(PREFIXES + offers(3))
    virtuoso.sql("DB.DBA.USER_CREATE('reader', 'open sesame')")
    virtuoso.sql('GRANT SPARQL_UPDATE TO "reader"')  # what /sparql-auth demands even to read
    url = f"{virtuoso.url}-auth"
    with pytest.raises(KgrecError, match=f"HTTP 401.*Set {USER}"):
        fetch(url)
    monkeypatch.setenv(USER, "reader")
    monkeypatch.setenv(PASSWORD, "open sesame")
    assert_same_graph(fetch(url), PREFIXES + offers(3))
    monkeypatch.setenv(PASSWORD, "open barley")
    with pytest.raises(KgrecError, match=f"HTTP 401.*Check {USER}"):
        fetch(url)
