import numpy as np

from kgrec.explain import nearest
from kgrec.match.matcher import Matcher
from tests.support import snapshot_of


def test_dropping_options_early_gives_what_comparing_them_all_does(market, monkeypatch):
    catalogue = snapshot_of(market).catalogue
    matcher, everything = Matcher(catalogue, "ontology", None), np.arange(len(catalogue))
    prices = catalogue.attributes["price"].values
    questions = [
        (item, options[options != item])
        for item in range(0, len(catalogue), 17)
        for options in (everything, everything[prices < np.nanmedian(prices)])
    ]
    compared = [nearest.nearest_item(matcher, *question) for question in questions]
    monkeypatch.setattr(nearest, "_FEW", 5)
    assert [nearest.nearest_item(matcher, *question) for question in questions] == compared
