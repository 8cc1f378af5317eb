"""Studies through the service, with simulated participants."""

import csv
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings, strategies
from playwright.sync_api import expect
from schemathesis import GenerationMode

from kgrec import KgrecError, analyse_study
from kgrec.explain.styles.styles import STYLE_NAMES
from kgrec.service.app import create_app
from kgrec.service.page import StudyPlan
from kgrec.service.page.study.sessions import Study
from tests.page.driving import overflows, search, tab_to
from tests.support import write

TONES = ("neutral", "formal", "humorous")
STYLES = ("default", "content", "content-nonpersonal", "content-random")
WISHES = {"wish": ["price<=20000", "seats>=5"]}


def client_of(project, kind, file, compared=()):
    project.prepare()
    app = create_app(project, StudyPlan(kind, file, compared))
    return TestClient(app, base_url="http://127.0.0.1")


def rows_of(file):
    with file.open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def key_of(person):
    return f"{person:032x}"


def first_options(screen):
    return {question["name"]: question["options"][0]["value"] for question in screen["questions"]}


def take_part(client, person, asking, answer=first_options):
    """Gives the screens that the person saw."""
    seen, key = [], key_of(person)
    progress = client.post("/study/participants", json={"key": key, **asking}).json()
    while screen := progress["screen"]:
        seen.append(screen)
        sent = {"key": key, "screen": progress["done"], "answers": answer(screen)}
        progress = client.post("/study/answers", json=sent).json()
    return seen


def at_random(screen, random):
    return {q["name"]: random.choice(q["options"])["value"] for q in screen["questions"]}


def test_a_planted_liking_for_one_tone_is_found(cars, tmp_path):
    file, random = tmp_path / "tones.csv", Random(0)
    client = client_of(cars, "tones", file, TONES)
    formal = {item.explanation.text for item in cars.recommend(tone="formal", **WISHES)}

    def answer(screen):
        if not screen["texts"]:
            return {"age": random.randint(20, 70)}
        first, second = (text in formal for text in screen["texts"])
        liking = round(1.5 * (first - second) + random.gauss(0, 1.2))
        return at_random(screen, random) | {"persuasiveness": max(-3, min(3, liking))}

    screens = [take_part(client, person, WISHES, answer) for person in range(18)]
    assert not any(tone in str(screens) for tone in TONES)
    assert len({screen["questions"][0]["name"] for seen in screens for screen in seen[1:]}) > 5
    shown = Counter((row["position"], row["tone_a"], row["tone_b"]) for row in rows_of(file))
    assert (len(shown), set(shown.values())) == (18, {3})

    study = analyse_study(file)
    assert (study.participants, study.answers) == (18, 54)
    found = study.to_frame("tones").filter(significant=True)
    assert found.select("question", "tone").rows() == [("persuasiveness", "formal")]
    assert found["effect"][0] > 0


def test_a_planted_liking_for_one_style_is_found(market, tmp_path):
    file, random = tmp_path / "styles.csv", Random(0)
    client = client_of(market, "styles", file, STYLES)

    def answer(screen):
        answers = at_random(screen, random)
        is_content = any("of the catalogue" in text for text in screen["texts"])
        planted = {"before_consume": 2, "after_consume": 2 + 2 * is_content}
        planted["satisfaction"] = 5 if is_content else 1
        marks = {name: 3 for name in answers if name.startswith("mark_")}
        return answers | {name: planted[name] for name in planted if name in answers} | marks

    for person in range(8):
        seen = take_part(client, person, {"liked": ["11", "12", "13"]}, answer)
        assert not any(f"'{style}'" in str(seen) for style in STYLES)
    rows = rows_of(file)
    shown = Counter((row["position"], row["style"]) for row in rows)
    assert (len(shown), set(shown.values())) == (16, {4})
    named = {(r["match_self_pos"], r["match_self_neg"]) for r in rows if r["style"] == "content"}
    assert named == {("yes", "no")}

    means = {
        (row["question"], row["style"]): row["mean"]
        for row in analyse_study(file).to_frame("means").to_dicts()
    }
    assert [means["satisfaction", style] for style in STYLES] == [1, 5, 1, 1]
    assert [means["change_consume", style] for style in STYLES] == [0, 2, 0, 0]


