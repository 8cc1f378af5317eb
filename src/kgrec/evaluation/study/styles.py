"""A study in which people rated explanations of several styles (Lu et al., 2023)."""

import polars as pl

from kgrec.errors import KgrecError
from kgrec.evaluation.study.accuracy import accuracy_sections
from kgrec.evaluation.study.answers import Answers
from kgrec.evaluation.study.estimates import (
    FEWEST_PARTICIPANTS,
    corrected,
    correlation,
    mean,
    proportion_test,
)
from kgrec.evaluation.study.report import Section

_NOVELTY = "novelty"


def style_sections(answers: Answers, people: pl.Series, points: int) -> list[Section]:
    styles = answers.labels("style").str.to_lowercase()
    perceptions = pl.DataFrame(_rating(answers, q, points) for q in answers.questions(_NOVELTY))
    changes = _changes(answers, points)
    ratings = perceptions.with_columns(changes)
    if not any(column.count() for column in ratings):
        raise KgrecError(f"Every answer in {answers.name} is blank. Fill some in.")
    answers.note_blanks(ratings)

    by_style = {style: styles == style for style in styles.unique().sort()}
    means = [
        {"question": column.name, "style": style} | mean(column.filter(own), people.filter(own))
        for column in ratings
        for style, own in by_style.items()
    ]
    proportions = [
        {"question": column.name, "style": style}
        | proportion_test(column.filter(own), (points + 1) / 2)
        for column in perceptions.drop(_NOVELTY, strict=False)
        for style, own in by_style.items()
    ]
    satisfaction = perceptions.get_column("satisfaction", default=None)
    outcomes = changes if satisfaction is None else [*changes, satisfaction]
    correlations = [
        {"question": column.name, "outcome": outcome.name} | correlation(column, outcome, people)
        for column in perceptions
        for outcome in outcomes
        if column.name != outcome.name
    ]
    sections = [
        Section("means", "Answers by style", means),
        Section("proportions", "Do positive answers outnumber negative?", corrected(proportions)),
        Section("correlations", "Perceptions against intentions and satisfaction", correlations),
        *accuracy_sections(answers, people, styles, satisfaction, points),
    ]
    if any(None in row.values() for section in sections for row in section.rows):
        answers.notes.append(
            "A figure is left empty where its answers never vary, or are too few. Intervals, and "
            f"tests of correlations, need {FEWEST_PARTICIPANTS} participants."
        )
    return [section for section in sections if section.rows]


def _rating(answers: Answers, name: str, points: int) -> pl.Series:
    if name == _NOVELTY:
        return answers.on_scale(name, (0, 1), "For novelty on a longer scale, name it q_novelty.")
    return answers.on_scale(name, range(1, points + 1), "Correct it, or give --scale.")


def _changes(answers: Answers, points: int) -> list[pl.Series]:
    """After minus before, for each intention that was asked about."""
    intentions = dict.fromkeys(
        column.lower().partition(moment)[2].strip(" _-")
        for moment in ("before", "after")
        for column in answers.prefixed(moment)
    )
    return [
        (
            _rating(answers, f"after_{name}", points) - _rating(answers, f"before_{name}", points)
        ).alias(f"change_{name}")
        for name in intentions
    ]
