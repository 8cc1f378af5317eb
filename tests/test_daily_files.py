"""One day's file differs from the last in ways that nobody meant."""

import pytest

from kgrec import KgrecError
from tests.support import CARS, snapshot_of, values
from tests.test_update import update

UNNUMBERED = "Title,Price,Km,Fuel\nGolf,12000,500,Petrol\nPolo,9000,600,Diesel\nUp,7000,20,Petrol\n"


def edit(project, old, new):
    file = project.path / "kgrec.toml"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def available(project):
    catalogue = snapshot_of(project).catalogue
    return [id_ for id_, is_on in zip(catalogue.items, catalogue.on_offer, strict=True) if is_on]


def likes(project):
    snapshot = snapshot_of(project)
    log, users, items = snapshot.interactions, list(snapshot.users), list(snapshot.catalogue.items)
    liked = zip(log.users[log.positive], log.items[log.positive], strict=True)
    return {(users[user], items[item]) for user, item in liked}


def test_an_edit_follows_its_column_into_another_letter_case(build):
    project = build(items="id,price,Odo Reading,fuel\na,900,50,Petrol\nb,800,60,Diesel\n")
    edit(project, 'attribute = "odo_reading"', 'attribute = "mileage"')
    update(project, items="ID,PRICE,ODO_READING,FUEL\na,900,55,Petrol\nb,800,60,Diesel\n")
    assert values(project, "mileage") == {"a": 55, "b": 60}


def test_another_currency_sign_makes_another_column(build):
    project = build(items="id,Price €\na,900\nb,800\n")
    with pytest.raises(KgrecError, match="was in €, and is now in £"):
        update(project, items="id,Price £\na,900\nb,800\n")


def test_rows_without_ids_are_not_matched_by_the_few_columns_left(build):
    project = build(items=UNNUMBERED)
    rows = "Up,7000,20,Petrol\nPolo,9000,600,Diesel\n"
    with pytest.raises(KgrecError, match="lacks the columns 'Title', 'Km'"):
        update(project, items="Name,Cost,Odometer,Fuel\n" + rows)
    update(project, items="title,price,km,Fuel\n" + rows)
    assert available(project) == ["2", "3"]


@pytest.mark.parametrize("quiet_day", ["user,item\nv,golf\n", "user,item,rating,date\nv,golf,,\n"])
def test_a_day_without_ratings_or_dates_keeps_their_scale_and_order(build, quiet_day):
    project = build(items=CARS, interactions="user,item,rating,date\nu,golf,9,25/03/2024\n")
    update(project, interactions=quiet_day)
    update(project, interactions="user,item,rating,date\nw,juke,5,01/04/2024\n")
    assert likes(project) == {("u", "golf"), ("v", "golf")}
    assert snapshot_of(project).interactions.times[-1] == 1711929600  # 1 April


def test_an_edited_threshold_reaches_earlier_ratings_but_no_dislike(build):
    log = "user,item,rating,event\nu,golf,3,\nu,juke,4,dislike\nu,kuga,5,\nu,prius,2,\n"
    project = build(items=CARS, interactions=log)
    update(project, interactions="user,item\nv,golf\n")
    edit(project, "liked_from = 3.5", "liked_from = 3")
    project.build_kg()
    assert likes(project) == {("u", "golf"), ("u", "kuga"), ("v", "golf")}


def test_a_log_with_no_rows_does_not_hold_up_the_items(build):
    project = build(items=CARS)
    report = update(project, items=CARS.replace("28500", "27000"), interactions="user,item\n")
    assert report.changed == 1
    assert "The interactions have no rows, so none were added." in report.notes


def test_a_blank_column_keeps_its_unit(build):
    day = "id,mileage,fuel\na,{},Petrol\nb,{},Diesel\n".format
    project = build(items=day("5 mi", "7 mi"))
    update(project, items=day("", ""))
    update(project, items=day(6, 8))
    assert snapshot_of(project).catalogue.attributes["mileage"].unit == "mi"
    assert values(project, "mileage") == {"a": 6, "b": 8}


