import pytest

from kgrec.templates.phrases import plural
from tests.support import CARS


def text(project, item, *arguments, **options):
    return project.explain(item, *arguments, **options)[0].explanation.text


def test_the_papers_tesla_example_shows_its_chain(cars):
    reason = cars.explain("tesla", wish="eco-friendly").to_dict()["items"][0]["explanation"][
        "reasons"
    ][0]
    assert reason["kind"] == "rule"
    assert reason["text"] == (
        "It is eco-friendly, as you asked: its fuel is electric, so it is an electric car, "
        "and every electric car is eco-friendly."
    )
    stated = [step["statement"] for step in reason["evidence"] if step["rule"] is None]
    assert {"its fuel is electric", "every electric car is eco-friendly"} <= set(stated)
    assert reason["evidence"][-1]["statement"] == "it is eco-friendly"


@pytest.mark.parametrize(
    ("item", "wish", "sentence"),
    [
        ("prius", "price<=20000", "It costs 18,500, which is 1,500 under your limit of 20,000."),
        ("galaxy", "price<=20000", "It costs 20,000, and you asked for at most 20,000."),
        (
            "galaxy",
            "price<20000",
            "Trade-off: it costs 20,000, where you asked for less than 20,000.",
        ),
        (
            "kuga",
            "price<=20000",
            "Trade-off: it costs 20,001, which is 1 over your limit of 20,000.",
        ),
        (
            "mystery",
            "price<=20000",
            "Unknown: its price is not known, and you asked for at most 20,000.",
        ),
        ("golf", "seats>=7", "Trade-off: it has 5 seats, where you asked for at least 7."),
        ("golf", "year>=2015", "It is from 2016, and you asked for at least 2015."),
        (
            "golf",
            "eco-friendly",
            "Trade-off: it doesn't count as eco-friendly (its fuel is petrol).",
        ),
        (
            "mystery",
            "eco-friendly",
            "Unknown: it isn't known to be eco-friendly (its fuel is not known).",
        ),
        ("kuga", "eco-friendly", "plug-in hybrid is a kind of hybrid, so it is a hybrid car"),
        (
            "kuga",
            "fuel=diesel,hybrid",
            "Its fuel is plug-in hybrid, which counts as the diesel or hybrid you asked for.",
        ),
        ("prius", "family car", "it has 7 seats (at least 5) and its body is people carrier."),
    ],
)
def test_sentences(cars, item, wish, sentence):
    assert sentence in text(cars, item, wish=wish)


def test_a_broken_requirement_is_flagged(cars):
    assert "It fails a requirement: it costs" in text(cars, "mirai", require="price<=20000")


def test_inferred_tastes_are_not_worded_as_wishes(cars):
    explanation = cars.explain("galaxy", liked="prius")[0].explanation
    assert {attribute.source for attribute in explanation.attributes} == {"inferred"}
    assert "you liked" in explanation.text
    assert "asked" not in explanation.text


def test_a_view_or_a_low_rating_is_never_called_liked(build):
    viewed = build("viewed", items=CARS, interactions="user_id,item_id\nu1,prius\nu2,golf\n")
    assert "you interacted with" in text(viewed, "galaxy", "u1")
    assert "liked" not in text(viewed, "galaxy", "u1")
    rated = build(
        "rated", items=CARS, interactions="user_id,item_id,rating\nu1,prius,1\nu2,golf,5\n"
    )
    assert "liked" not in str(rated.recommend("u1"))
    assert "Prius" not in str(rated.recommend("u1"))


def test_a_plural_name_takes_a_plural_verb(build):
    project = build(items="id,calories,series\na,144,Alpha\nb,90,Alpha\nc,95,Beta\n")
    text = project.explain("a", wish=["calories>=100", "series=Alpha"])[0].explanation.text
    assert "Its calories are 144" in text and "Its series is Alpha" in text


def test_plurals():
    nouns = "epoch", "watch", "box", "copy", "day"
    assert [*map(plural, nouns)] == ["epochs", "watches", "boxes", "copies", "days"]
