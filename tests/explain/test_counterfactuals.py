from dataclasses import replace

import numpy as np

from kgrec.workflows.people import Request
from tests.support import ids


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
