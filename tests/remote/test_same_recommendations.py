"""One simulated market as CSV, as schema.org Turtle and behind each server."""

import pyoxigraph as ox
import pytest

from kgrec import Project
from kgrec.demo.market import simulate_market
from kgrec.errors import KgrecError
from kgrec.kg.remote.credentials import TOKEN
from tests.remote.graphs import PREFIXES
from tests.remote.mock import Reply
from tests.remote.servers import VIRTUOSO_ROW_CAP
from tests.support import ids, run_cli, write

MARKET = simulate_market(seed=2, users=50, vehicles=250, interactions=1800)
HEADER = f"{PREFIXES}@prefix k: <urn:kgrec:core#> .\n"


def car_markup(car):
    odometer = (
        f'schema:mileageFromOdometer [ schema:value {car["mileage_km"]} ; schema:unitCode "KMT" ] ;'
    )
    return f"""
:car{car["item_id"]} a schema:Car ; k:id "{car["item_id"]}" ; schema:name "{car["title"]}" ;
    schema:brand [ a schema:Brand ; schema:name "{car["make"]}" ] ; schema:model "{car["model"]}" ;
    schema:vehicleModelDate {car["year"]} ; schema:fuelType "{car["fuel"]}" ;
    schema:vehicleTransmission "{car["transmission"]}" ; schema:bodyType "{car["body"]}" ;
    schema:seatingCapacity {car["seats"]} ; schema:color "{car["colour"]}" ;
    {odometer if car["mileage_km"] is not None else ""}
    schema:offers [ a schema:Offer ;
        schema:price "{car["price_eur"]}"^^xsd:double ; schema:priceCurrency "EUR" ] .
"""


def review_markup(row):
    return f"""
:{row["user_id"]} k:id "{row["user_id"]}" .
[] a schema:Review ; schema:author :{row["user_id"]} ; schema:itemReviewed :car{row["item_id"]} ;
    schema:reviewRating [ schema:ratingValue {row["rating"]} ] ;
    schema:datePublished "{row["timestamp"]}"^^xsd:dateTime .
"""


CARS = [car_markup(car) for car in MARKET.vehicles.iter_rows(named=True)]
TURTLE = "".join([HEADER, *CARS, *map(review_markup, MARKET.interactions.iter_rows(named=True))])


def recommendations(folder, **sources):
    """Everyone's list, and one for a stranger's wishes, with scores and explanations."""
    project = Project(folder / "project", progress=False)
    project.build_kg(**sources)
    project.train()
    lists = [*project.recommend_all(n=5)]
    lists.append(project.recommend(wish=["eco-friendly", "mileage<=60000"], require="price<=20000"))
    return {found.user_id: found for found in lists}


@pytest.fixture(scope="module")
def from_csv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("csv")
    lists = recommendations(
        folder,
        items=write(folder / "cars.csv", MARKET.vehicles.write_csv()),
        interactions=write(folder / "log.csv", MARKET.interactions.write_csv()),
    )
    assert len({tuple(ids(found)) for found in lists.values()}) > 25, "lists must be personal"
    return lists


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for user, items in expected.items():
        assert ids(found[user]) == ids(items)
        assert [i.score for i in found[user]] == pytest.approx([i.score for i in items])
        assert str(found[user]) == str(items)


def test_turtle_gives_what_csv_gives(from_csv, tmp_path):
    assert_same(recommendations(tmp_path, rdf=write(tmp_path / "shop.ttl", TURTLE)), from_csv)


def test_an_endpoint_gives_what_csv_gives(from_csv, server, tmp_path):
    server.load(TURTLE)
    triples = ox.parse(TURTLE, ox.RdfFormat.TURTLE)
    assert sum(isinstance(triple.subject, ox.BlankNode) for triple in triples) > VIRTUOSO_ROW_CAP
    assert_same(recommendations(tmp_path, endpoint=server.url), from_csv)


def test_a_build_keeps_the_address_and_settings_but_no_secret(mock, tmp_path):
    def demand_token(request):
        return None if request.headers["Authorization"] == "Bearer s3same" else Reply(status=401)

    endpoint = mock(HEADER + "".join(CARS[:5]), fault=demand_token)
    project = Project(tmp_path / "kgrec-project", progress=False)
    project.path.mkdir()
    settings = write(project.path / "kgrec.toml", "[endpoint]\nmax_triples = 999\n")
    done = run_cli("build-kg", "--endpoint", endpoint.url, cwd=tmp_path, **{TOKEN: "s3same"})
    assert done.returncode == 0, done.stderr
    assert "s3same" not in done.stdout + done.stderr
    assert not [f for f in tmp_path.rglob("*") if f.is_file() and b"s3same" in f.read_bytes()]

    with pytest.raises(KgrecError, match=f"{endpoint.url} refused access"):
        project.build_kg()
    endpoint.fault = lambda _: None
    settings.write_text(
        settings.read_text("utf-8").replace("max_triples = 999", "max_triples = 3"), "utf-8"
    )
    with pytest.raises(KgrecError, match="over the limit of 3"):
        project.build_kg()
    assert len(project.recommend(n=10)) == 5
