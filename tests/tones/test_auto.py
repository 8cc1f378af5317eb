import json

import pytest

from kgrec import KgrecError
from kgrec.templates.auto_tone import AutoTone
from tests.support import CARS


@pytest.mark.parametrize(
    ("domain", "traits", "tone"),
    [
        (None, {"age": "22"}, "neutral"),
        ("movies", {}, "attractive"),
        ("movies", {"extraversion": "0.2"}, "neutral"),
        ("movies", {"extraversion": "0.4", "conscientiousness": "0.9"}, "attractive"),
        ("movies", {"extraversion": "Low", "conscientiousness": "0,9"}, "romantic"),
        ("hotels", {}, "formal"),
        ("hotels", {"extroversion": "0.7"}, "formal"),
        ("hotels", {"extroversion": "0.72"}, "attractive"),
        ("hotels", {"extroversion": "high", "age": "60"}, "formal"),
        ("products", {"extroversion": "0.1"}, "attractive"),
        ("products", {"age": "23"}, "romantic"),
        ("products", {"age_group": "25-34"}, "attractive"),
        ("products", {"age": "56+"}, "formal"),
        ("products", {"age": "15"}, "attractive"),
        ("products", {"age": "999"}, "attractive"),
        ("products", {"age": "private"}, "attractive"),
    ],
)
def test_the_papers_results_decide(domain, traits, tone):
    assert AutoTone(domain, {"u": traits}).for_user("u") == tone


def test_a_trait_on_another_scale_is_compared_among_the_users():
    scores = {"a": "1", "b": "4", "c": "4", "d": "4", "e": "7"}
    auto = AutoTone("hotels", {user: {"extroversion": score} for user, score in scores.items()})
    assert [user for user in scores if auto.for_user(user) == "attractive"] == ["e"]


def tone_of(result):
    return result.to_dict()["items"][0]["explanation"]["tone"]


def test_each_user_gets_their_own_tone_and_no_trait_is_shown(build):
    project = build(items=CARS, users="user_id,Age,Extraversion\nann,23,0.4321\nbob,67,0.8765\n")
    results = list(project.recommend_all(wish="seats>=7", tone="auto"))
    assert [*map(tone_of, results)] == ["romantic", "formal"]
    assert tone_of(project.recommend(tone="auto")) == "attractive"
    assert (
        results[1].to_dict() == project.recommend("bob", wish="seats>=7", tone="formal").to_dict()
    )
    assert "0.8765" not in json.dumps(results[1].to_dict())


@pytest.mark.parametrize(
    ("column", "tone"), [("director", "attractive"), ("room_type", "formal"), ("topic", "neutral")]
)
def test_the_domain_is_guessed_from_the_attributes(build, column, tone):
    project = build(items=f"id,{column}\na,x\nb,y\nc,x\n")
    assert tone_of(project.recommend(tone="auto")) == tone


def test_the_domain_can_be_set(build):
    project = build(items=CARS)
    settings = project.path / "kgrec.toml"
    text = settings.read_text("utf-8")
    settings.write_text(text + '\n[tones]\ndomain = "hotels"\n', "utf-8")
    assert tone_of(project.recommend(tone="auto")) == "formal"
    settings.write_text(text + '\n[tones]\ndomain = "boats"\n', "utf-8")
    with pytest.raises(KgrecError, match=r"tones\.domain can't be 'boats'"):
        project.recommend(tone="auto")
