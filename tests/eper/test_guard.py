import polars as pl
import pytest

from kgrec.explain.eper.guard import Guard
from kgrec.explain.eper.privacy import Privacy
from tests.support import snapshot_of


@pytest.fixture(scope="module")
def objection(cars):
    catalogue = snapshot_of(cars).catalogue
    guard = Guard(catalogue)

    def to(car, sentence, likes=None, downsides=()):
        attributes = [catalogue.attributes[name] for name in downsides]
        item = catalogue.items.position(car)
        return guard.objection(sentence, sentence.split()[1], item, likes, attributes)

    return to


@pytest.mark.parametrize(
    ("sentence", "true_of", "false_of"),
    [
        ("the diesel engine pulls well", "galaxy", "golf"),
        ("the diesel engine pulls well", "galaxy", "mystery"),
        ("the saloon looks sharp", "tesla", "golf"),
        ("a hybrid to drive daily", "kuga", "juke"),
        ("it isn't a diesel at all", "golf", "galaxy"),
        ("the ride with seven seats", "prius", "golf"),
        ("the ride with 7 seats", "prius", "mystery"),
        ("an eco friendly choice", "tesla", "galaxy"),
        ("the mileage is low", "mirai", "galaxy"),
        ("the mileage is not low", "galaxy", "mirai"),
        ("the price is great", "juke", "mirai"),
        ("the price is great", "juke", "mystery"),
        ("the price is poor", "mirai", "juke"),
        ("so cheap to buy", "juke", "tesla"),
        ("the ride of a model 3", "tesla", "mirai"),
        ("the ride of a barn find", "mystery", "golf"),
    ],
)
def test_a_claim_passes_only_for_a_car_that_bears_it_out(objection, sentence, true_of, false_of):
    assert objection(true_of, sentence) is None
    assert objection(false_of, sentence) == "graph"


@pytest.mark.parametrize(
    "sentence",
    [
        "the ride after 20 trips",
        "the ride after 20k",
        "the warranty lasts seven winters",
        "the ride is the best",
    ],
)
def test_a_figure_or_a_ranking_that_cant_be_checked_is_refused(objection, sentence):
    assert objection("golf", sentence) == "graph"


def test_a_trade_off_is_never_praised(objection):
    assert objection("juke", "the price is great", downsides=["price"]) == "graph"
    assert objection("juke", "the ride is great", downsides=["price"]) is None


@pytest.mark.parametrize(
    ("sentence", "praises"),
    [
        ("the ride is great", True),
        ("the ride is not bad", True),
        ("the ride is poor", False),
        ("the ride isn't very good", False),
        ("the ride is not firm but it is good", True),
    ],
)
def test_the_verdict_must_agree_with_the_predicted_rating(objection, sentence, praises):
    assert objection("golf", sentence, likes=praises) is None
    assert objection("golf", sentence, likes=not praises) == "rating"


def test_a_claim_far_after_a_negation_is_trusted_neither_way(objection):
    for likes in (True, False):
        assert objection("golf", "the ride is not really very good", likes) == "rating"
    for car in ("galaxy", "golf"):
        assert objection(car, "i don't think it is a diesel") == "graph"


@pytest.mark.parametrize(
    ("sentence", "is_breach"),
    [
        ("the sound is great", False),
        ("the neck is great for my church", False),
        ("the sound is great for my church", True),
        ("great for my church", True),
        ("the sound is great in tulsa", True),
        ("the neck is great says jane doe", True),
        ("the boot is poor", False),
    ],
)
def test_one_reviewers_sentence_word_or_id_is_a_breach(sentence, is_breach):
    rows = [
        ("Jane Doe", "the sound is great for my church", False),
        ("great", "the sound is great says jane doe", False),
        ("u3", "my church neck is in tulsa for jane doe", False),
        ("u4", "says the neck is in", False),
        ("u5", "the boot is poor", True),
    ]
    training = pl.DataFrame(rows, ["user", "sentence", "simulated"], orient="row")
    assert Privacy(training).is_breached_by(sentence) == is_breach


@pytest.mark.parametrize(
    "sentence",
    [
        "great ride",
        "the ride is great for the",
        "the ride is is great",
        "the ride and the ride too",
        "this ride is a great ride",
        "the ride is a lot",
        "the ride is a good actors",
    ],
)
def test_degenerate_sentences(objection, sentence):
    assert objection("golf", sentence) == "degenerate"
