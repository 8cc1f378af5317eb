"""The index gives what matching every item gives."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgrec.match import value_index
from kgrec.match.expressions import WishParser
from kgrec.match.matcher import Matcher, overall_match
from kgrec.match.value_index import ValueIndex

WISHES = [
    "price<=9000", "price<=1", "price>20000", "mileage<=30000", "mileage=40000..60000", "seats>=7",
    "year=2020", "fuel=electric", "fuel!=diesel", "body=SUV,coupe", "make=Tesla", "colour=green",
    "eco-friendly", "low mileage", "title=Golf",
]  # fmt: skip


@pytest.fixture(scope="module", params=["ontology", "triple"])
def indexed(request, market):
    artefacts = market._open()[0]
    matcher = Matcher(artefacts.snapshot.catalogue, request.param, artefacts.word_vectors)
    return matcher, ValueIndex(matcher), WishParser(matcher.catalogue)


@settings(max_examples=60)
@given(
    expressions=st.lists(st.sampled_from(WISHES), min_size=1, max_size=5, unique=True),
    share=st.sampled_from([0.01, 0.3, 1.0]),
    count=st.sampled_from([1, 10, 100]),
    widens_in_steps=st.booleans(),
)
def test_it_agrees_with_a_scan(indexed, expressions, share, count, widens_in_steps):
    matcher, index, parser = indexed
    wishes, everything = [*map(parser.parse, expressions)], np.arange(len(matcher.catalogue))
    allowed = np.random.default_rng(count).random(len(everything)) < share
    fits = [matcher.fit(wish, everything) for wish in wishes]
    assert (index.meeting(wishes) == np.logical_and.reduce([fit.met for fit in fits])).all()
    assert (index.match(wishes, everything) == overall_match(fits)).all()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(value_index, "_FEW_ITEMS", 0 if widens_in_steps else 10**9)
        best, tied = index.best_fitting(wishes, allowed, count)
    match = np.where(allowed, overall_match(fits), -1)
    least = np.sort(match)[-count]
    assert best.tolist() == np.flatnonzero(match > least).tolist()
    assert (tied == (allowed & (match == least))).all()
