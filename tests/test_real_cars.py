"""Public listings and ratings, unedited."""

import csv

from kgrec import Project
from tests.support import run_cli, values


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_australian_listings(outside_data, tmp_path):
    file = outside_data("cars/australia/Australian Vehicle Prices.csv")
    project = Project(tmp_path / "project", progress=False)
    project.build_kg(items=file)
    result = project.recommend(require="price<=30000", wish=["seats>=7", "eco-friendly"], n=200)
    rows = read_rows(file)
    assert "Pathfinder" in result[0].title
    assert (
        "It costs 23,888, which is 6,112 under your limit of 30,000." in result[0].explanation.text
    )
    assert result[1].explanation.match < result[0].explanation.match == 1
    for item in result:
        row = rows[int(item.item_id) - 1]
        price, seats, eco = item.explanation.attributes
        assert item.title == row["Title"].strip()
        assert price.value == float(row["Price"]) <= 30_000
        assert seats.value == (None if row["Seats"] == "NA" else int(row["Seats"].split()[0]))
        assert (eco.status == "met") == (row["FuelType"] in ("Hybrid", "Electric"))


def test_edmunds_ratings(outside_data, tmp_path):
    folder = outside_data("cars/edmunds")
    tables = (
        "--items",
        folder / "df_cars_clean.csv",
        "--interactions",
        folder / "df_ratings_clean.csv",
    )
    assert "gives fuel, transmission and drive" in run_cli("build-kg", *tables, cwd=tmp_path).stdout
    listed = run_cli("recommend", "--user", "59597", "--charts", "charts", cwd=tmp_path)
    assert listed.stdout.count("(item ") == len(list((tmp_path / "charts").glob("*.png"))) == 10

    project = Project(tmp_path / "kgrec-project")
    fuels, gearboxes = values(project, "fuel"), values(project, "transmission")
    for row in read_rows(folder / "df_cars_clean.csv"):
        assert (fuels[row["carID"]] == "petrol") == ("Gasoline" in row["Features"])
        assert (gearboxes[row["carID"]] == "manual") == ("Manual" in row["Features"])
