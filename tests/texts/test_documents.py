import polars as pl
import pytest

from kgrec import KgrecError, Project
from tests.support import files_under, ids, problems, write
from tests.texts.library import ITEMS, documents


def test_no_row_vanishes(build):
    project = build(
        items=ITEMS,
        documents="""\
        doi,journal,year,title,abstract
        1,astro,2020,Old comets,
        1,astro,2021,Comets,Their orbits
        2,,2020,Whales,
        3,nowhere,2020,Reefs,
        4,marine,2020,,
        5,marine,soon,,Tides and lagoons
        """,
    )
    assert project.built.documents == 2
    assert problems(project) == {
        ("doi", "the id comes again further down, and the last row counts"): 1,
        ("journal", "blank, so skipped"): 1,
        ("journal", "not an item of the catalogue, so skipped"): 1,
        (None, "no text, so skipped"): 1,
        ("year", "holds no year, so the year is unknown"): 1,
    }
    (item,) = project.recommend(text="a lagoon")
    assert item.explanation.documents[0].title == "Tides and lagoons"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("article_id,title\n1,Comets\n", "no item_id column"),
        ("venue,pages\nastro,4\n", "no title, abstract, keywords or text"),
        ("venue,title\nnowhere,Comets\n", "is an item's id"),
        ("venue,title\nastro,\n", "no row with both"),
        ("venue,title\nastro,of the\n", "only stop words"),
    ],
)
def test_unusable_documents_are_refused(build, table, message):
    with pytest.raises(KgrecError, match=message):
        build(items=ITEMS, documents=table)


@pytest.mark.parametrize(
    ("tables", "owner"),
    [
        ({"documents": "venue,expert,title\nACL,ann,Comets\n"}, "ann"),
        ({"documents": "expert,product_id,text\nann,p1,Comets\n"}, "p1"),
        (
            {
                "items": "venue_id,venue\n7,Astro\n",
                "documents": "venue,venue_id,title\nAstro,7,Comets\n",
            },
            "7",
        ),
    ],
)
def test_the_owner_is_found_among_several_likely_columns(build, tables, owner):
    assert ids(build(**tables).recommend(text="comet")) == [owner]


def test_forms_that_no_document_has_find_their_lemma(build):
    project = build(documents="item_id,text\na,One mouse\nb,Two engines\n")
    assert ids(project.recommend(text="Mice")) == ["a"]
    assert ids(project.recommend(text="engine")) == ["b"]


def test_documents_and_topics_are_in_the_graph(library):
    covered = library.query(
        "SELECT ?id (COUNT(?t) AS ?n) { ?i kgrec:id ?id ; kgrec:covers ?t } GROUP BY ?id"
    )
    assert dict(covered.rows) == {"astro": 1, "marine": 1, "farm": 1, "earth": 2, "science": 3}
    pattern = "SELECT ?d { ?d a kgrec:Document ; kgrec:documentOf <urn:kgrec:item:astro> }"
    assert len(library.query(pattern).rows) == 24
    assert len(library.to_rdflib().query(pattern, initNs={"kgrec": "urn:kgrec:core#"})) == 24


def test_an_update_keeps_the_index_and_drops_what_has_gone(build, tmp_path):
    project = build(items=ITEMS, documents=documents().write_csv())
    before, index = project.recommend(text="whale reef"), files_under(project.path / "texts")
    today = ITEMS.replace("marine,Marine Reports", "aqua,Aqua")
    project.update(items=write(tmp_path / "today.csv", today))
    after = project.recommend(text="whale reef")
    assert files_under(project.path / "texts") == index
    assert [(i.item_id, i.score) for i in after] == [(i.item_id, i.score) for i in before][1:]
    report = project.update(documents=pl.DataFrame({"venue": ["aqua"], "text": ["whale"]}))
    assert "1 document, in place of 120" in str(report)
    assert ids(project.recommend(text="whale reef")) == ["aqua"]


def test_two_builds_give_the_same_index(build):
    table = documents().write_csv()
    first, second = (build(name, documents=table).path / "texts" for name in "ab")
    assert sorted(files_under(first).values()) == sorted(files_under(second).values())


def test_real_abstracts_find_their_journals(outside_data, tmp_path):
    """Among the ten largest journals, where chance would put the right one first in a tenth."""
    rows = pl.read_csv(outside_data("venues/pubmed/train.csv.gz"), infer_schema=False)
    largest = rows["venue"].value_counts().sort("count", "venue").tail(10)["venue"]
    rows = rows.filter(pl.col("venue").is_in(largest.implode())).group_by("venue").head(60)
    held = rows.sort("article_id").gather_every(5)
    project = Project(tmp_path / "project", progress=False)
    project.build_kg(documents=rows.join(held, on="article_id", how="anti").sort("article_id"))
    firsts = [result[0].item_id for result in project.recommend_queries(held, explain=False)]
    assert (held["venue"] == pl.Series(firsts)).mean() > 0.6
