import pytest

from kgrec import KgrecError
from kgrec.kg.ingest.mentions import MentionFinder, mentioned_year
from kgrec.ontology.domain import built_in
from tests.support import ids, problems, snapshot_of, values


def test_synonyms_and_placeholders(cars):
    assert values(cars, "fuel")["golf"] == values(cars, "fuel")["juke"] == "petrol"
    assert values(cars, "body")["tesla"] == "sedan"
    assert values(cars, "transmission")["golf"] == "manual"
    assert values(cars, "make")["golf"] == "Volkswagen"
    assert {values(cars, name)["mystery"] for name in ("price", "mileage", "seats", "fuel")} == {
        None
    }


def test_fuel_economy_is_not_taken_for_the_odometer(build):
    project = build(
        items="""\
        name,mileage,km_driven,fuel
        Maruti Swift,23.4 kmpl,145500,Diesel
        Honda City,17.7 kmpl,140000,Petrol
        """
    )
    assert values(project, "mileage") == {"1": 145_500, "2": 140_000}
    assert values(project, "fuel_economy") == {"1": 23.4, "2": 17.7}


def test_mixed_units_are_converted_and_misplaced_cells_are_reported(build):
    project = build(
        items="""\
        Marke;Kraftstoff;Kilometerstand;Türen;Preis
        BMW;Benzin;45.000 km;4 Doors;12.500 €
        Audi;Elektro;1.000 mi;7 Seats;0 €
        Opel;Diesel;2.000 km;3;9.999,50 €
        """
    )
    assert values(project, "mileage") == {"1": 45_000, "2": 1609.344, "3": 2000}
    assert values(project, "price") == {"1": 12_500, "2": None, "3": 9999.5}
    assert values(project, "doors") == {"1": 4, "2": None, "3": 3}
    assert sum(problems(project).values()) == 2


def test_an_ambiguous_decimal_mark_names_the_setting(build):
    with pytest.raises(
        KgrecError, match=r"line 2: '1.250' in 'depth' could be 1.25 or 1250.*decimal"
    ):
        build(items="id;depth\na;1.250\nb;2.500\n")


@pytest.mark.parametrize(
    ("attribute", "text", "label"),
    [
        ("fuel", "2018 Front-wheel Drive Gasoline Automatic Electric Blue", "petrol"),
        ("fuel", "Diesel, electric windows", "diesel"),
        ("fuel", "A hybrid: a plug-in hybrid, in fact", "plug-in hybrid"),
        ("fuel", "Not a diesel", None),
        ("fuel", "Cheaper than a diesel or a petrol", None),
        ("fuel", "Premium sound", None),
        ("transmission", "Manual, automatic climate control", "manual"),
        ("transmission", "semi-automatic", "semi-automatic"),
        ("make", "2019 Dodge Ram", "Dodge"),
        ("make", "Leather seat covers", None),
    ],
)
def test_values_are_picked_from_text_only_when_clear(attribute, text, label):
    vehicle = built_in("vehicle")
    found = MentionFinder(vehicle.attribute(attribute), vehicle.negations).find(text)
    assert (found and found.label) == label


def test_years_in_text():
    texts = "ford f-150 2018", "Peugeot 2008 2015", "only 2000 km", "1998 cc"
    assert [mentioned_year(text) for text in texts] == [2018, None, None, None]


def test_another_domain_needs_no_ontology(build):
    project = build(
        items="""\
        sku,name,body,Grapes,Alcohol,Zip
        a,Hill Reserve,full,Merlot|Syrah,14.5%,01234
        b,River White,light,Riesling,11%,75001
        c,Old Vine,Full,syrah,13%,01234
        """
    )
    assert project.report.ontology == "none"
    assert values(project, "zip")["a"] == "01234"
    assert ids(project.recommend(require=["grapes=syrah", "alcohol<14", "body=full"])) == ["c"]


def test_gas_heaters_are_not_cars(build):
    project = build(items="id,brand,model,fuel,power\na,Acme,H1,gas,3\nb,Acme,H2,electric,2\n")
    assert project.report.ontology == "product"
    assert values(project, "fuel") == {"a": "gas", "b": "electric"}


def test_ids_stay_distinct_and_unchanged(build):
    project = build(
        items='item_id,seats,fuel\n007,2,diesel\n7,7,petrol\nNA,5,diesel\n"a>""{b}",4,petrol\n',
        interactions="user_id,item_id\n7,007\nNA,NA\n",
    )
    assert values(project, "seats") == {"007": 2, "7": 7, "NA": 5, 'a>"{b}': 4}
    assert project.users == ["7", "NA"]
    assert set(ids(project.recommend("7"))) == {"7", "NA", 'a>"{b}'}


def test_facts_become_attributes(build):
    project = build(
        items="item_id,title\nm1,One\nm2,Two\n3,Three\n",
        facts="""\
        subject,predicate,object
        m1,directedBy,"Doe, J."
        m2,directedBy,"Doe, J."
        m2,sequelOf,m1
        m1,runtime,90
        m2,runtime,3
        3,runtime,100
        3,runtime,110
        "Doe, J.",bornIn,Oslo
        m9,runtime,80
        """,
    )
    assert values(project, "directed_by") == {"m1": "Doe, J.", "m2": "Doe, J.", "3": None}
    assert values(project, "sequel_of")["m2"] == "One"
    assert values(project, "runtime") == {"m1": 90, "m2": 3, "3": None}
    assert sorted(problems(project).values()) == [1, 2]
    objects = snapshot_of(project).closure.triples()["object"].to_list()
    assert "<urn:kgrec:value:oslo>" in objects


def test_the_order_of_rows_changes_nothing(build):
    header, *rows = ["id,colour,size", "a,Red,3", "b,RED,4", "c,blue,5", "d,Red,4"]
    forward = build("forward", items="\n".join([header, *rows]))
    backward = build("backward", items="\n".join([header, *rows[::-1]]))
    assert snapshot_of(forward).fingerprint == snapshot_of(backward).fingerprint
