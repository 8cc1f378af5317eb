import json

import numpy as np
import polars as pl
import pytest

from kgrec import KgrecError, Project
from tests.support import ids, run_cli, write
from tests.texts.library import SUBJECTS, documents

MODELS = pytest.mark.parametrize("model", ["default", "subprofiles"])
SEA = "A study of the sea\nA sample. Whales feed on plankton near coral reefs. An effect."


@pytest.mark.parametrize(
    ("subject", "venue"), [("sky", "astro"), ("sea", "marine"), ("soil", "farm")]
)
def test_the_specialist_comes_first(library, subject, venue):
    assert ids(library.recommend(text=" ".join(SUBJECTS[subject])))[0] == venue


@MODELS
@pytest.mark.parametrize("wish", [(), "access=open"])
def test_drivers_add_up_to_the_score(library, model, wish):
    result = library.recommend(text=SEA, model=model, wish=wish)
    assert len(result) >= 3
    for item in result:
        why = item.explanation
        total = why.baseline + sum(driver.contribution for driver in why.drivers)
        assert total == pytest.approx(item.score, abs=1e-4)
        assert 0 < why.confidence <= result[0].explanation.confidence == 1


@MODELS
def test_highlights_point_at_the_words_that_decide(library, model):
    first = library.recommend(text=SEA, model=model)[0]
    why = first.explanation
    marked = {why.query[a:b] for term in why.highlights.terms for a, b in term.spans}
    assert marked
    assert marked <= {"Whales", "plankton", "coral", "reefs", "coral reefs"}
    assert why.query[slice(*why.highlights.sentence)] == "Whales feed on plankton near coral reefs."
    assert "A sample. **" in why.table()
    assert {term for term, _ in why.topics[0].terms[:3]} & set(SUBJECTS["sea"])


def test_removing_the_highlighted_terms_costs_the_item_its_lead(library):
    first, *_, last = library.recommend(text=SEA)
    rest = first.explanation.query
    for term in first.explanation.highlights.terms:
        for start, end in term.spans:
            rest = rest[:start] + " " * (end - start) + rest[end:]
    scores = {item.item_id: item.score for item in library.recommend(text=rest)}
    assert scores[first.item_id] - scores[last.item_id] < 0.7 * (first.score - last.score)


@MODELS
def test_requirements_wishes_and_candidates_apply(library, model):
    def listed(**asking):
        return library.recommend(text="whale reef tide", model=model, **asking)

    assert set(ids(listed())) == {"marine", "earth", "science"}
    assert set(ids(listed(require="fee<=1000"))) == {"marine", "science"}
    assert ids(listed(candidates=["earth", "farm", "silent"])) == ["earth"]
    wished = listed(wish="access=closed")
    assert ids(wished)[0] == "earth"
    assert [item.explanation.attributes[0].status for item in wished] == ["met", "missed", "missed"]
    nothing = listed(require=["fee>=5000"])
    assert not nothing.items
    assert "meet the requirements" in nothing.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "is empty"), (" \n", "is empty"), ("xyzzy of the 星", "No word"), ("?!", "No word")],
)
@MODELS
def test_a_text_with_nothing_to_go_by_gets_a_message_and_no_list(library, model, text, message):
    result = library.recommend(text=text, model=model)
    assert not result.items
    assert message in result.notes[0]


def test_a_whole_paper_works_and_a_book_is_refused(library):
    paper = " ".join(documents(400, seed=1).filter(subject="sky")["abstract"])
    result = library.recommend(text=paper)
    assert len(paper) > 40_000
    assert ids(result)[0] == "astro"
    assert len(str(result)) < 10_000
    with pytest.raises(KgrecError, match="the limit is 2,000,000"):
        library.recommend(text="comet " * 400_000)


@pytest.mark.parametrize(
    "asking",
    [{"liked": "astro"}, {"style": "content"}, {"tone": "formal"}, {"paths": True}, {"user": "u"}],
)
def test_options_for_users_are_refused(library, asking):
    with pytest.raises(KgrecError, match=f"--{next(iter(asking))}"):
        library.recommend(text="comet", **asking)


def test_a_question_without_a_text_is_told_that_the_documents_go_unused(library):
    assert "count only for a text" in library.recommend().notes[-1]


def test_a_project_without_documents_says_so(cars):
    with pytest.raises(KgrecError, match="--documents"):
        cars.recommend(text="a roomy estate")


@MODELS
def test_a_batch_gives_what_single_questions_give(library, model):
    queries = pl.DataFrame(
        {"id": ["007", "7", "x"], "title": ["Comet", None, "Seed"], "text": ["Tide", None, "Whale"]}
    )
    first, blank, last = library.recommend_queries(queries, model=model)
    assert (first.user_id, blank.user_id, blank.items) == ("007", "7", ())
    for result, text in ((first, "Comet\nTide"), (last, "Seed\nWhale")):
        alone = library.recommend(text=text, model=model)
        assert result.to_dict() | {"user_id": None} == alone.to_dict()
    with pytest.raises(KgrecError, match="line 2: id is blank or comes twice"):
        library.recommend_queries(queries.with_columns(id=pl.lit("same")))


