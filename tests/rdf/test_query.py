import csv
import io
import json
from datetime import UTC, date, datetime

import polars as pl
import pytest
from rdflib.query import Result

from kgrec.errors import KgrecError
from tests.rdf.graphs import AWKWARD_ID, AWKWARD_TITLE
from tests.support import CARS, run_cli

ECO = "SELECT ?id { ?car a vehicle:ElectricCar ; kgrec:id ?id }"
TITLE = "SELECT ?car ?id ?title { ?car kgrec:id ?id ; rdfs:label ?title }"


def test_inferred_facts_are_there(shop):
    assert shop.query(ECO).rows == [("tesla",)]


def test_ask_construct_and_describe(shop):
    assert shop.query('ASK { ?car kgrec:id "golf" }').answer is True
    assert not shop.query('ASK { ?car kgrec:id "polo" }')
    made = shop.query("CONSTRUCT { :shop :in ?town } { :shop :address/:town ?town }")
    assert made.rows == [("http://example.org/shop", "http://example.org/in", "Metz")]
    described = shop.query('DESCRIBE ?user { ?user kgrec:id "bob" }')
    assert "urn:kgrec:core#likes" in described.to_polars()["predicate"]


def test_python_values_and_a_frame(shop):
    result = shop.query(
        """SELECT ?opened ?turnover ?share ?time ?rating ?none {
        :shop :opened ?opened ; :turnover ?turnover ; :share ?share .
        [] kgrec:user/kgrec:id "bob" ; kgrec:time ?time ; kgrec:rating ?rating }"""
    )
    row = date(2020, 1, 31), 123456.78, 5e-16, datetime(2024, 3, 3, tzinfo=UTC), 4, None
    assert result.rows == result.to_polars().rows() == [row]
    assert next(iter(result))["rating"] == 4


def test_mixed_columns(shop):
    frame = shop.query('SELECT ?a ?b { VALUES (?a ?b) { (1 1) (2.5 "x"^^xsd:integer) } }')
    assert frame.to_polars().equals(pl.DataFrame({"a": [1, 2.5], "b": ["1", "x"]}, strict=False))


def test_bound_text_stays_data(shop):
    ((car, id_, title),) = shop.query(TITLE, {"id": AWKWARD_ID}).rows
    assert (id_, title) == (AWKWARD_ID, AWKWARD_TITLE)
    assert shop.query(TITLE, {"car": car}).rows == [(car, id_, title)]
    assert not shop.query(TITLE, {"car": str(car)})


def test_a_new_build_is_seen(build):
    project = build(items=CARS)
    assert project.query(ECO).rows == [("tesla",)]
    build(items=CARS.replace("tesla,", "model3,"))
    assert project.query(ECO).rows == [("model3",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT * { SERVICE <ADDRESS> { ?s ?p ?o } }", "SERVICE, which would reach the network"),
        ("PREFIX a: <ADDRESS/> ASK { service silent a:b {} }", "SERVICE"),
        ("LOAD <ADDRESS>", "LOAD would change the graph"),
        ("PREFIX a: <urn:a#> # note\ndelete where { ?s ?p ?o }", "DELETE would change"),
        ("ASK {} ; LOAD <ADDRESS>", "syntax error at line 1"),
        ("SELECT * {\n?s ?p }", "line 2, column 8"),
        ("SELECT * { ?s kgrc:id ?o }", "prefix 'kgrc' is not declared. Did you mean 'kgrec'"),
        ("PREFIX a:<urn:a> ASK { ?s a:p }", "column .*: expected"),
        ("SELECT (<urn:f>(1) AS ?x) {}", "can't be run"),
        (r"ASK { item:gol\u0066 ?p ?o }", "can't be run"),
        ("", "syntax error at line 1"),
    ],
)
def test_refusals(shop, listener, text, message):
    with pytest.raises(KgrecError, match=message):
        shop.query(text.replace("ADDRESS", listener))


def test_from_fetches_nothing(shop, listener):
    assert not shop.query(f"SELECT * FROM <{listener}> {{ ?s ?p ?o }}")


def test_json_is_the_w3c_format(shop):
    text = shop.query('SELECT * { VALUES (?a ?b ?c ?d ?e) { (:x "é"@fr 1.5 UNDEF "t") } }')
    (row,) = Result.parse(io.StringIO(text.formatted("json")), format="json").bindings
    decimal = '"1.5"^^<http://www.w3.org/2001/XMLSchema#decimal>'
    expected = {"a": "<http://example.org/x>", "b": '"é"@fr', "c": decimal, "e": '"t"'}
    assert {str(name): term.n3() for name, term in row.items()} == expected
    assert shop.query("ASK {}").to_dict() == {"head": {}, "boolean": True}


def test_text_stays_text(shop):
    result = shop.query(r'SELECT * { VALUES (?a ?b ?c) { (:x "=1+1" "<i>\u001B[2J\n.") } }')
    assert str(result).splitlines()[2:] == [r":x  =1+1  <i>\x1b[2J .", "(1 row)"]
    rows = list(csv.reader(io.StringIO(result.formatted("csv"))))
    assert rows == [["a", "b", "c"], ["http://example.org/x", "'=1+1", r"<i>\x1b[2J ."]]
    assert "<i>" not in result._repr_html_()


def test_the_command(shop, tmp_path):
    (tmp_path / "eco.rq").write_text(ECO, "utf-8-sig")
    arguments = "--file", "eco.rq", "--format", "json", "--project", shop.path
    run = run_cli("query", *arguments, cwd=tmp_path)
    (binding,) = json.loads(run.stdout)["results"]["bindings"]
    assert binding == {"id": {"type": "literal", "value": "tesla"}}
