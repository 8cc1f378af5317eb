import pytest

from kgrec import KgrecError
from tests.support import CARS, snapshot_of


def history(project, user):
    snapshot = snapshot_of(project)
    found = snapshot.interactions.history(snapshot.users.position(user))
    names = [snapshot.catalogue.items[item] for item in found.items]
    return list(zip(names, found.positive.tolist(), strict=True))


def test_the_latest_rating_counts_and_unknown_items_are_reported(build):
    project = build(
        items=CARS,
        interactions="""\
        buyer,listing_id,stars,date
        u1,golf,1,2024-03-01
        u1,golf,5,2024-01-01
        u1,juke,4,2024-02-01
        u1,sold,5,2024-02-02
        ,juke,5,2024-02-02
        """,
    )
    assert history(project, "u1") == [("juke", True), ("golf", False)]
    assert [p.count for p in project.built.problems if p.file == "interactions.csv"] == [1, 1, 1]
    listed = (project.path / "problems.csv").read_text()
    assert 'interactions.csv,5,listing_id,sold,"not in the catalogue, so skipped"' in listed


@pytest.mark.parametrize(
    ("ratings", "positive"),
    [
        ((1, 3, 4), [False, False, True]),
        ((1, 1, 2), [False, False, False]),
        ((5, 7, 10), [False, True, True]),
        ((0, 4.5, 100), [False, False, True]),
        ((0, 1, 1), [False, True, True]),
    ],
)
def test_what_counts_as_liked(build, ratings, positive):
    rows = "".join(f"u,{item},{r}\n" for item, r in zip("abc", ratings, strict=True))
    project = build(interactions="user_id,item_id,rating\n" + rows)
    assert [liked for _, liked in history(project, "u")] == positive


def test_an_item_column_is_found_by_its_values(build):
    project = build(items=CARS, interactions="user,viewed\nu1,golf\nu2,juke\n")
    assert history(project, "u2") == [("juke", True)]


def test_a_log_of_other_ids_is_refused(build):
    with pytest.raises(KgrecError, match=r"No item in interactions\.csv is in the catalogue"):
        build(items=CARS, interactions="user_id,item_id\nu1,1\n")


def test_wishes_in_columns_and_as_expressions(build):
    project = build(
        items=CARS,
        wishes="""\
        user_id,price_min,Max price,fuel,wish,require
        u1,10000,"20,000",any,eco-friendly; seats>=7,
        u2,,,"diesel,hybrid",,year>=2016
        """,
    )
    described = {
        user: [
            (a["name"], a["wanted"], a["required"])
            for a in result[0].to_dict()["explanation"]["attributes"]
        ]
        for user in project.users
        if (result := project.recommend(user))
    }
    assert described == {
        "u1": [
            ("eco-friendly", "eco-friendly", False),
            ("price", "10,000 to 20,000", False),
            ("seats", "at least 7", False),
        ],
        "u2": [("fuel", "diesel or hybrid", False), ("year", "at least 2016", True)],
    }


def test_a_bad_wish_names_its_line(build):
    with pytest.raises(
        KgrecError, match=r"wishes.csv, line 3, column 'wish'.*Did you mean 'price'"
    ):
        build(items=CARS, wishes="user_id,wish\nu1,seats>=5\nu2,prise<=9000\n")


@pytest.mark.parametrize(
    "log",
    [
        "rating\nu,golf,4/10",
        "Book-Rating\nu,golf,2",
        "rating\nu,golf,poor",
        "event\nu,golf,view\nu,golf,dislike",
        "rating\nu,golf,2\nu,golf,",
        "rating,date,time\nu,golf,1,2024-03-01,11:00\nu,golf,5,2024-03-01,10:00\nu,golf,5,2024-01-01,12:00",
    ],
)
def test_a_poor_verdict_is_never_positive(build, log):
    assert history(build(items=CARS, interactions="user_id,item_id," + log), "u") == [
        ("golf", False)
    ]


def test_ratings_that_cannot_be_read_are_not_passed_over(build):
    with pytest.raises(KgrecError, match="line 2: 'meh' in 'rating' is not a rating"):
        build(items=CARS, interactions="user_id,item_id,rating\nu,golf,meh\n")


def test_a_bare_price_is_a_limit_and_an_unticked_box_is_no_wish(build):
    project = build(items=CARS, wishes="user_id,price,seats,eco_friendly\nu,20000,7,no\n")
    attributes = project.recommend("u")[0].to_dict()["explanation"]["attributes"]
    assert [attribute["wanted"] for attribute in attributes] == ["at most 20,000", "7"]


def test_a_mistyped_stored_exclusion_is_refused(build):
    with pytest.raises(KgrecError, match="Did you mean 'diesel'"):
        build(items=CARS, wishes="user_id,require\nu,fuel!=disel\n")