def test_recent_documents_count_for_more_in_the_prior(tmp_path):
    rows = documents(120).filter(venue="astro")
    years = np.repeat([2015, 2016, 2017, 2018, 2019, 2020], [40, 40, 10, 10, 10, 10])
    rows = rows.with_columns(year=years, venue=pl.Series(np.where(years < 2017, "old", "new")))
    project = Project(tmp_path / "project", progress=False)
    project.build_kg(documents=rows)
    result = project.recommend(text="comet orbit planet")
    priors = {
        item.item_id: driver.contribution
        for item in result
        for driver in item.explanation.drivers
        if driver.name == "its number of recent documents"
    }
    new, old = 10 * (1 + 0.7 + 0.7**2 + 0.7**3), 40 * (0.7**4 + 0.7**5)
    half_gap = 0.3 * np.log((1 + new) / (1 + old)) / 2
    assert priors == pytest.approx({"new": half_gap, "old": -half_gap})


def test_a_venue_that_meets_every_other_year_is_marked_down_after_a_meeting(tmp_path):
    rows = documents(80).filter(venue="astro")
    years = np.repeat([2017, 2018, 2019, 2020], 20)
    rows = rows.with_columns(year=years, venue=pl.Series(np.where(years % 2, "odd", "even")))
    project = Project(tmp_path / "project", progress=False)
    project.build_kg(documents=rows)
    due, resting = project.recommend(text="comet orbit planet")
    why = resting.explanation
    assert (due.item_id, resting.item_id) == ("odd", "even")
    assert "every other year" in why.text
    assert "every other year" not in due.explanation.text
    assert why.baseline + sum(d.contribution for d in why.drivers) == pytest.approx(
        resting.score, abs=1e-4
    )


@MODELS
def test_advice_to_drop_a_requirement_counts_only_items_that_the_text_reaches(library, model):
    def advice(**asking):
        return library.recommend(text="whale reef", model=model, **asking).notes[1:]

    assert (
        "3 items could be listed. For the nearest, its fee is 1,500"
        in advice(require="fee>=5000")[0]
    )
    assert "its fee is 300" in advice(require="fee<=100")[0]
    assert not advice(require="fee>=5000", candidates=["farm"])


def test_no_term_decides_for_the_only_item(build):
    project = build(
        documents="item_id,text\na,Comet orbit of the sun\na,A comet has a tail of ice\n"
    )
    (item,) = project.recommend(text="comet orbit tail of ice")
    assert not item.explanation.highlights.terms
    assert not any(driver.contribution for driver in item.explanation.drivers)


@pytest.mark.parametrize("count", [3, 6, 7, 10, 11])
def test_size_is_no_reason_where_all_items_have_one_document(build, count):
    rows = "".join(f"{n},comet{' orbit' * n} word{n}\n" for n in range(count))
    result = build(documents=f"item_id,text\n{rows}").recommend(text="comet", n=count)
    assert "number of documents" not in str(result)


def test_a_shared_document_has_one_rank_for_all_its_items(build):
    rows = "".join(f"e{n},Comet orbit\n" for n in range(60))
    project = build(documents=f"expert,title\n{rows}top,Comet\n")
    result = project.recommend(text="comet", n=61)
    ranks = {item.item_id: [each.rank for each in item.explanation.documents] for item in result}
    assert ranks == {"top": [1]} | {f"e{n}": [2] for n in range(60)}


def test_users_text_stays_text(build):
    project = build(
        documents='item_id,title,text\n../<i>,<script>\x1b[2J comet $x^$,Orbit\nb,Tide,"Reef"\n'
    )
    result = project.recommend(text="<b onclick=x>comet</b> \x1b[31m orbit")
    page = result._repr_html_()
    assert "<mark>" in page
    assert not any(tag in page for tag in ("<script>", "<i>", "<b onclick"))
    assert "\x1b" not in str(result) + page


def test_the_command_line_gives_all_five_elements_and_clouds(library, tmp_path):
    write(tmp_path / "queries.csv", "id,venue,abstract\nq1,astro,Whales and coral reefs\n")
    options = "--queries", "queries.csv", "-n", 1, "--format", "json", "--charts", "charts"
    run = run_cli("recommend", "--project", library.path, *options, cwd=tmp_path)
    record = json.loads(run.stdout)
    why = record["items"][0]["explanation"]
    assert (record["user_id"], why["confidence"]) == ("q1", 1)
    assert why["similar_documents"][0]["light"] == "green"
    assert why["highlights"]["sentence"]["text"] == record["query"] == "Whales and coral reefs"
    assert why["topics"][0]["topic"] == record["topics"][0]["topic"]
    charts = sorted((tmp_path / "charts").iterdir())
    assert [chart.name for chart in charts] == ["q1-01-marine.png", "q1-topics.png"]
    assert all(chart.read_bytes().startswith(b"\x89PNG") for chart in charts)


def test_a_sign_that_folds_to_several_characters_is_no_term(build):
    project = build(documents="venue,text\nA,Gait … and balance\nB,Tides … and waves\n")
    assert not project.recommend(text="…")
