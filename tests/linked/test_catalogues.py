"""Items, users, interactions and wishes that come as RDF. The listings are made up."""

import json

import pytest
import rdflib

from kgrec import KgrecError, Project
from tests.support import ids, snapshot_of, values

EX = "http://example.org/"


def described(project, item):
    catalogue = snapshot_of(project).catalogue
    names = [attribute.name for attribute in (*catalogue.numbers, *catalogue.categories)]
    return {name: value for name in names if (value := values(project, name)[item]) is not None}


def history(project, user):
    snapshot = snapshot_of(project)
    found = snapshot.interactions.history(snapshot.users.position(user))
    names = [snapshot.catalogue.items[item].removeprefix(EX) for item in found.items]
    return list(zip(names, found.positive.tolist(), strict=True))


def test_schema_org_markup_with_nested_offers_and_quantities(build_linked):
    leaf = {
        "@type": "Car",
        "sku": "L1",
        "name": "Nissan Leaf",
        "brand": {"@type": "Brand", "name": "Nissan"},
        "vehicleModelDate": "2020",
        "dateVehicleFirstRegistered": "2021-02-01",
        "mileageFromOdometer": {"@type": "QuantitativeValue", "value": 10000, "unitCode": "SMI"},
        "vehicleEngine": {"fuelType": "Electric", "enginePower": {"value": 110, "unitCode": "KWT"}},
        "itemCondition": "https://schema.org/UsedCondition",
        "additionalProperty": {"name": "Battery", "value": 40, "unitText": "kWh"},
        "offers": {"@type": "Offer", "price": "14999.50", "priceCurrency": "GBP"},
    }
    golf = {"@type": "Car", "sku": "G1", "name": "VW Golf", "fuelType": "Diesel"}
    golf["mileageFromOdometer"] = {"value": "50000", "unitCode": "SMI"}
    sale = {"priceSpecification": {"price": 9000, "priceCurrency": "GBP"}, "itemOffered": golf}
    hire = {"priceSpecification": {"price": 50, "priceCurrency": "GBP", "unitCode": "DAY"}}
    hire["itemOffered"] = {"@type": "Car", "sku": "H1", "name": "Hire car"}
    project = build_linked(
        rdf=json.dumps({"@context": "https://schema.org", "@graph": [leaf, sale, hire]})
    )
    assert described(project, "L1") == {
        "make": "Nissan",
        "year": 2020,
        "mileage": 10_000,
        "fuel": "electric",
        "power": 110,
        "condition": "used",
        "battery": 40,
        "price": 14_999.5,
    }
    assert values(project, "price") == {"G1": 9000, "H1": None, "L1": 14_999.5}
    first = project.recommend(wish=["eco-friendly", "mileage<=20000km", "price<=15000"])[0]
    assert "It costs £14,999.50, which is £0.50 under your limit" in first.explanation.text


def test_vso_and_goodrelations(build_linked):
    project = build_linked(
        rdf="""
        ex:offer a gr:Offering ; gr:includes ex:car ; gr:hasBusinessFunction gr:Sell ;
            gr:hasPriceSpecification [ gr:hasCurrency "EUR" ;
                gr:hasCurrencyValue "12.345"^^xsd:float ] .
        ex:car a vso:Automobile ; gr:name "Estate"@en, "Kombi"@de ; gr:hasMakeAndModel ex:model ;
            vso:fuelType dbr:Gasoline ; vso:transmission dbr:Manual_transmission ;
            vso:mileageFromOdometer [ gr:hasValueFloat "27000"^^xsd:float ;
                gr:hasUnitOfMeasurement "KMT" ] .
        ex:model a vso:Automobile, gr:ProductOrServiceModel ; vso:bodyStyle dbr:Station_wagon ;
            vso:fuelType dbr:Diesel ;
            vso:seatingCapacity [ gr:hasValueInteger 5 ; gr:hasUnitOfMeasurement "C62" ] .
        """
    )
    assert described(project, EX + "car") == {
        "price": 12.345,
        "mileage": 27_000,
        "seats": 5,
        "fuel": "petrol",
        "transmission": "manual",
        "body": "wagon",
    }
    assert [item.title for item in project.recommend(require="family car")] == ["Estate"]


BOOKS = """
ex:Novel rdfs:subClassOf ex:Book .
ex:wrote owl:inverseOf ex:writtenBy .
ex:b1 a ex:Book ; rdfs:label "First" ; ex:pages "320" ; ex:genre ex:Crime .
ex:b2 a ex:Novel ; ex:pages 95 ; ex:genre ex:Crime, ex:Science_fiction .
ex:b3 a ex:Novel ; ex:pages "1,000 pages" .
ex:writer a ex:Writer ; ex:wrote ex:b1, ex:b2 .
"""


