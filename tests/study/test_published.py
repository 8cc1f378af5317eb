"""Published figures, recomputed from the public answers behind them."""

import polars as pl
import pytest

from kgrec import analyse_study
from kgrec.evaluation.study.ordinal import fit_ordinal

PERCEPTIONS = ("transparency", "persuasiveness", "novelty", "accuracy", "satisfaction")
TABLE_3 = {
    "pop": (3.2265, 3.2194, 0.9097, 3.3226, 3.2419),
    "user": (3.6022, 3.6523, 0.9462, 3.7097, 3.5771),
    "item": (3.2355, 3.3409, 0.9484, 3.5290, 3.1774),
    "item_peer": (3.6018, 3.6549, 0.8761, 3.7522, 3.4956),
    "attr_random": (2.7980, 2.8091, 0.8258, 3.0548, 2.9484),
    "attr_nonpersonal": (2.6990, 2.6839, 0.8645, 2.9645, 2.8710),
    "attr_personal": (3.1650, 3.1683, 0.6181, 3.5437, 3.3107),
    "attr_peer": (3.2887, 3.3018, 0.6596, 3.5579, 3.3439),
    "peer": (3.5903, 3.7000, 0.7935, 3.7516, 3.7871),
}
OUTCOMES = (
    "change_click_intent", "change_watch_intent", "change_expected_preference", "satisfaction",
)  # fmt: skip
TABLE_4 = {
    "transparency": (0.3763, 0.3884, 0.4005, 0.6127),
    "persuasiveness": (0.5390, 0.5221, 0.4864, 0.7086),
    "novelty": (0.0242, 0.0186, -0.0071, -0.1463),
    "accuracy": (0.4346, 0.4326, 0.4412, 0.7796),
}
FAMILIES = ("attr", "pop", "item")
TABLE_5_POSITIVE = {
    "dissatisfied": (0.1365, 0.2222, 0.5914),
    "neutral": (0.2065, 0.3504, 0.4959),
    "satisfied": (0.8951, 0.9385, 0.8357),
}
# The paper prints the middle two rows without their minus signs.
TABLE_6 = {
    "match_self_pos": (0.5746, 0.5929, 0.2616),
    "match_self_neutral": (-0.4851, -0.3514, -0.2360),
    "match_self_neg": (-0.1817, -0.4278, -0.1121),
    "match_self": (0.5576, 0.6293, 0.2700),
}


@pytest.fixture(scope="module")
def study(outside_data):
    return analyse_study(outside_data("studies/explanation-styles/ratings.csv"))


def assert_printed(frame, names, table, columns):
    found = {(row, column): round(value, 4) for row, column, value in frame.select(names).rows()}
    assert found == {
        (row, column): value
        for row, values in table.items()
        for column, value in zip(columns, values, strict=True)
    }


def test_table_3(study):
    assert (study.answers, study.participants) == (2536, 39)
    means = study.to_frame("means").filter(pl.col("question").is_in(PERCEPTIONS))
    assert_printed(means, ("style", "question", "mean"), TABLE_3, PERCEPTIONS)
    spreads = means.filter(style="peer", question="satisfaction")["sd"]
    assert spreads.item() == pytest.approx(0.989, abs=5e-4)


def test_table_4(study):
    found = study.to_frame("correlations").filter(pl.col("question") != "satisfaction")
    assert_printed(found, ("question", "outcome", "r"), TABLE_4, OUTCOMES)


def test_table_5(study):
    found = study.to_frame("accuracy").filter(measure="match_self_pos")
    assert_printed(found, ("satisfaction", "family", "mean"), TABLE_5_POSITIVE, FAMILIES)


def test_table_6(study):
    found = study.to_frame("accuracy_correlations")
    assert_printed(found, ("measure", "family", "r"), TABLE_6, FAMILIES)


def test_the_wine_fit(outside_data):
    wine = pl.read_csv(outside_data("studies/wine/wine.csv"))
    design = wine.select(pl.col("temp") == "warm", pl.col("contact") == "yes").cast(pl.Float64)
    fit = fit_ordinal(wine["rating"].to_numpy(), design.to_numpy())
    assert fit.coefficients == pytest.approx([2.5031, 1.5278], abs=5e-5)
    assert fit.errors == pytest.approx([0.5287, 0.4766], abs=5e-5)
    assert fit.thresholds == pytest.approx([-1.3444, 1.2508, 3.4669, 5.0064], abs=5e-5)
    assert fit.log_likelihood == pytest.approx(-86.49, abs=5e-3)
