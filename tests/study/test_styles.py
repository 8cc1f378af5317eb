"""The answers here are made up."""

import io
import json
import sys

import numpy as np
import polars as pl
import pytest
from scipy import stats
from typer.testing import CliRunner

from kgrec import KgrecError, analyse_study
from kgrec.cli import app
from tests.support import write

ANSWERS = """\
user_id,style,satisfaction,transparency,before_buy,after_buy,match_self_pos
a,content-personal,5,4,2,5,yes
b,content-personal,4,5,3,4,yes
c,content-personal,4,4,3,3,yes
d,content-personal,5,3,1,3,yes
e,content-personal,3,2,4,4,no
f,content-personal,4,n/a,4,5,no
a,content-random,1,2,2,1,no
b,content-random,2,1,3,3,no
a,popularity,3,3,2,2,
"""


@pytest.fixture
def file(tmp_path):
    return write(tmp_path / "answers.csv", ANSWERS)


def row(study, table, **keys):
    return study.to_frame(table).filter(**keys).row(0, named=True)


def test_means_come_with_counts_and_t_intervals(file):
    study = analyse_study(file)
    found = row(study, "means", question="transparency", style="content-personal")
    assert (found["n"], found["mean"]) == (5, 3.6)
    expected = stats.ttest_1samp([4, 5, 4, 3, 2], 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(expected)
    assert row(study, "means", question="change_buy", style="content-random")["mean"] == -0.5
    assert study.notes[0] == "Blank answers are left out: transparency 1."


def test_repeating_the_same_peoples_answers_does_not_narrow_an_interval(file):
    once = pl.read_csv(file)
    few, many = (
        row(analyse_study(answers), "means", question="satisfaction", style="content-personal")
        for answers in (once, pl.concat([once] * 10))
    )
    assert many["n"] == 60
    assert many["low"] == pytest.approx(few["low"])


def test_correlations(file):
    study = analyse_study(file)
    found = row(study, "correlations", question="transparency", outcome="change_buy")
    expected = stats.pearsonr([4, 5, 4, 3, 2, 2, 1, 3], [3, 1, 0, 2, 0, -1, 0, 0])
    assert (found["n"], found["r"]) == (8, pytest.approx(expected.statistic))
    accuracy = row(study, "accuracy_correlations", family="content")
    expected = np.corrcoef([1, 1, 1, 1, 0, 0, 0, 0], [5, 4, 4, 5, 3, 4, 1, 2])[0, 1]
    assert accuracy["r"] == pytest.approx(expected)
    assert row(study, "accuracy", satisfaction="satisfied")["mean"] == 0.8


def test_a_correlation_is_tested_over_people_however_often_they_answer():
    x, y = [1, 2, 2, 3, 4, 4, 5, 5], [2, 1, 3, 3, 2, 5, 3, 5]
    once = pl.DataFrame({"user_id": range(8), "style": "a", "trust": x, "satisfaction": y})
    few, many = (
        row(analyse_study(answers), "correlations") for answers in (once, pl.concat([once] * 20))
    )
    assert few["p"] == pytest.approx(stats.pearsonr(x, y).pvalue)
    assert many["p"] > 0.01 > stats.pearsonr(x * 20, y * 20).pvalue


@pytest.mark.parametrize(("scale", "expected"), [(5, (5, 1, 0, 1 / 32)), (7, (2, 3, 1, 0.5))])
def test_proportions_leave_out_the_middle_of_the_scale(file, scale, expected):
    study = analyse_study(file, scale=scale)
    found = row(study, "proportions", question="satisfaction", style="content-personal")
    assert [found[key] for key in ("positive", "neutral", "negative", "p")] == pytest.approx(
        expected
    )


def test_a_figure_that_cannot_be_had_is_empty_and_noted(file):
    study = analyse_study(pl.read_csv(file).with_columns(transparency=3))
    assert row(study, "correlations", question="transparency")["r"] is None
    assert row(study, "means", style="popularity")["low"] is None
    assert row(study, "proportions", style="popularity")["adjusted_p"] is None
    assert "left empty" in study.notes[0]
    assert "NaN" not in json.dumps(study.to_dict())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",style,", ",kind,", "Add a style column, or tone_a and tone_b"),
        ("user_id,", "who,", "no user_id column"),
        ("after_buy", "later", "no after_buy column"),
        ("random,1", "random,6", "line 8: satisfaction is '6', not .* 1 to 5. .* --scale"),
        ("random,1", "random,2.5", "line 8: satisfaction is '2.5'"),
        ("random,1", "random,agree", "line 8: satisfaction is 'agree'"),
        ("popularity", "", "line 10: style is blank"),
        ("yes", "2", "line 2: match_self_pos is '2', not a whole number from 0 to 1"),
    ],
)
def test_bad_answers_get_one_clear_error(file, old, new, message):
    with pytest.raises(KgrecError, match=message):
        analyse_study(write(file, ANSWERS.replace(old, new)))


def test_without_statsmodels_the_remedy_is_named(file, monkeypatch):
    monkeypatch.setitem(sys.modules, "statsmodels", None)
    with pytest.raises(KgrecError, match="pip install statsmodels"):
        analyse_study(file)


def test_the_command_gives_the_same_figures_in_each_format(file, tmp_path):
    write(file, ANSWERS.replace(",", "~"))
    write(tmp_path / "kgrec.toml", '[tables.all]\ndelimiter = "~"\n')

    def run(format_):
        arguments = ["study", "analyse", str(file), "--format", format_, "--project", str(tmp_path)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    assert json.loads(run("json").stdout)["tables"]["means"][0]["mean"] == 3.6
    as_csv = run("csv")
    assert pl.read_csv(io.StringIO(as_csv.stdout)).filter(table="means")["mean"][0] == 3.6
    assert "Note: Blank answers" in as_csv.stderr
    assert "transparency  content-personal  5  3.6000" in run("table").stdout
