"""Information accuracy: whether an explanation named a point that mattered to its reader."""

from collections.abc import Iterator

import polars as pl

from kgrec.evaluation.study.answers import Answers
from kgrec.evaluation.study.estimates import correlation, mean
from kgrec.evaluation.study.report import Section

_FAMILY = r"^[^_\-\s]+"


def accuracy_sections(
    answers: Answers,
    people: pl.Series,
    styles: pl.Series,
    satisfaction: pl.Series | None,
    points: int,
) -> list[Section]:
    """By family of styles: those whose names share their first word."""
    measures = list(_measures(answers))
    if not measures:
        return []
    if satisfaction is None:
        answers.notes.append("Information accuracy is left out: it needs a satisfaction column.")
        return []
    middle = (points + 1) / 2
    levels = {
        "dissatisfied": satisfaction < middle,
        "neutral": satisfaction == middle,
        "satisfied": satisfaction > middle,
    }
    families = styles.str.extract(_FAMILY, 0).fill_null(styles)
    shares, correlations = [], []
    for measure in measures:
        for family in families.filter(measure.is_not_null()).unique().sort():
            own = families == family
            place = {"measure": measure.name, "family": family}
            pair = measure.filter(own), satisfaction.filter(own)
            correlations.append(place | correlation(*pair, people.filter(own)))
            shares += [
                place | {"satisfaction": level} | mean(measure.filter(rows), people.filter(rows))
                for level, at_level in levels.items()
                if (rows := own & at_level).any()
            ]
    return [
        Section("accuracy", "Information accuracy by level of satisfaction", shares),
        Section("accuracy_correlations", "Information accuracy against satisfaction", correlations),
    ]


def _measures(answers: Answers) -> Iterator[pl.Series]:
    for judge in ("self", "peer"):
        marks = {
            mark: answers.on_scale(column, (0, 1))
            for mark in ("pos", "neutral", "neg")
            if answers.has(column := f"match_{judge}_{mark}")
        }
        yield from marks.values()
        if "pos" in marks and "neg" in marks:
            # The paper doesn't define its overall measure. This one gives its figures.
            yield (marks["pos"] - marks["neg"]).alias(f"match_{judge}")
