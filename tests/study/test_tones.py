import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import false_discovery_control
from statsmodels.miscmodels.ordinal_model import OrderedModel

from kgrec import KgrecError, analyse_study
from kgrec.evaluation.study.estimates import clustered_errors
from kgrec.evaluation.study.ordinal import fit_ordinal
from tests.study.simulation import simulate_tones

PLANTED = {
    ("attractive", None): 0.6,
    ("simple", None): -0.5,
    ("humorous", "extroversion"): 0.5,
    ("romantic", "age"): -0.5,
    ("formal", "gender: female vs male"): 1.0,
}
SMALL = simulate_tones(PLANTED, people=24)
PLAIN = SMALL.drop("age", "extroversion", "gender")


def test_planted_effects_and_no_others_are_found():
    found = analyse_study(simulate_tones(PLANTED)).to_frame()
    assert len(found) == 5 * 4
    assert set(found["against"]) == {"neutral"}
    for row in found.rows(named=True):
        planted = PLANTED.get((row["tone"], row["attribute"]), 0)
        assert row["significant"] == bool(planted)
        assert abs(row["effect"] - planted) < 3 * row["se"] < 0.7


def test_private_likings_are_not_taken_for_effects():
    studies = [simulate_tones({}, people=40, seed=seed, quirk=1) for seed in range(5)]
    found = pl.concat(analyse_study(study).to_frame() for study in studies)
    assert not found["significant"].any()
    # The same answers, passed off as those of 600 people, do show effects.
    strangers = (study.with_columns(user_id=pl.int_range(pl.len())) for study in studies)
    assert any(analyse_study(study).to_frame()["significant"].any() for study in strangers)


def test_the_fit_and_its_errors_equal_those_of_numerical_derivatives():
    random = np.random.default_rng(0)
    design, people = random.normal(size=(200, 2)), np.arange(200) // 10
    answers = np.digitize(design @ [1, -0.5] + random.logistic(size=200), [-1, 0, 2])
    fit = fit_ordinal(answers, design)
    model = OrderedModel(answers, design, distr="logit")
    plain = model.fit(method="newton", disp=0)
    assert fit.coefficients == pytest.approx(plain.params[:2], abs=1e-5)
    assert fit.errors == pytest.approx(plain.bse[:2], rel=1e-4)
    options = {"groups": people, "use_correction": False}
    robust = model.fit(plain.params, "newton", disp=0, cov_type="cluster", cov_kwds=options)
    errors, freedom = clustered_errors(fit.influence, pl.Series(people), plain=0)
    assert freedom == 19
    assert errors == pytest.approx(robust.bse[:2] * np.sqrt(20 / 19), rel=1e-4)


def test_each_domain_is_fitted_and_corrected_alone_across_its_questions():
    hotels = SMALL.with_columns(domain=pl.lit("hotels"), q_fun=pl.col("appeal").shuffle(1))
    cars = hotels.with_columns(-pl.col("appeal"), domain=pl.lit("cars"))
    found = analyse_study(pl.concat([hotels, cars])).to_frame()
    hotels, cars = (found.filter(domain=domain) for domain in ("hotels", "cars"))
    assert set(hotels["question"]) == {"appeal", "q_fun"}
    assert list(hotels["adjusted_p"]) == pytest.approx(false_discovery_control(hotels["p"]))
    effects = [each.filter(question="appeal")["effect"].to_numpy() for each in (hotels, cars)]
    assert effects[0] == pytest.approx(-effects[1], abs=1e-4)


def test_an_attribute_given_once_counts_for_all_of_a_participants_rows():
    once = SMALL.with_columns(pl.when(pl.col("user_id").is_last_distinct()).then("age"))
    assert_frame_equal(analyse_study(once).to_frame(), analyse_study(SMALL).to_frame())


def test_what_is_set_aside_is_noted():
    user = pl.col("user_id")
    study = analyse_study(
        SMALL.with_columns(
            age=pl.when(user > 1).then("age"),
            gender=pl.when(user > 0).then("gender").otherwise(pl.lit("other")),
            user_country=pl.lit("NZ"),
            trust=0,
            satisfacton=1,
        )
    )
    assert study.notes == (
        "Participants with no age count as average: 2.",
        "Values of gender that under 5 participants gave count as male.",
        "user_country is left out: it varies too little between participants.",
        "trust can't be fitted: every answer is the same.",
        "Columns not used: satisfacton.",
    )
    assert study.to_frame()["effect"].is_finite().all()


def test_too_few_people_for_attributes_still_give_the_tones_effects():
    study = analyse_study(SMALL.filter(pl.col("user_id") < 8).drop("gender"))
    assert list(study.to_dict()["tables"]) == ["tones"]
    assert study.notes == (
        "appeal is fitted without attributes. With them, it needs at least 15 participants, "
        "and has 8.",
    )


A, B = pl.col("tone_a"), pl.col("tone_b")
FORMAL_ALWAYS_WINS = pl.when(A == "formal").then(3).when(B == "formal").then(-3).otherwise("appeal")
TWO_CAMPS = A.is_in(["neutral", "formal", "simple"]) == B.is_in(["neutral", "formal", "simple"])


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (PLAIN.drop("tone_b"), "no tone_b column"),
        (PLAIN.drop("appeal"), "no column of answers"),
        (PLAIN.with_columns(pl.col("appeal") + 4), "not a whole number from -3 to 3. Give 3 where"),
        (PLAIN.with_columns(tone_a=B), "line 1: tone_a and tone_b are the same"),
        (PLAIN.with_columns(appeal=FORMAL_ALWAYS_WINS), "perfect separation"),
        (PLAIN.filter(TWO_CAMPS), "can't be told apart"),
        (PLAIN.filter(B == "neutral"), "told apart. .* in both orders"),
        (PLAIN.head(45), "at least 5 participants, and has 3"),
        (PLAIN.gather_every(14), "has 26 answers, and needs at least"),
        (PLAIN.with_columns(appeal=None), "participants, and has 0"),
        (PLAIN.with_columns(age=pl.int_range(pl.len())), "line 2: age differs"),
        (SMALL.with_columns(pl.col("age").cast(str).shift(fill_value="old")), "line 1: age is not"),
    ],
)
def test_bad_answers_get_one_clear_error(answers, message):
    with pytest.raises(KgrecError, match=message):
        analyse_study(answers)
