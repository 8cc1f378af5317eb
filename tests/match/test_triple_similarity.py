import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgrec.match.triple_similarity import phrase_similarity
from tests.support import ids

VECTORS = {
    "red": np.array([1.0, 0.0]),
    "crimson": np.array([4.0, 3.0]),
    "car": np.array([0.0, 2.0]),
    "sports": np.array([3.0, 4.0]),
}
PHRASES = st.lists(st.sampled_from([*VECTORS, "unseen"]), min_size=1, max_size=5)


def test_equation_2_on_a_worked_example():
    # red's best match is crimson (4/5) and car's is car (1). The other way, crimson's is red
    # (4/5), sports' is car (4/5), and car's is car (1). So (1.8 + 2.6) / (2 + 3).
    similarity = phrase_similarity(["red", "car"], ["crimson", "sports", "car"], VECTORS)
    assert similarity == pytest.approx(0.88)


@given(PHRASES, PHRASES)
def test_equation_2_is_symmetric_and_bounded(first, second):
    similarity = phrase_similarity(first, second, VECTORS)
    assert similarity == pytest.approx(phrase_similarity(second, first, VECTORS))
    assert 0 <= similarity <= phrase_similarity(first, first, VECTORS) == 1


def test_figure_4_of_the_paper(cars):
    wishes = [
        "price<=5000",
        "transmission=manual",
        "body=MPV",
        "fuel=diesel",
        "mileage<=20000",
        "seats=6",
    ]
    explanation = cars.explain("galaxy", wish=wishes, match="triple")[0].explanation
    table = [attribute.match for attribute in explanation.attributes]
    assert table == pytest.approx([0.66, 1, 1, 1, 0.66, 0.83], abs=0.01)
    assert explanation.match == pytest.approx(0.86, abs=0.01)
    assert [a.status for a in explanation.attributes].count("met") == 3


def test_free_text_is_matched_with_vectors_from_a_file(build):
    project = build(items="id,description\na,crimson sports car\nb,car\nc,red car\nd,unseen\n")
    lines = [f"{word} {x} {y}" for word, (x, y) in VECTORS.items()]
    (project.path / "words.txt").write_text("\n".join(["4 2", *lines]))
    with (project.path / "kgrec.toml").open("a") as settings:
        settings.write('\n[match]\nvectors = "words.txt"\n')
    result = project.recommend(wish="description=red car")
    assert ids(result) == ["c", "a", "b", "d"]
    assert [item.explanation.attributes[0].status for item in result] == [
        "met",
        "near",
        "near",
        "missed",
    ]


def test_learnt_vectors_are_the_same_each_time(build):
    items = "id,description\na,crimson sports car\nb,small red van\nc,red car\n"
    first, second = (
        build(name, items=items).recommend(wish="description=red van") for name in "ab"
    )
    assert first.to_dict() == second.to_dict()
    assert ids(first)[0] == "b"
