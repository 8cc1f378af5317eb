import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgrec import KgrecError
from tests.support import ids, values

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


def row(project, item, wish):
    return project.explain(item, wish=wish)[0].explanation.attributes[0]


@pytest.mark.parametrize(
    ("expression", "meeting"),
    [
        ("price<=20000", {"prius", "golf", "galaxy", "juke"}),
        ("Price < $20,000", {"prius", "golf", "juke"}),
        ("budget=12k", {"golf", "juke"}),
        ("price=12000..18500", {"golf", "prius"}),
        ("price=10-20k", {"golf", "prius", "galaxy"}),
        ("price=9500..12k", {"golf"}),
        ("seats=7+", {"prius", "galaxy"}),
        ("mileage<=20000mi", {"tesla", "mirai"}),
        ("fuel=diesel,hybrid", {"galaxy", "prius", "kuga"}),
        ("fuel!=gasoline", {"tesla", "prius", "galaxy", "kuga", "mirai"}),
        ("gearbox=automatic", {"tesla", "prius", "kuga", "mirai"}),
        ("saloon", {"tesla", "mirai"}),
        ("Eco Friendly", {"tesla", "prius", "kuga", "mirai"}),
        ("title=toyota", {"prius", "mirai"}),
        ("fuel=LPG", set()),
    ],
)
def test_requirements_list_exactly_what_meets_them(cars, expression, meeting):
    assert set(ids(cars.recommend(require=expression))) == meeting


@given(
    sign=st.sampled_from(list(COMPARISONS)), bound=st.integers(8990, 9010) | st.integers(0, 40_000)
)
def test_any_bound_agrees_with_plain_comparison(cars, sign, bound):
    prices = values(cars, "price")
    meeting = {item for item, price in prices.items() if price and COMPARISONS[sign](price, bound)}
    assert set(ids(cars.recommend(require=f"price{sign}{bound}", explain=False))) == meeting
    for item in cars.recommend(wish=f"price{sign}{bound}"):
        match = item.explanation.attributes[0]
        assert (match.status == "met") == (match.match == 1) == (item.item_id in meeting)


@pytest.mark.parametrize(
    ("expressions", "message"),
    [
        ("prise<=1", "Did you mean 'price'"),
        ("price<=cheap", "'cheap' is not a number"),
        ("price<=nan", "'nan' is not a number"),
        ("price<=", "no value"),
        ("<=5", "no attribute"),
        ("fuel=disel", "Did you mean 'diesel'"),
        ("fuel>=diesel", "not a number"),
        ("eco-frendly", "Did you mean 'eco-friendly'"),
        ("mileage<=5kg", "doesn't convert"),
        ("price<=5km", "doesn't say what unit"),
        (["price>=9", "price<=3"], "Swap the bounds"),
    ],
)
def test_bad_expressions_say_what_to_do(cars, expressions, message):
    with pytest.raises(KgrecError, match=message):
        cars.recommend(wish=expressions)


def test_numbers_match_by_scale(cars):
    just_over, far_over = (row(cars, item, "price<=20000") for item in ("kuga", "mirai"))
    assert (just_over.status, far_over.status) == ("near", "missed")
    assert far_over.match < 0.2 < 0.85 < just_over.match < 0.95


def test_the_better_side_of_a_range_is_the_smaller_miss(cars):
    cheaper, dearer = (row(cars, item, "price=15250") for item in ("golf", "prius"))
    assert cheaper.match > dearer.match


def test_categories_match_by_ontology_distance(cars):
    assert (row(cars, "juke", "body=SUV").status, row(cars, "juke", "body=SUV").match) == (
        "near",
        0.5,
    )
    assert row(cars, "golf", "body=SUV").match == 0
    assert row(cars, "golf", "transmission=automatic").match == 0


def test_a_vague_value_fails_an_exclusion_that_it_might_fall_under(cars):
    assert "prius" not in ids(cars.recommend(require="fuel!=plug-in hybrid"))


@pytest.mark.parametrize("wish", ["price<=20000", "fuel=diesel", "fuel!=diesel", "eco-friendly"])
@pytest.mark.parametrize("mode", ["ontology", "triple"])
def test_an_unknown_value_never_raises_the_match(cars, wish, mode):
    explanation = cars.explain("mystery", wish=[wish, "year<=2000"], match=mode)[0].explanation
    assert (explanation.attributes[0].status, explanation.attributes[0].match) == ("unknown", None)
    assert explanation.match == 0.5


def test_miles_are_not_converted_to_a_unit_that_nobody_stated(build):
    project = build(items="id,fuel,mileage\na,diesel,45000\nb,petrol,30000\n")
    assert "km" not in project.explain("a", wish="low mileage")[0].explanation.text
    with pytest.raises(KgrecError, match=r"set the column's unit in kgrec\.toml"):
        project.recommend(require="mileage<=40000mi")


def test_an_exclusion_covers_what_partly_is_or_may_be_the_value(build):
    fuels = ["Petrol", "Diesel Hybrid", "Mild Hybrid Diesel", "TDI", "Other", "Electric"]
    project = build(items="id,seats,fuel\n" + "\n".join(f"{fuel},5,{fuel}" for fuel in fuels))
    assert set(ids(project.recommend(require="fuel!=diesel"))) == {"Petrol", "Electric"}


def test_a_text_that_denies_a_word_does_not_match_it(build):
    project = build(items="id,description\na,Flat with no balcony\nb,Sunny balcony. No pets\n")
    assert ids(project.recommend(require="description=balcony")) == ["b"]
    assert ids(project.recommend(require="description=no balcony")) == ["a"]
