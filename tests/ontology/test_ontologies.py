from collections import Counter

import pyoxigraph as ox
import pytest

from kgrec.ontology.domain import built_in
from kgrec.ontology.names import name_key
from kgrec.ontology.terms import KGREC, RDF, SKOS
from tests.support import snapshot_of


def members(project, name):
    catalogue = snapshot_of(project).catalogue
    return {
        i for i, has in zip(catalogue.items, catalogue.attributes[name].members, strict=True) if has
    }


def test_classes_defined_by_rule(cars):
    assert members(cars, "eco-friendly") == {"tesla", "prius", "kuga", "mirai"}
    assert members(cars, "family-car") == {"prius", "galaxy", "kuga", "juke"}
    assert members(cars, "low-mileage") == {"tesla", "kuga", "mirai"}  # 50,000 is not under it


def test_rules_read_miles_as_kilometres(build):
    project = build(items="id,fuel,miles\na,diesel,31068\nb,petrol,31069\n")
    assert members(project, "low-mileage") == {"a"}
    text = project.explain("a", wish="low mileage")[0].explanation.text
    assert "its mileage is 31,068 mi (under 31,069 mi)" in text


def test_no_spelling_names_two_values_of_one_attribute():
    for attribute in built_in("vehicle").attributes:
        keys = Counter(
            key
            for value in attribute.values
            for key in {name_key(s) for s in (*value.spellings, *value.whole_cell_spellings)}
        )
        assert [key for key, count in keys.items() if count > 1] == []


def test_every_kgrec_term_in_use_is_declared():
    index = built_in("vehicle").index
    used = {term for triple in index.triples for term in triple if term.startswith(f"<{KGREC}")}
    assert {term for term in used if not index.objects(term, RDF.type)} == set()


@pytest.mark.parametrize(
    ("prefix", "file"),
    [
        ("https://schema.org/", "schemaorg/schemaorg-current-https.ttl"),
        ("http://purl.org/vso/ns#", "vehicle/vso.nq"),
    ],
)
def test_aligned_terms_exist_in_their_vocabularies(outside_data, prefix, file):
    published = {str(quad.subject) for quad in ox.parse(path=outside_data(f"ontologies/{file}"))}
    triples = built_in("vehicle").index.triples
    aligned = {o for _, p, o in triples if p == SKOS.closeMatch and o.startswith(f"<{prefix}")}
    assert len(aligned) > 20
    assert aligned - published == set()
