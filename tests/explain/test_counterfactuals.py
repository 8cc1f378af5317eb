from dataclasses import replace

import numpy as np

from kgrec.workflows.answering.people import Request
from tests.support import CARS, ids

LOG = "user_id,item_id\nme,golf\nme,juke\nme,kuga\na,prius\nb,prius\n"


def test_every_counterfactual_holds(market):
    engine, kinds = market._question({})[0], set()
    items = engine.snapshot.catalogue.items
    for user in ("u1", "u2", "u3", "u4"):
        person = engine.person(user, Request())
        unseen = ~np.isin(np.arange(len(items)), person.history.items)
        for item in market.recommend(user, n=5, counterfactuals=True):
            found = item.explanation.reasons[-1]
            removed = [items.position(past.item_id) for past in found.past]
            changed = replace(
                person,
                history=person.history.select(~np.isin(person.history.items, removed)),
                stated=tuple(p for p in person.stated if p != found.preference),
            )
            is_listed = (
                items.position(item.item_id) in engine.ranker.rank([changed], 5, unseen)[0].items
            )
            assert is_listed == (not removed and not found.preference)
            assert is_listed == ("No small change was found" in item.explanation.text)
            kinds.add("history" if removed else "wish" if found.preference else "none")
    assert {"history", "wish"} <= kinds


def test_the_wish_that_an_item_depends_on(cars):
    wishes = ["seats>=7", "diesel"]
    (first,) = cars.recommend(wish=wishes, n=1, counterfactuals=True)
    assert (
        first.explanation.sentences[-1]
        == "Without your wish “fuel diesel”, it would not be in your top 1."
    )
    assert ids(cars.recommend(wish=wishes[0], n=1)) != [first.item_id]


def kinds_of(item):
    return [reason.kind for reason in item.explanation.reasons]


def test_no_past_item_is_credited_by_a_model_that_ignores_the_history(build):
    project = build(items=CARS, interactions=LOG)
    (first,) = project.recommend("me", n=1, model="most-popular", counterfactuals=True)
    assert "influence" not in kinds_of(first)
    assert first.explanation.sentences[-1].endswith("trying up to 3 items of your history.")


def test_only_the_past_items_that_help_are_credited(build):
    def score(history, items):
        return [float(item == "tesla" and "juke" in history) for item in items]

    project = build(items=CARS, interactions=LOG)
    (item,) = project.explain("tesla", "me", n=1, scorer=score, counterfactuals=True)
    influence, counterfactual = item.explanation.reasons[-2:]
    assert [past.item_id for past in influence.past] == ["juke"]
    assert counterfactual.past == influence.past


def test_what_could_not_be_tried_is_not_claimed(build):
    def score(history, items):
        return [float(item == "tesla") for item in items]

    project = build(items=CARS, interactions=LOG)
    assert "counterfactual" not in kinds_of(project.recommend(counterfactuals=True)[0])
    result = project.explain("tesla", liked="golf", n=1, scorer=score, counterfactuals=True)
    assert "counterfactual" not in kinds_of(result[0])
    assert "A counterfactual needs" in result.notes[-1]