def test_any_vocabulary_with_inferred_classes_and_properties(build_linked):
    project = build_linked(rdf=BOOKS)
    assert list(values(project, "title").values()) == ["First", "b2", "b3"]
    assert list(values(project, "pages").values()) == [320, 95, 1000]
    wanted = ["novel", "pages<=500", "written_by=writer", "genre=science fiction"]
    assert ids(project.recommend(require=wanted)) == [EX + "b2"]
    assert (
        "you liked, it is written by writer"
        in project.explain("b2", liked="b1")[0].explanation.text
    )


def test_the_item_class_can_be_named(build_linked):
    assert len(build_linked('[rdf]\nitem_class = "ex:Novel"', rdf=BOOKS).recommend()) == 2
    with pytest.raises(KgrecError, match=r"item_class is 'Novle'.*Did you mean 'Novel'"):
        build_linked('[rdf]\nitem_class = "Novle"', rdf=BOOKS)


def test_users_interactions_and_wishes(build_linked):
    people = """
    ex:u1 ex:likes ex:b1 ; ex:dislikes ex:b2 ; ex:borrowed ex:b3 ; kgrec:requires "pages<=500" .
    ex:b1 schema:review [ schema:author ex:u2 ; schema:datePublished "2024-02-01" ;
        schema:reviewRating [ schema:ratingValue 2 ] ] .
    [] a schema:Review ; schema:author ex:u2 ; schema:itemReviewed ex:b3 ;
        schema:datePublished "2024-01-01"^^xsd:date ;
        schema:reviewRating [ schema:ratingValue "5" ] .
    ex:u3 kgrec:wishes ex:Novel, "pages>=900" .
    """
    project = build_linked('[rdf]\ninteractions = ["ex:borrowed"]', rdf=BOOKS + people)
    assert history(project, "u1") == [("b1", True), ("b2", False), ("b3", True)]
    assert history(project, "u2") == [("b3", True), ("b1", False)]
    result = project.recommend("u3")
    assert (result.user_id, result[0].item_id, result[0].explanation.match) == (
        EX + "u3",
        EX + "b3",
        1,
    )


def test_tables_name_resources_by_their_local_names(build_linked):
    logged = build_linked(
        rdf=BOOKS + 'ex:u1 kgrec:wishes "novel" .', interactions="user_id,item_id\nu1,b2\n"
    )
    assert (logged.users, ids(logged.recommend("u1"))) == (["u1"], ["b3", "b1"])
    listed = build_linked(rdf=BOOKS, items="id,price\nb1,5\nb2,6\nb9,7\n")
    assert values(listed, "pages") == {"b1": 320, "b2": 95, "b9": None}


def test_an_rdflib_graph(tmp_path):
    graph = rdflib.Graph().parse(
        data=f"@prefix ex: <{EX}> . ex:a a ex:Lamp ; ex:watts 40 . ex:b a ex:Lamp ; ex:watts 9 ."
    )
    project = Project(tmp_path / "project", progress=False)
    project.build_kg(rdf=graph)
    assert ids(project.recommend(require="watts<10")) == [EX + "b"]


def test_an_export_builds_the_same_project(market, tmp_path):
    again = Project(tmp_path / "project", progress=False)
    again.build_kg(rdf=market.export(tmp_path / "market.ttl", stated_only=True))
    for user in market.users[::15]:
        assert again.recommend(user).to_dict() == market.recommend(user).to_dict()


def test_an_export_keeps_units(build, tmp_path):
    project = build(
        items="id,fuel,seats,miles,price\na,diesel,5,12345,£900\nb,petrol,4,40000.5,£1\n"
    )
    again = Project(tmp_path / "again", progress=False)
    again.build_kg(rdf=project.export(tmp_path / "cars.nt"))
    question = {"wish": ["mileage<=20000", "price<=1000"]}
    assert again.recommend(**question).to_dict() == project.recommend(**question).to_dict()


@pytest.mark.parametrize(
    ("data", "ontology", "wish"),
    [
        ("classics/university0-0.owl", "classics/univ-bench.owl", "professor"),
        ("classics/wine.rdf", None, "red wine"),
    ],
)
def test_public_ontologies(outside_data, tmp_path, data, ontology, wish):
    project = Project(tmp_path / "project", progress=False)
    project.build_kg(
        rdf=outside_data(f"ontologies/{data}"),
        ontology=[outside_data(f"ontologies/{ontology}")] if ontology else [],
    )
    first = project.recommend(require=wish)[0]
    assert first.explanation.reasons[0].kind == "rule"
    assert project.prove(first.item_id, "a", wish).derivation.triple[0] == f"<{first.item_id}>"