def test_repeats_restarts_and_wrong_answers_lose_and_double_nothing(cars, tmp_path):
    file, key = tmp_path / "tones.csv", key_of(1)
    client = client_of(cars, "tones", file)
    start = client.post("/study/participants", json={"key": key, **WISHES}).json()
    assert start["total"] == 1 + 15

    def send(screen, answers):
        return client.post(
            "/study/answers", json={"key": key, "screen": screen, "answers": answers}
        )

    about = {"gender": 1, "extroversion_0": 7, "extroversion_1": 4, "openness_0": 2}
    answers = first_options(send(0, about).json()["screen"])
    for screen, wrong in [
        (1, {}),
        (1, answers | {"appeal": 4}),
        (1, answers | {"x": 1}),
        (2, answers),
    ]:
        assert send(screen, wrong).status_code == 400
    assert rows_of(file) == []
    progress = send(1, answers).json()

    client = client_of(cars, "tones", file)
    assert send(1, dict.fromkeys(answers, 0)).json() == progress
    assert client.post("/study/participants", json={"key": key, **WISHES}).json() == progress
    assert client.post("/study/progress", json={"key": key}).json() == progress
    (row,) = rows_of(file)
    cells = [row[name] for name in ("appeal", "gender", "extroversion", "openness", "age")]
    assert cells == ["3", "female", "0.7500", "", ""]
    assert key not in file.read_text()


def test_workers_that_race_save_each_answer_once(cars, tmp_path):
    plan = StudyPlan("tones", tmp_path / "tones.csv", TONES)
    # They share nothing but the files, as processes don't. Each person is sent to two at once.
    workers = [Study(plan, cars) for _ in range(4)]
    materials, start = workers[0].materials(cars, WISHES), Barrier(len(workers))

    def answer_everything(study, people):
        start.wait()
        for key in map(key_of, people):
            progress = study.enrol(key, materials)
            while progress.screen:
                answers = first_options(progress.screen.model_dump())
                progress = study.answer(key, progress.done, answers)

    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(answer_everything, workers, [range(15), range(15, 30)] * 2))
    rows = rows_of(plan.answers)
    assert len(rows) == len({(row["user_id"], row["position"]) for row in rows}) == 30 * 3
    assert set(Counter((r["position"], r["tone_a"], r["tone_b"]) for r in rows).values()) == {5}


@pytest.mark.parametrize("content", ["user_id,style,trust\np1,content,4\n", b"\xff\xfe\x00\x01"])
def test_a_file_of_another_kind_is_left_alone(cars, tmp_path, content):
    file = write(tmp_path / "answers.csv", content)
    before = file.read_bytes()
    with pytest.raises(KgrecError, match="something other than this kind of study"):
        Study(StudyPlan("tones", file), cars)
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (before, [file])


def test_a_study_of_one_kind_refuses_the_others_file(cars, tmp_path):
    Study(StudyPlan("styles", tmp_path / "answers.csv"), cars)
    with pytest.raises(KgrecError, match="Name another file"):
        Study(StudyPlan("tones", tmp_path / "answers.csv"), cars)


def test_an_id_is_no_formula(build, tmp_path):
    project = build(items="id,title,price\n=1+1,Lamp,10\n@SUM(A1),Desk,20\n")
    client = client_of(project, "tones", tmp_path / "answers.csv", TONES)
    take_part(client, 0, {"wish": ["price<=15"]})
    assert {row["item_id"] for row in rows_of(tmp_path / "answers.csv")} == {"'=1+1", "'@SUM(A1)"}


