"""Public tables, unedited: what each column is taken for."""

import pytest

from kgrec.kg.assembly import read_dataset
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.dataset import Earlier
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.tables.reader import read_table

# The files, the number of items and of log rows, and each column's attribute or role, and unit.
CASES = {
    "australia": (
        {"items": "cars/australia/Australian Vehicle Prices.csv"},
        (16_734, 0),
        "make, year, model, car_suv, title, condition, transmission, engine, drive, fuel, "
        "fuel_consumption L/100 km, mileage km, colour_ext_int, location, cylinders, body, doors, "
        "seats, price",
    ),
    "germany": (
        {"items": "cars/germany/autoscout24.csv"},
        (46_405, 0),
        "mileage, make, model, fuel, transmission, offer_type, price, power hp, year",
    ),
    "india": (
        {"items": "cars/india/Car details v3.csv"},
        (8128, 0),
        "title, year, price, mileage km, fuel, seller_type, transmission, owner, "
        "fuel_economy km/L, engine_size cc, power hp, torque Nm, seats",
    ),
    "ratings": (
        {
            "items": "movielens-small/movies.csv.gz",
            "interactions": "movielens-small/ratings.csv.gz",
        },
        (9742, 100_836),
        "id, title, genres, user, item, rating, timestamp",
    ),
    "tags": (
        {"items": "movielens-small/links.csv.gz", "interactions": "movielens-small/tags.csv.gz"},
        (9742, 1775),
        "id, imdb_id, tmdb_id, user, item, ignore, timestamp",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_roles_and_units(outside_data, case):
    files, counts, meanings = CASES[case]
    reading = Reading()
    tables = {k: read_table(outside_data(file), k, reading.problems) for k, file in files.items()}
    dataset = read_dataset(tables, LinkedSource(), None, reading, Earlier())
    columns = [column for kind in files for column in reading.understood[kind].values()]
    read_as = (f"{c.attribute or c.role} {c.unit or ''}".strip() for c in columns)
    assert ", ".join(read_as) == meanings
    assert (len(dataset.ids), len(dataset.log)) == counts
