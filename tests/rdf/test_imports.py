import gzip

from kgrec.kg.rdf.reader import read_rdf
from tests.rdf.graphs import PREFIXES, read
from tests.support import write


def ontology(file, iri, *imports):
    """Its one label is its file's name."""
    file.parent.mkdir(exist_ok=True)
    links = "".join(f"; owl:imports <{each}> " for each in imports)
    text = f'{PREFIXES}<{iri}> a owl:Ontology ; rdfs:label "{file.name}" {links}.'.encode()
    return write(file, gzip.compress(text) if file.suffix == ".gz" else text)


def files_read(found):
    return [term.strip('"') for term in found.triples["object"] if term.startswith('"')]


def test_an_import_is_listed_and_never_fetched(tmp_path, listener):
    found = read(ontology(tmp_path / "a.ttl", "urn:a", f"{listener}/a", "urn:kgrec:vehicle"))
    assert found.unresolved_imports == (f"{listener}/a",)


def test_an_import_of_a_file_given_or_known(tmp_path):
    first = ontology(tmp_path / "a.ttl", "urn:a", "http://example.org/b#")
    second = ontology(tmp_path / "other" / "x.ttl", "https://example.org/b")
    found = read(first, second, first)
    assert (files_read(found), found.unresolved_imports) == (["a.ttl", "x.ttl"], ())
    assert read_rdf([first], "s", read(second).ontologies).unresolved_imports == ()


def test_the_ontologys_iri_outranks_a_files_name(tmp_path):
    ontology(tmp_path / "b.ttl", "urn:unrelated")
    ontology(tmp_path / "saved.ttl.gz", "http://example.org/b")
    write(tmp_path / "broken.ttl", "http://example.org/b is not Turtle")
    found = read(ontology(tmp_path / "a.ttl", "urn:a", "http://example.org/b"))
    assert files_read(found) == ["saved.ttl.gz", "a.ttl"]


def test_by_file_name_and_in_a_circle(tmp_path):
    ontology(tmp_path / "b.owl", "urn:b", "c.ttl")
    ontology(tmp_path / "c.ttl", "urn:c", "http://example.org/2003/a")
    found = read(ontology(tmp_path / "a.ttl", "urn:a", "file:///home/someone/b.owl"))
    assert (files_read(found), found.unresolved_imports) == (["c.ttl", "b.owl", "a.ttl"], ())


def test_by_proteges_catalog(tmp_path, listener):
    ontology(tmp_path / "my imports" / "x.ttl", "urn:x")
    write(
        tmp_path / "catalog-v001.xml",
        f"""<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><group>
        <uri name="urn:b" uri="my%20imports/x.ttl"/><uri name="urn:c" uri="{listener}/c"/>
        </group></catalog>""",
    )
    found = read(ontology(tmp_path / "a.ttl", "urn:a", "urn:b", "urn:c"))
    assert (files_read(found), found.unresolved_imports) == (["x.ttl", "a.ttl"], ("urn:c",))


def test_wine_finds_food(outside_data):
    found = read(outside_data("ontologies/classics/wine.rdf"))
    assert (len(found.triples), found.unresolved_imports) == (1839 + 870, ())