def test_no_real_user_can_be_asked_about(market, tmp_path):
    client = client_of(market, "styles", tmp_path / "answers.csv")
    for path in ("/users", "/users/u7", "/user", "/recommend", "/explain", "/why-not", "/chart"):
        assert client.get(path, params={"user": "u7", "item": "11"}).status_code == 404
    assert client.post("/preferences", json={"user": "u7"}).status_code == 400
    enrolment = {"key": key_of(0), "user": "u7"}
    assert client.post("/study/participants", json=enrolment).status_code == 422


def answer_screen(page, option):
    """By keyboard: on each scale, choose the option with this number from 0."""
    for scale in page.get_by_role("group").all():
        tab_to(page, scale.get_by_role("radio").first)
        page.keyboard.press("Space")
        for _ in range(option):
            page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")


def test_a_participant_compares_tones_on_a_phone(visit, serve, cars, tmp_path):
    file = tmp_path / "answers.csv"
    page = visit(serve(cars, StudyPlan("tones", file, TONES[:2])), width=360, refusals=[400])
    page.get_by_label("agree to take part").check()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("There is nothing to go by yet.")).to_be_visible()
    page.get_by_label("Price: at most").fill("15000")
    page.get_by_role("button", name="Start").click()
    page.get_by_label("How old are you?").select_option("34")
    assert not overflows(page)
    page.get_by_role("button", name="Save and continue").click()
    expect(page.get_by_text("1 of 2 done")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Compare two explanations")).to_be_focused()
    texts = page.locator(".texts p").all_inner_texts()
    assert not overflows(page)
    answer_screen(page, 1)
    expect(page.get_by_text("All your answers are saved.")).to_be_visible()

    (row,) = rows_of(file)
    assert (row["appeal"], row["age"]) == ("2", "34")
    tones = row["tone_a"], row["tone_b"]
    assert texts == [cars.recommend(wish="price<=15000", tone=t)[0].explanation.text for t in tones]


def test_a_participant_rates_styles(visit, serve, market, tmp_path):
    file, compared = tmp_path / "answers.csv", ("item-based", "content")
    page = visit(serve(market, StudyPlan("styles", file, compared)))
    for count, item in enumerate(("111", "112", "113"), 1):
        search(page, "Something you like", item)
        expect(page.locator(".chip")).to_have_count(count)
    page.get_by_label("agree to take part").check()
    page.get_by_role("button", name="Start").click()
    for done in range(7):
        expect(page.get_by_text(f"{done} of 13 done")).to_be_visible()
        assert not any(f'"{style}"' in page.content() for style in STYLE_NAMES[1:])
        page.locator(".scale label:last-child input").evaluate_all(
            "(radios) => radios.forEach((radio) => radio.click())"
        )
        page.get_by_role("button", name="Save and continue").dblclick()
    expect(page.get_by_text("7 of 13 done")).to_be_visible()
    rows = rows_of(file)
    assert tuple(row["style"] for row in rows) == compared
    assert {(r["before_examine"], r["novelty"], r["satisfaction"]) for r in rows} == {
        ("5", "1", "5")
    }


@pytest.mark.parametrize("kind", ["styles", "tones"])
def test_no_generated_request_is_a_server_error(cars, tmp_path, kind):
    client = client_of(cars, kind, tmp_path / "answers.csv")
    client.post("/study/participants", json={"key": key_of(0), **WISHES})
    schema = schemathesis.openapi.from_dict(client.app.openapi()).include(path_regex="^/study")
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) == 4
    cases = [op.as_strategy(generation_mode=mode) for op in operations for mode in GenerationMode]

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(strategies.one_of(cases), strategies.booleans())
    def ask(case, is_enrolled):
        body = case.body if isinstance(case.body, dict | list | str | int) else None
        if is_enrolled and isinstance(body, dict):
            body = body | {"key": key_of(0)}
        sent = {"content": json.dumps(body), "headers": {"Content-Type": "application/json"}}
        assert client.request(case.method, case.path, **sent).status_code < 500

    ask()
