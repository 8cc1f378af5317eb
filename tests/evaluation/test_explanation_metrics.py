"""Each metric of explanations, on a planted example with a known answer."""

import pytest

from kgrec.evaluation.explanations import causes
from kgrec.evaluation.explanations.checker.case import Case
from kgrec.evaluation.explanations.checker.tables import Event, Tables, Wish
from kgrec.evaluation.explanations.path_quality import PathJudge

PAST = list("abcdefghij")
TABLES = Tables(
    titles={item: item for item in (*PAST, "x")},
    values={
        "genre": {"a": ("jazz",), "b": ("jazz",), "x": ("jazz",), "c": ("folk",), "d": ("folk",)},
        "label": {"j": ("Verve",), "x": ("Verve",)},
    },
    log={"u": {item: Event(True, False, 10.0 * min(at, 2)) for at, item in enumerate(PAST)}},
)
LIKE_J = {"kind": "history", "evidence": [{"shared_with": "j"}]}
JAZZ = {"kind": "taste", "evidence": [{"attribute": "genre", "value": "jazz"}]}
CHEAP = {"kind": "wish", "evidence": [{"attribute": "price"}]}
POPULAR = {"kind": "popularity", "evidence": [{"users": 9}]}


def case(*reasons, wishes=()):
    return Case(TABLES, "u", wishes, "x", {"reasons": reasons})


def needs_j(items, wishes):
    return "j" not in items


def test_the_causes_are_the_items_named_or_counted_and_the_soft_wishes():
    named = causes.named_causes(case(JAZZ, LIKE_J, CHEAP, wishes=[Wish("price"), Wish("year")]))
    assert named == causes.Causes(("j", "a", "b"), frozenset({"price"}))
    assert not causes.named_causes(case(CHEAP, wishes=[Wish("price", required=True)])).wishes


@pytest.mark.parametrize(
    ("reason", "stays", "necessity", "sufficiency"),
    [
        (LIKE_J, needs_j, 1, 1),
        (JAZZ, needs_j, 0, 0),
        (LIKE_J, lambda items, _: not {"j", "a"} & set(items), 1, 0),
        (LIKE_J, lambda items, _: not {"j", "a"} <= set(items), 0, 1),
        (CHEAP, lambda _, wishes: "price" not in wishes, 1, 1),
        (CHEAP, lambda _, wishes: "year" not in wishes, 0, 0),
    ],
)
def test_necessity_and_sufficiency(reason, stays, necessity, sufficiency):
    found = causes.necessity_and_sufficiency(
        case(reason, wishes=[Wish("price"), Wish("year")]), stays
    )
    assert (found["necessity"], found["sufficiency"]) == (necessity, sufficiency)


def test_popularity_is_a_reason_but_neither_personal_nor_a_cause():
    assert case(POPULAR).is_covered and not case(POPULAR).is_personal
    assert causes.necessity_and_sufficiency(case(POPULAR), needs_j) == {}
    assert not case({"kind": "no-reason"}, {"kind": "trade-off"}).is_covered


def test_the_curve_falls_when_the_cause_goes():
    assert causes.deletion_curve(PAST, needs_j) == [1] * 9 + [0]
    assert causes.deletion_curve(causes.named_first(case(LIKE_J), PAST), needs_j) == [0] * 10
    assert causes.deletion_curve(["a", "j"], needs_j) == [1] * 5 + [0] * 5


def test_path_quality_and_diversity():
    links = [("a", "genre", "jazz"), ("b", "genre", "jazz"), ("c", "genre", "folk")]
    links += links[-1:]
    paths = (dict(zip(("history_item", "attribute", "value"), e, strict=True)) for e in links)
    items = [{"explanation": {"paths": [path]}} for path in paths] + [{"explanation": {}}]
    # The times 0, 10 and 20 smooth to 0, 3 and 8.1. Jazz is the commoner of two genres.
    assert PathJudge(TABLES).measure({"user_id": "u", "items": items}) == pytest.approx(
        {"LIR": (0 + 3 / 8.1 + 1 + 1) / 4, "SEP": 0.5, "LID": 0.75, "SED": 0.5, "PTD": 0.5}
    )
