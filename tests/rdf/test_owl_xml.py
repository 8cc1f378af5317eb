import pytest
from rdflib.compare import isomorphic

from kgrec.errors import KgrecError
from kgrec.kg.reasoning import reason
from kgrec.ontology.terms import RDF, Namespace
from tests.rdf.graphs import as_rdflib, read, turtle
from tests.support import write

FAMILIES = Namespace("http://example.com/owl/families/")
A, B, C = (f'<Class IRI="{name}"/>' for name in "ABC")
P, Q = (f'<ObjectProperty abbreviatedIRI=":{name}"/>' for name in "pq")
X, Y = (f'<NamedIndividual IRI="{name}"/>' for name in "xy")
SEATS = '<DataProperty IRI="seats"/>'
SEVEN = '<Literal datatypeIRI="http://www.w3.org/2001/XMLSchema#integer">7</Literal>'
SOMEONE = '<AnonymousIndividual nodeID="n"/>'
LABEL = '<AnnotationProperty abbreviatedIRI="rdfs:label"/>'


def tag(name, *parts):
    return f"<{name}>{''.join(parts)}</{name.split()[0]}>"


def owl_xml(tmp_path, axioms):
    text = f"""<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/"
        ontologyIRI="urn:o"><Prefix name="" IRI="http://example.org/"/>
        {axioms}</Ontology>"""
    return write(tmp_path / "o.owl", text)


@pytest.mark.parametrize(
    ("axioms", "expected"),
    [
        (tag("Declaration", SEATS), ":seats a owl:DatatypeProperty ."),
        (
            tag("EquivalentClasses", A, B, C),
            ":A owl:equivalentClass :B . :B owl:equivalentClass :C .",
        ),
        (tag("DisjointClasses", A, B, C), "[] a owl:AllDisjointClasses ; owl:members (:A :B :C) ."),
        (tag("HasKey", A, P, SEATS), ":A owl:hasKey (:p :seats) ."),
        (
            tag("SubObjectPropertyOf", tag("ObjectPropertyChain", P, tag("ObjectInverseOf", Q)), Q),
            ":q owl:propertyChainAxiom (:p [ owl:inverseOf :q ]) .",
        ),
        (
            tag("ObjectPropertyAssertion", tag("ObjectInverseOf", P), X, Y),
            ":y :p :x . [] owl:inverseOf :p .",
        ),
        (
            tag("ClassAssertion", A, SOMEONE) + tag("DataPropertyAssertion", SEATS, SOMEONE, SEVEN),
            "[] a :A ; :seats 7 .",
        ),
        (
            tag(
                "SubClassOf",
                tag("Annotation", LABEL, '<Literal xml:lang="fr">a "b"</Literal>'),
                A,
                B,
            ),
            """:A rdfs:subClassOf :B . [] a owl:Axiom ; owl:annotatedSource :A ;
            owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget :B ;
            rdfs:label 'a "b"'@fr .""",
        ),
        (
            tag(
                "SubClassOf",
                A,
                tag(
                    'ObjectMinCardinality cardinality="2"',
                    P,
                    tag('DataMaxCardinality cardinality="1"', SEATS),
                ),
            ),
            """:A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :p ;
            owl:minQualifiedCardinality "2"^^xsd:nonNegativeInteger ;
            owl:onClass [ a owl:Restriction ; owl:onProperty :seats ;
                owl:maxCardinality "1"^^xsd:nonNegativeInteger ] ] .""",
        ),
    ],
)
def test_axioms_follow_the_w3c_mapping(tmp_path, axioms, expected):
    graph = as_rdflib(read(owl_xml(tmp_path, axioms)).triples)
    assert isomorphic(graph, turtle(f"<urn:o> a owl:Ontology . {expected}"))


def test_a_rule_runs(tmp_path):
    car, seats = '<Variable IRI="urn:v#car"/>', '<Variable IRI="urn:v#seats"/>'
    at_least = 'BuiltInAtom IRI="http://www.w3.org/2003/11/swrlb#greaterThanOrEqual"'
    body = tag("Body", tag("DataPropertyAtom", SEATS, car, seats), tag(at_least, seats, SEVEN))
    axioms = tag("DLSafeRule", body, tag("Head", tag("ClassAtom", A, car)))
    axioms += tag("DataPropertyAssertion", SEATS, X, SEVEN)
    axioms += tag("DataPropertyAssertion", SEATS, Y, SEVEN.replace(">7", ">5"))
    inferred = reason(read(owl_xml(tmp_path, axioms)).triples).triples()
    members = inferred.filter("inferred", object="<http://example.org/A>")["subject"]
    assert members.to_list() == ["<http://example.org/x>"]


def test_an_import_is_never_fetched(tmp_path, listener):
    found = read(owl_xml(tmp_path, tag("Import", f"{listener}/b")))
    assert found.unresolved_imports == (f"{listener}/b",)


@pytest.mark.parametrize(
    "axiom",
    [tag("Subclass", A, B), tag("SubClassOf", A), tag("Declaration", "<Class/>")],
)
def test_a_fault_names_its_line(tmp_path, axiom):
    with pytest.raises(KgrecError, match=r"o\.owl, line 4: .*OWL/XML"):
        read(owl_xml(tmp_path, f"\n{axiom}"))


def test_the_primer_says_the_same_of_people_as_in_rdf_xml(outside_data):
    def about_people(name):
        triples = reason(read(outside_data(f"ontologies/classics/{name}")).triples).triples()
        people = triples.filter(predicate=RDF.type, object=FAMILIES.Person)["subject"]
        return {
            (s, p, o)
            for s, p, o, _ in triples.iter_rows()
            if s in people and s[0] != "_" and not o.startswith(("_", "<http://www.w3.org/"))
        }

    found = about_people("primer.owlxml.xml")
    assert len(found) > 40
    assert found == about_people("primer.rdfxml.xml")
