"""A user's ontology and rules on top of a table, with proofs and checks."""

import json
import re
from pathlib import Path

import pytest

from kgrec import KgrecError
from tests.support import CARS, ids, run_cli, values

CHEAP_DIESEL = """
ex:CheapDiesel owl:equivalentClass [ owl:intersectionOf ( {car}
    [ owl:onProperty {fuel} ; {diesel} ]
    [ owl:onProperty {price} ; owl:someValuesFrom
        [ owl:onDatatype xsd:decimal ; owl:withRestrictions ( [ xsd:maxInclusive 20000 ] ) ] ] ) ] .
"""


@pytest.mark.parametrize(
    "terms",
    [
        ("vehicle:Vehicle", "vehicle:fuel", "owl:someValuesFrom vehicle:Diesel", "product:price"),
        ("schema:Car", "schema:fuelType", 'owl:hasValue "Diesel"', "schema:price"),
        ("ex:Car", "ex:hasFuel", "owl:hasValue ex:diesel", "ex:price"),
        ("ex:Car", "ex:fuelType", "owl:someValuesFrom ex:Diesel", "ex:price"),
    ],
)
def test_a_users_class_is_a_wish_in_any_vocabulary(build_linked, terms):
    names = dict(zip(("car", "fuel", "diesel", "price"), terms, strict=True))
    project = build_linked(items=CARS, ontology=CHEAP_DIESEL.format(**names))
    result = project.recommend(wish="cheap-diesel")
    assert [item.item_id for item in result if item.score] == ["galaxy"]
    text = result[0].explanation.text.lower()
    assert "its fuel is diesel" in text
    assert "it costs 20,000 (at most 20,000)" in text
    unknown = project.explain("mystery", wish="CheapDiesel")[0].explanation.attributes[0]
    assert unknown.status == "unknown"


def test_an_ontology_can_be_added_to_a_built_project(build_linked):
    build_linked(items=CARS)
    project = build_linked(ontology="vehicle:FamilyCar rdfs:subClassOf ex:Practical .")
    assert set(ids(project.recommend(require="practical"))) == {"prius", "galaxy", "kuga", "juke"}


def test_a_users_own_property_has_the_catalogues_unit(build_linked):
    project = build_linked(
        items="id,seats,miles\na,5,900\nb,5,1100\n",
        ontology="""ex:BarelyUsed owl:equivalentClass [ owl:onProperty ex:mileage ;
            owl:someValuesFrom [ owl:onDatatype xsd:integer ;
                owl:withRestrictions ( [ xsd:maxExclusive 1000 ] ) ] ] .""",
    )
    (item,) = project.recommend(require="barely used")
    assert "its mileage is 900 mi (under 1,000 mi)" in item.explanation.text


def test_a_rule_gives_a_class_and_an_attribute(build_linked):
    rule = """PREFIX ex: <http://example.org/>
    CONSTRUCT { ?car a ex:Bargain ; ex:pricePerSeat ?each }
    WHERE { ?car product:price ?price ; vehicle:seats ?seats
        BIND (?price / ?seats AS ?each) FILTER (?each < 2500) }"""
    project = build_linked(items=CARS, rules=rule)
    assert {item: each for item, each in values(project, "price_per_seat").items() if each} == {
        "golf": 2400,
        "juke": 1800,
    }
    assert "12000 / 5 = 2400" in project.explain("golf", wish="bargain")[0].explanation.text


def test_a_rule_can_read_the_log(build_linked):
    project = build_linked(
        items=CARS,
        interactions="user_id,item_id,rating\nu1,golf,5\nu1,juke,1\n",
        rules="CONSTRUCT { ?car a <http://example.org/Loved> } WHERE { ?user kgrec:likes ?car }",
    )
    (item,) = project.recommend(require="loved")
    assert item.item_id == "golf"
    assert "someone likes" in item.explanation.text
    assert "u1" not in json.dumps(item.to_dict())


def test_a_proof_as_a_sentence_and_as_data(cars):
    proof = cars.prove("tesla", "a", "eco-friendly")
    assert proof.sentence == (
        "The fuel of Tesla Model 3 is electric, so Tesla Model 3 is an electric car, and every "
        "electric car is eco-friendly, so Tesla Model 3 is eco-friendly."
    )
    steps = proof.to_dict()["steps"]
    proved = set()
    for step in steps:
        assert proved >= {tuple(premise) for premise in step["premises"]}
        assert (step["rule"] is None) == (not step["premises"])
        proved.add(tuple(step["triple"]))
    assert cars.prove("golf", "price", "12000").sentence.startswith("It is stated that")
    with pytest.raises(KgrecError, match="neither stated nor inferred"):
        cars.prove("golf", "a", "eco-friendly")