def test_earlier_guesses_give_way_to_evidence(build):
    day = "id,title,km,tags,stock{}\na,Ford Ka diesel,5,{}\nb,Kia Rio petrol,7,x,{}\n".format
    project = build(items=day("", "x|y,4", 1))
    update(project, items=day(",fuel", '"x, y",4,Hybrid', "0,LPG"))
    assert available(project) == ["a"]
    assert values(project, "tags")["a"] == ("x", "y")
    assert values(project, "fuel")["a"] == "hybrid"


def test_lost_zeros_and_a_lost_status_are_noted(build):
    project = build(items="id,price,status\n007,5,available\n8,6,sold\n9,7,available\n")
    notes = " ".join(update(project, items="id,price\n7,5\n8,6\n9,7\n").notes)
    assert "such as '7' and '007'" in notes
    assert "no 'status' column now" in notes


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("verkauft", "FALSCH WAHR FALSCH"),
        ("disponible", "VRAI FAUX VRAI"),
        ("stato", "disponibile venduto disponibile"),
        ("stock", "3.0 0.0 10+"),
        ("available", "1.0 0.0 1.0"),
        ("price", "900 SOLD 800"),
        ("estado", "Usado Reservado Nuevo"),
    ],
)
def test_ways_to_say_sold(build, name, cells):
    rows = "".join(f"{id_},{cell}\n" for id_, cell in zip("abc", cells.split(), strict=True))
    assert available(build(items=f"id,{name}\n{rows}")) == ["a", "c"]


@pytest.mark.parametrize(
    ("header", "cell", "attribute", "value"),
    [
        ("price", "R 189 900", "price", 189_900),
        ("price", "RM45,800", "price", 45_800),
        ("price", "₦ 4,500,000", "price", 4_500_000),
        ("Fiyat", "450.000 TL", "price", 450_000),
        ("Preis (T€)", "12,5", "price", 12_500),
        ("Mileage (k km)", "45", "mileage", 45_000),
        ("Laufleistung (in 1000 km)", "45", "mileage", 45_000),
        ("year", "Mar-18", "year", 2018),
        ("Alimentazione", "Elettrica/Benzina", "fuel", "petrol hybrid"),
        ("fee", "₡ 4,500,000", "fee", 4_500_000),
        ("code", '"=""007"""', "code", "007"),
    ],
)
def test_local_spellings(build, header, cell, attribute, value):
    items = f"id;gearbox;{header};seats\na;Manual;{cell};5\nb;Automatic;{cell};4\n"
    assert values(build(items=items), attribute)["a"] == value


def test_a_price_that_cannot_be_read_is_noted(build):
    notes = build(items="id,brand,price\na,Sony,125万円\nb,Sharp,89万円\n").built.notes
    assert "wishes about price don't use it" in " ".join(notes)


def test_rounded_ids_are_refused(build):
    with pytest.raises(KgrecError, match="line 2: a spreadsheet has rounded the id"):
        build(items="id,price\n1.23457E+15,5\n1.23457E+15,6\n")


def test_a_file_with_no_wish_columns_clears_no_wishes(build):
    project = build(items=CARS, wishes="user,price_max\nu,9000\n")
    with pytest.raises(KgrecError, match="holds no wishes"):
        update(project, wishes="user,email\nu,u@example.org\n")


def test_rows_without_ids_match_when_saved_in_another_country(build):
    project = build(items=UNNUMBERED.replace(",500,", ",50000,"))
    rows = "Up;7.000,00 €;20;Petrol\nGolf;12.000 €;50.000;Petrol\n"
    update(project, items="Title;Price;Km;Fuel\n" + rows)
    assert available(project) == ["1", "3"]


def test_r_is_a_currency_only_in_a_price(build):
    project = build(items="id,title,price,rim\na,x,R 950,R 16\nb,y,R 1 200,R 17\n")
    assert values(project, "price") == {"a": 950, "b": 1200}
    assert values(project, "rim") == {"a": "R 16", "b": "R 17"}
