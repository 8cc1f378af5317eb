import polars as pl
import pytest

from kgrec import KgrecError, Project
from tests.support import snapshot_of

RAW = "user_id,item_id,rating,title,text\n" + "".join(
    f'u{user},{item},5,{title},"It came on Monday. The {feature} is really good.I was so happy!"\n'
    for user in range(30)
    for item, title, feature in (("a", "Red Guitar", "neck"), ("b", "Blue Amp", "sound"))
)
PREPARED = """\
user_id,item_id,rating,feature,sentence,split
u1,a,5,Pop Filter,"Great pop filter, really.",train
u2,a,2,sound,the sound is thin,dev
u1,b,1,secret,a secret flaw,test
u3,a,1,secret,another secret,test
"""
MENTIONS = """SELECT ?id ?word
{ ?item kgrec:id ?id ; kgrec:reviewsMention [ a kgrec:ReviewFeature ; rdfs:label ?word ] }"""


def mentions(project):
    return sorted(map(tuple, project.query(MENTIONS).rows))


def test_raw_reviews_give_features_sentences_and_titles(build):
    project = build(reviews=RAW)
    snapshot = snapshot_of(project)
    assert set(snapshot.reviews.sentences.select("item", "feature", "sentence").rows()) == {
        ("a", "neck", "the neck is really good"),
        ("b", "sound", "the sound is really good"),
    }
    assert mentions(project) == [("a", "neck"), ("b", "sound")]
    assert list(snapshot.catalogue.titles) == ["Red Guitar", "Blue Amp"]


def test_a_drawn_split_keeps_everyone_in_training_and_ignores_the_order_of_rows(build):
    header, *rows = RAW.splitlines(keepends=True)
    first, second = (
        snapshot_of(build(name, reviews=header + "".join(order))).reviews.sentences.sort(pl.all())
        for name, order in (("first", rows), ("second", rows[::-1]))
    )
    assert first.equals(second)
    assert set(first["split"]) == {"train", "valid", "test"}
    assert first.filter(split="train")["user"].n_unique() == 30


def test_a_review_copied_onto_several_listings_is_held_out_whole(build):
    reviews = "user_id,item_id,feature,sentence\n" + "".join(
        f"u{user},{car}{listing},ride,the ride of {car} is good\n"
        for user in range(20)
        for car in "abc"
        for listing in (1, 2, user // 18 * user + 3)
    )
    sentences = snapshot_of(build(reviews=reviews)).reviews.sentences
    assert sentences.n_unique(["user", "sentence", "split"]) == 60
    assert set(sentences["split"]) == {"train", "valid", "test"}


def test_headlines_are_not_taken_for_titles(build):
    reviews = "user_id,item_id,title,text\nu1,a,Love it,Fine\nu2,a,Junk,Bad\nu3,b,Meh,So so\n"
    assert list(snapshot_of(build(reviews=reviews)).catalogue.titles) == ["a", "b"]


def test_test_rows_stay_out_of_the_log_and_the_graph_even_after_an_update(build):
    project = build(items="id,name\na,Mic\nb,Amp\n", reviews=PREPARED)
    project.update(items=pl.DataFrame({"id": ["a", "b", "c"], "name": ["Mic", "Amp", "Cable"]}))
    snapshot = snapshot_of(project)
    assert snapshot.reviews.sentences.select("feature", "sentence", "split").rows() == [
        ("pop filter", "great pop filter really", "train"),
        ("sound", "the sound is thin", "valid"),
        ("secret", "a secret flaw", "test"),
        ("secret", "another secret", "test"),
    ]
    assert (project.users, len(snapshot.interactions)) == (["u1", "u2"], 2)
    assert mentions(project) == [("a", "pop filter"), ("a", "sound")]
    assert [len(snapshot.reviews_of(item)) for item in (0, 1)] == [2, 0]


def test_a_word_that_only_test_rows_judge_is_no_feature(build):
    reviews = "user_id,item_id,split,text\n" + "".join(
        f"u{n},a,train,The neck is good and I own a case\nu{n},b,test,The case is good\n"
        for n in range(5)
    )
    assert mentions(build(reviews=reviews)) == [("a", "neck")]


@pytest.mark.parametrize(
    ("reviews", "message"),
    [
        ("user_id,item_id,rating\nu1,a,5\n", "has no text column"),
        ("user_id,item_id,text,split\nu1,a,Fine,train\nu2,a,Fine,tset\n", "line 3.*'tset'"),
        ("user_id,item_id,text,split\nu1,a,Fine,test\n", "Every row"),
    ],
)
def test_mistakes_are_named(build, reviews, message):
    with pytest.raises(KgrecError, match=message):
        build(reviews=reviews)


def test_film_critics_are_read_as_they_come(outside_data, tmp_path):
    project = Project(tmp_path / "films", progress=False)
    report = project.build_kg(reviews=outside_data("reviews/film-critics/reviews.csv.gz"))
    snapshot = snapshot_of(project)
    assert (report.items, report.users, report.interactions) == (1893, 619, 14_766)
    assert snapshot.interactions.positive.sum() == 8984
    assert "Toy Story" in snapshot.catalogue.titles
    assert {"plot", "script", "cast", "dialogue"} <= set(snapshot.reviews.mentions["feature"])