def test_a_long_chain_is_proved_from_its_stated_facts(build_linked):
    links = "".join(f"ex:n{n} a ex:Part ; ex:partOf ex:n{n + 1} ." for n in range(60))
    project = build_linked(rdf="ex:partOf a owl:TransitiveProperty ." + links)
    steps = project.prove("ex:n0", "ex:partOf", "ex:n60").to_dict()["steps"]
    stated = [s for s in steps if s["rule"] is None and s["triple"][1].endswith("partOf>")]
    assert len(stated) == 60
    assert "n0 is part of n1" in [step["statement"] for step in stated]


def test_check_shows_contradictions_with_their_facts(build_linked, tmp_path):
    project = build_linked(
        items=CARS,
        ontology="""
        <http://example.org/o> a owl:Ontology ; owl:imports <http://example.org/elsewhere> .
        vehicle:EcoFriendly owl:disjointWith vehicle:FamilyCar .
        """,
    )
    assert any("http://example.org/elsewhere" in note for note in project.built.notes)
    assert any("Contradictions found: 2" in note for note in project.built.notes)
    checked = run_cli("check", "--project", project.path, cwd=tmp_path)
    assert checked.returncode == 1
    assert "nothing may be in both classes" in checked.stdout
    assert "the fuel of Toyota Prius+ is hybrid  [stated]" in checked.stdout


def test_a_sound_project_passes_the_check(cars):
    report = cars.check()
    assert (report.is_sound, report.contradictions, report.skipped) == (True, (), ())


def test_the_guides_examples(build_linked):
    guide = (Path(__file__).parents[2] / "docs/rdf.md").read_text("utf-8")
    ontology, rule = (
        re.search(f"```{kind}\n(.*?)```", guide, re.S)[1] for kind in ("turtle", "sparql")
    )
    project = build_linked(items=CARS, ontology=ontology, rules=rule)
    assert ids(project.recommend(require="cheap-diesel")) == ["galaxy"]
    assert set(ids(project.recommend(require="bargain"))) == {"golf", "juke"}
    assert project.prove("tesla", "a", "eco-friendly").sentence in guide


def test_a_domain_holds_only_for_items_with_a_value(build_linked):
    project = build_linked(
        items="id,battery_range\nleaf,270\ngolf,\n",
        ontology="""ex:batteryRange rdfs:domain ex:BatteryCar .
        ex:Tourer owl:equivalentClass [ owl:onProperty ex:batteryRange ; owl:hasValue 900 ] .""",
    )
    assert ids(project.recommend(require="battery car")) == ["leaf"]
    assert "No item is in these classes of yours: tourer." in project.built.notes


def test_a_rule_in_a_users_own_terms_shows_its_working(build_linked):
    rule = """PREFIX ex: <http://example.org/> CONSTRUCT { ?car a ex:Worn } WHERE {
        ?car vehicle:mileage ?far ; ex:seats ?n ; ex:fuel "Diesel" FILTER (?far / ?n > 10000) }"""
    project = build_linked(
        items="id,fuel,seats,miles\na,diesel,5,40000\nb,petrol,5,40000\n", rules=rule
    )
    (item,) = project.recommend(require="worn")
    for part in (
        "It is classed as worn",
        "is 64373.76 km",
        "64373.76 / 5 = 12874.752",
        "12874.752 > 10000",
    ):
        assert part in item.explanation.text


def test_a_proof_withholds_what_would_identify_a_user(build_linked):
    project = build_linked(
        items=CARS,
        interactions="user_id,item_id\nu1,golf\n",
        users="user_id,email\nu1,someone@example.org\n",
        rules="""CONSTRUCT { ?car a <http://example.org/Pick> ; <http://example.org/pickedBy> ?u }
            WHERE { ?u kgrec:interactedWith ?car ; trait:email ?address }""",
    )
    shown = json.dumps(project.recommend(wish="pick", liked="juke").to_dict())
    assert "withheld" in shown
    assert "someone@" not in shown
    assert "u1" not in shown


def test_no_proof_says_that_a_value_is_a_kind_of_itself(build_linked):
    project = build_linked(
        items="id,fabric\nt1,ripstop\nt2,canvas\n",
        ontology="""ex:fabric a owl:ObjectProperty ; rdfs:range ex:Fabric ;
            <urn:kgrec:core#name> "fabric" .
        ex:Nylon a owl:Class ; rdfs:subClassOf ex:Fabric ; rdfs:label "nylon" .
        ex:Ripstop a owl:Class ; rdfs:subClassOf ex:Nylon ; rdfs:label "ripstop" .
        ex:Light owl:equivalentClass [ owl:onProperty ex:fabric ; owl:someValuesFrom ex:Nylon ] .
        """,
    )
    proof = project.prove("t1", "a", "light")
    steps = [step["statement"] for step in proof.to_dict()["steps"]]
    assert "ripstop is a kind of ripstop" in steps
    assert "ripstop is a kind of nylon" in str(proof)
    assert "ripstop is a kind of ripstop" not in str(proof)
