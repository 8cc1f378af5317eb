import gzip
import json

import pytest
import rdflib
from rdflib.compare import isomorphic

from kgrec.errors import KgrecError
from tests.rdf.graphs import PREFIXES, as_rdflib, read, turtle
from tests.support import write

FACTS = r"""
:car :name "Citroën \"C4\" <b> {x} \\ .\n"@fr ; :seats 5 ; :offer [ :price 123456.78 ] .
"""
ONE_TRIPLE = [("<urn:a>", "<urn:p>", '"x y"')]
RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e#">
{}
</rdf:RDF>"""


def rows(*sources):
    return read(*sources).triples.rows()


@pytest.mark.parametrize("syntax", ["turtle", "xml", "pretty-xml", "nt", "trig", "json-ld"])
@pytest.mark.parametrize("name", ["cars.owl", "cars.gz"])
def test_the_content_decides_the_syntax(tmp_path, syntax, name):
    data = turtle(FACTS).serialize(format=syntax).encode()
    file = write(tmp_path / name, gzip.compress(data) if name.endswith("gz") else data)
    assert isomorphic(as_rdflib(read(file).triples), turtle(FACTS))


@pytest.mark.parametrize(
    "data",
    [
        b'<urn:a> <urn:p> "x y" .',
        b'\xef\xbb\xbf<urn:a> <urn:p> "x y" .\r\n',
        '<urn:a> <urn:p> "x y" .'.encode("utf-16"),
        b'# quads\n<urn:a> <urn:p> "x y" .\n<urn:a> <urn:p> "x y" <urn:graph> .',
        b'<urn:a> <urn:p> "x y"^^<http://www.w3.org/2001/XMLSchema#string> _:graph .',
        b'<urn:graph> { <urn:a> <urn:p> "x y" }',
        b'{ <urn:a> <urn:p> "x y" }',
        b'PREFIX u: <urn:>\nu:a u:p "x y" .',
        b'[{"@id": "urn:a", "urn:p": "x y"}]',
    ],
)
def test_small_files(tmp_path, data):
    assert rows(write(tmp_path / "data", data)) == ONE_TRIPLE


def test_xml_in_the_encoding_that_it_declares(tmp_path):
    body = RDF_XML.format('<rdf:Description rdf:about="urn:a" e:name="Citroën"/>')
    data = f'<?xml version="1.0" encoding="ISO-8859-1"?>{body}'.encode("latin-1")
    found = read(write(tmp_path / "old.rdf", data))
    assert found.triples["object"].to_list() == ['"Citroën"']
    assert found.prefixes["e"] == "urn:e#"


def test_windows_line_ends_in_xml(tmp_path):
    body = RDF_XML.format('<rdf:Description rdf:about="urn:a"><e:p>a\r\nb</e:p></rdf:Description>')
    assert rows(write(tmp_path / "a.rdf", body.encode()))[0][2] == r'"a\nb"'


def test_blank_nodes_repeat_and_stay_apart_between_files(tmp_path):
    files = [write(tmp_path / name, "_:x <urn:p> [] , _:x .") for name in ("a.ttl", "b.ttl")]
    found = rows(*files)
    assert found == rows(*files)
    blanks = {term for s, _, o in found for term in (s, o)}
    assert len(blanks) == 4
    assert all(blank.startswith("_:s") for blank in blanks)


def test_relative_iris_join_files_and_hold_no_path(tmp_path):
    first = write(tmp_path / "a.ttl", "<car> <p> <#x> .")
    second = write(tmp_path / "b.rdf", RDF_XML.format('<rdf:Description rdf:about="car" e:p="1"/>'))
    assert {row[0] for row in rows(first, second)} == {"<https://kgrec.invalid/car>"}


def test_an_rdflib_graph():
    found = read(turtle(FACTS))
    assert isomorphic(as_rdflib(found.triples), turtle(FACTS))
    assert found.prefixes[""] == "http://example.org/"
    dataset = rdflib.Dataset().parse(data='<urn:g> { <urn:a> <urn:p> "x y" }', format="trig")
    assert rows(dataset) == ONE_TRIPLE


def test_an_rdflib_graph_reads_the_same_whatever_its_blank_nodes_are_called():
    cars = "".join(f"[] a :Car ; :offer [ :price {price} ] ." for price in range(20))
    assert rows(turtle(cars)) == rows(turtle(cars))


def test_an_rdflib_graph_that_is_not_rdf():
    graph = rdflib.Graph().add((rdflib.Literal(1), rdflib.RDF.value, rdflib.Literal(2)))
    with pytest.raises(KgrecError, match="not valid RDF"):
        read(graph)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PREFIXES + ":a :b :c .\n:a :b .", r"bad\.owl, line 8: .*Turtle"),
        ("<urn:a> <urn:p> <urn:b> <urn:g> .\n<urn:a> .", "line 2: .*N-Quads"),
        (RDF_XML.format("<e:Car>\n</e:Van>"), "line 3: .*XML"),
        (RDF_XML.format('<e:Car/>\n\n<e:Car rdf:about="a b"/>\n<e:Car/>'), "line 4: .*RDF/XML"),
        ('{"@id": "urn:a",\n "urn:p": }', "line 2: .*JSON"),
        ('{"@id": "urn:a"}\n{"@id": 5}', "line 2: .*JSON-LD"),
        ('{"name": "Golf"}', 'no "@context"'),
        (b'\n<urn:a> <urn:p> "Citro\xebn" .', "line 2: .*UTF-8"),
        ("# cars\nPrefix(:=<urn:x#>)\nOntology(<urn:x>)", "functional.*Turtle"),
        ("Prefix: : <urn:x#>\nOntology: <urn:x>", "Manchester.*Turtle"),
        ("<!DOCTYPE html><html><body/></html>", "web page"),
        ("<!doctype html>\n<html><br></html>", "web page"),
        ("<< <urn:a> <urn:p> <urn:b> >> <urn:q> 1 .", "triples about triples"),
    ],
)
def test_faults_name_the_place_and_the_remedy(tmp_path, text, message):
    with pytest.raises(KgrecError, match=message):
        read(write(tmp_path / "bad.owl", text))


@pytest.mark.parametrize(
    "context",
    [
        "https://schema.org",
        "http://www.schema.org/",
        "https://schema.org/docs/jsonldcontext.jsonld",
        ["http://schema.org", {"x": "urn:x#"}],
        {"@version": 1.1, "@import": "https://schema.org/"},
    ],
)
def test_the_schema_org_context_works_offline(tmp_path, context):
    offer = {"@context": "https://schema.org/", "price": 9000}
    car = {"@context": context, "@type": "Car", "id": "urn:car", "offers": offer}
    expected = "<urn:car> a <http://schema.org/Car> ; <http://schema.org/offers> "
    expected += "[ <http://schema.org/price> 9000 ] ."
    found = read(write(tmp_path / "car.json", json.dumps(car)))
    assert isomorphic(as_rdflib(found.triples), turtle(expected))


@pytest.mark.parametrize("key", ["@id", "id"])
def test_an_id_that_is_no_iri_keeps_its_facts(tmp_path, key):
    car = {"@context": "https://schema.org", key: "car {1} 5%", "name": "Golf"}
    ((subject, _, name),) = rows(write(tmp_path / "car.json", json.dumps(car)))
    assert (subject, name) == ("<https://kgrec.invalid/car%20%7B1%7D%205%25>", '"Golf"')


def test_each_json_line_has_its_own_blank_nodes(tmp_path):
    cars = [{"@context": "https://schema.org", "@id": "_:b", "name": name} for name in "AB"]
    found = rows(write(tmp_path / "cars.jsonl", "\n".join(map(json.dumps, cars))))
    assert [row[2] for row in found] == ['"A"', '"B"']
    assert found[0][0] != found[1][0]


def test_another_context_comes_from_a_file_and_is_never_fetched(tmp_path, listener):
    car = {"@context": f"{listener}/v1/cars.jsonld", "@id": "urn:a", "name": "x y"}
    file = write(tmp_path / "car.json", json.dumps(car))
    with pytest.raises(KgrecError, match=r"Save that context as cars\.jsonld beside"):
        read(file)
    write(tmp_path / "cars.jsonld", '{"@context": {"name": "urn:p"}}')
    assert rows(file) == ONE_TRIPLE


def with_entities(tmp_path, declarations, use):
    body = RDF_XML.format(f'<rdf:Description rdf:about="urn:a"><e:p>{use}</e:p></rdf:Description>')
    return write(tmp_path / "entities.rdf", f"<!DOCTYPE rdf:RDF {declarations}>\n{body}")


def test_entities_may_use_one_another(tmp_path):
    file = with_entities(tmp_path, """[<!ENTITY a 'x "&amp;"'><!ENTITY b "&a; y">]""", "&b;")
    assert rows(file)[0][2] == r'"x \"&\" y"'


def test_entities_read_no_file_and_no_address(tmp_path, listener):
    for address in (write(tmp_path / "private.txt", "private").as_uri(), listener):
        with pytest.raises(KgrecError, match="would read another file"):
            read(with_entities(tmp_path, f'[<!ENTITY a SYSTEM "{address}">]', "&a;"))
    assert rows(with_entities(tmp_path, f'SYSTEM "{listener}/x.dtd"', "x"))[0][2] == '"x"'


def test_entities_cannot_multiply(tmp_path):
    chain = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(6))
    with pytest.raises(KgrecError, match="characters long"):
        read(with_entities(tmp_path, f'[<!ENTITY e0 "ha">{chain}]', "unused"))
    with pytest.raises(KgrecError, match="amplification"):
        read(with_entities(tmp_path, f'[<!ENTITY a "{"x" * 4000}">]', "&a;" * 5000))


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("classics/univ-bench.owl", "xml"),
        ("swrl/dl-safe.owl", "xml"),
        ("schemaorg/auto.ttl", "turtle"),
        ("vehicle/example_1.jsonld", "json-ld"),
    ],
)
def test_public_files_read_as_in_rdflib(outside_data, name, syntax):
    file = outside_data(f"ontologies/{name}")
    theirs = rdflib.Graph().parse(file, format=syntax, publicID="https://kgrec.invalid/")
    assert isomorphic(as_rdflib(read(file).triples), theirs)
