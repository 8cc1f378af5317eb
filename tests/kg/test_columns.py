import pytest

from kgrec import KgrecError
from kgrec.kg.ingest.mentions import MentionFinder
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
        ("fuel", "2021 AWD Plug-In Electric/Gas Automatic", "plug-in hybrid"),
        ("fuel", "FWD Gas/Electric CVT", "petrol hybrid"),
        ("fuel", "Not a diesel", None),
        ("fuel", "Cheaper than a diesel or a petrol", None),
        ("fuel", "Premium sound", None),
        ("transmission", "Manual, automatic climate control", "manual"),
        ("transmission", "semi-automatic", "semi-automatic"),
        ("transmission", "with service manual", None),
        ("fuel", "part exchange for hybrid", None),
        ("make", "2019 Dodge Ram", "Dodge"),
        ("make", "Leather seat covers", None),
    ],
)
def test_values_are_picked_from_text_only_when_clear(attribute, text, label):
    vehicle = built_in("vehicle")
    found = MentionFinder(vehicle.attribute(attribute), vehicle.negations).find(text)
    assert (found and found.label) == label


def test_years_in_text():
    find = MentionFinder(built_in("vehicle").attribute("year"), ()).find_year
    assert [find(text) for text in ("ford f-150 2018", "2015 Golf", "Golf (2016)")] == [
        2018,
        2015,
        2016,
    ]
    others = "Peugeot 2008", "Peugeot 2008 petrol", "2000 km only", "BMW 520, MOT until 2027"
    assert {find(text) for text in others} == {None}


def test_another_domain_needs_no_ontology(build):
    project = build(
        items="""\
        sku,name,body,Grapes,Alcohol,Zip
        a,Hill Reserve,full,Merlot|Syrah,14.5%,01234
        b,River White,light,Riesling,11%,75001
        c,Old Vine,Full,syrah,13%,01234
        """
    )
    assert project.built.ontology == "none"
    assert values(project, "zip")["a"] == "01234"
    assert ids(project.recommend(require=["grapes=syrah", "alcohol<14", "body=full"])) == ["c"]


def test_gas_heaters_are_not_cars(build):
    project = build(
        items="id,brand,model,fuel,power\na,Acme,H1,gas,3\nb,Acme,H2,electric,2\nc,Acme,G,diesel,9"
    )
    assert project.built.ontology == "product"
    assert values(project, "fuel") == {"a": "gas", "b": "electric", "c": "diesel"}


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
    assert sorted(problems(project).values()) == [1, 1, 2]
    objects = snapshot_of(project).closure.triples()["object"].to_list()
    assert "<urn:kgrec:value:oslo>" in objects


def test_the_order_of_rows_changes_nothing(build):
    header, *rows = ["id,colour,size", "a,Red,3", "b,RED,4", "c,blue,5", "d,Red,4"]
    forward = build("forward", items="\n".join([header, *rows]))
    backward = build("backward", items="\n".join([header, *rows[::-1]]))
    assert snapshot_of(forward).fingerprint == snapshot_of(backward).fingerprint


@pytest.mark.parametrize(
    ("items", "name", "expected"),
    [
        ("id,fuel,seats\na,Gas,5\nb,Petrol,4", "fuel", ["Gas", "petrol"]),
        ("id,fuel,seats\na,Gas,5\nb,Diesel,4", "fuel", ["petrol", "diesel"]),
        ("id,price\na,$100\nb,A$150\nc,$1.2M\nd,$90 ono", "price", [100, None, 1_200_000, 90]),
        ("id,price,currency\na,100,EUR\nb,120,EUR\nc,5,GBP", "price", [100, 120, None]),
        (
            "id,seats,mileage,mileage_unit\na,5,10,km\nb,5,20,km\nc,5,10,mi",
            "mileage",
            [10, 20, 16.09344],
        ),
        ("id,Storage\na,512GB\nb,256 GB\nc,1TB", "storage", [512, 256, 1000]),
        ("id,seats,fuel,Leistung\na,5,diesel,110 kW (150 PS)", "power", [110]),
        ("id,title\na,Unknown\nb,(Untitled)\nc,nan", "title", ["Unknown", "(Untitled)", "c"]),
        (
            'id,tags\na,"wifi, pool"\nb,wifi\nc,"garden, smoking"',
            "tags",
            [("pool", "wifi"), "wifi", ("garden", "smoking")],
        ),
        ("title,seller_id\nA,s1\nB,s2\nC,s3\nD,s4\nE,s4", "title", list("ABCDE")),
    ],
)
def test_columns_that_are_easy_to_misread(build, items, name, expected):
    assert list(values(build(items=items), name).values()) == expected


def test_a_dot_that_may_group_thousands_is_not_guessed(build):
    with pytest.raises(KgrecError, match=r"could be 1\.2 or 1200"):
        build(items="id,rent\na,1.200\nb,950\nc,1.450\nd,800\n")


def test_facts_add_to_the_column_of_their_name(build):
    facts = "subject,predicate,object\n2,genre,Horror\n2,Price,5\n1,price,8\n"
    project = build(items="id,genre,price\n1,Drama,9\n2,,\n", facts=facts)
    assert values(project, "genre") == {"1": "Drama", "2": "Horror"}
    assert values(project, "price") == {"1": None, "2": 5}
    assert {found.file for found in project.built.problems} == {"items.csv", "facts.csv"}


def test_a_catalogue_of_facts_alone(build):
    facts = "subject,predicate,object\nm1,title,One\nm2,title,Two\nm2,sequel_of,m1\n"
    assert values(build(facts=facts), "title") == {"m1": "One", "m2": "Two"}


def test_petrol_and_electric_together_are_a_hybrid(build):
    fuels = ["Petrol|Electric", "Electric", "Hybrid|Diesel", "Diesel|Hydrogen"]
    rows = "".join(f"{n},Ford,9000,{fuel}\n" for n, fuel in enumerate(fuels))
    found = values(build(items="id,make,price,fuel\n" + rows), "fuel")
    assert [found[id_] for id_ in "012"] == ["petrol hybrid", "electric", "diesel hybrid"]
    assert sorted(found["3"]) == ["diesel", "hydrogen"]


def test_a_rate_does_not_take_the_unit_that_it_is_per(build):
    project = build(items="id,make,fuel,price per km\na,Ford,Petrol,0.1\nb,Kia,Diesel,0.2\n")
    assert snapshot_of(project).catalogue.attributes["price_per_km"].unit is None