@pytest.mark.parametrize(
    ("offer", "price"),
    [
        (
            "schema:price 900 ; schema:priceSpecification "
            "[ a schema:DeliveryChargeSpecification ; schema:price 15 ]",
            900,
        ),
        (
            "schema:priceSpecification [ schema:price 19 ; schema:referenceQuantity "
            "[ schema:value 1 ; schema:unitCode 'MON' ] ]",
            None,
        ),
        (
            "schema:priceSpecification [ schema:price 19 ; schema:referenceQuantity "
            "[ schema:value 1 ] ]",
            19,
        ),
        (
            "schema:priceSpecification [ schema:price 200 ; "
            "schema:priceComponentType schema:Downpayment ]",
            None,
        ),
        ("schema:lowPrice 300 ; schema:highPrice 3000", None),
        ("schema:priceCurrency 'GBP' ; schema:priceSpecification [ schema:price 490 ]", None),
    ],
)
def test_only_a_sale_price_in_the_catalogues_currency_counts(build_linked, offer, price):
    plain = "a schema:Product ; schema:offers [ schema:price 5 ; schema:priceCurrency 'USD' ]"
    project = build_linked(
        rdf=f"ex:a a schema:Product ; schema:offers [ {offer} ] . ex:b {plain} . ex:c {plain} ."
    )
    assert values(project, "price")[EX + "a"] == price


def test_units_nearby_go_only_to_what_they_can_measure(build_linked):
    project = build_linked(
        rdf="""
        ex:a a schema:Car ; ex:price 950 ; ex:currency "GBP" ; ex:mileage 40000 ; ex:unit "mi" .
        ex:b a schema:Car ; ex:mileage "50000"^^<http://dbpedia.org/datatype/kilometre> .
        ex:c a schema:Car ; ex:mileage "10"^^<http://dbpedia.org/datatype/mile> .
        """
    )
    assert "It costs £950" in project.explain("a", wish="price<=1000")[0].explanation.text
    assert ids(project.recommend(require="low mileage")) == [EX + "c"]
    assert (
        "is about 31,068.56 mi" in project.explain("b", wish="mileage<=50000km")[0].explanation.text
    )


def test_what_is_not_on_offer_is_not_listed(build_linked):
    project = build_linked(
        rdf="""
        ex:a a schema:Car ; schema:isSimilarTo [ a schema:Car ; schema:name "Only mentioned" ] ;
            schema:offers [ schema:availability schema:InStock ] .
        ex:b a schema:Car ; schema:offers [ schema:availability "https://schema.org/SoldOut" ] .
        ex:mat a schema:Product .
        """
    )
    assert ids(project.recommend()) == [EX + "a"]
    assert [found.first_value for found in project.built.problems] == [EX + "mat"]


def test_verdicts_scales_and_lost_interactions(build_linked):
    people = """
    ex:b1 schema:review [ schema:author ex:u ;
        schema:reviewRating [ schema:ratingValue 5 ; schema:bestRating 100 ] ] .
    [] a schema:ReturnAction ; schema:agent ex:u ; schema:object ex:b2 .
    [] a schema:SellAction ; schema:agent ex:u ; schema:object ex:b3 .
    ex:u ex:likes ex:missing .
    """
    project = build_linked(rdf=BOOKS + people)
    assert history(project, "u") == [("b1", False), ("b2", False)]
    assert sorted(found.count for found in project.built.problems) == [1, 1]


def test_no_attribute_names_a_user_and_namesakes_stay_apart(build_linked):
    project = build_linked(
        rdf="""
        ex:alice rdfs:label "Alice Smith" . ex:j1 rdfs:label "John" . ex:j2 rdfs:label "John" .
        ex:a a ex:Book ; ex:likedBy ex:alice, ex:bob ; ex:writer ex:j1 .
        ex:b a ex:Book ; ex:likedBy ex:alice ; ex:writer ex:j2 .
        """
    )
    assert "Alice" not in json.dumps(project.recommend("bob").to_dict())
    assert list(values(project, "writer").values()) == ["John (j1)", "John (j2)"]


def test_rdf_beside_a_table_may_hold_only_the_log(build_linked):
    project = build_linked(items="id,price\nc1,5\nc2,6\n", rdf="ex:alice ex:likes ex:c2 .")
    assert history(project, "alice") == [("c2", True)]


def test_a_log_may_use_any_of_an_items_names(build_linked):
    project = build_linked(
        rdf=BOOKS + "ex:z owl:sameAs ex:b1 .", interactions="user_id,item_id\nu,z\nu,b2\n"
    )
    assert history(project, "u") == [("b1", True), ("b2", True)]
