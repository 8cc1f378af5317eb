"""Participants' age, gender, personality and the like, as terms of a regression."""

import polars as pl

from kgrec.evaluation.study.answers import Answers
from kgrec.evaluation.study.estimates import FEWEST_PARTICIPANTS

_KNOWN = (
    "age", "gender", "extroversion", "agreeableness", "conscientiousness", "neuroticism",
    "openness",
)  # fmt: skip


def read_attributes(answers: Answers, people: pl.Series) -> list[pl.Series]:
    """Numbers or categories for each row. One row of a participant's may give it for them all."""
    names = [*filter(answers.has, _KNOWN), *answers.prefixed("user")]
    return [_for_every_row(answers, _typed(answers, name), people) for name in names]


def attribute_terms(
    attributes: list[pl.Series], people: pl.Series
) -> tuple[list[pl.Series], list[str]]:
    """Terms and notes. Each term is centred, so a tone's own effect is the average person's."""
    terms: list[pl.Series] = []
    notes: list[str] = []
    once = people.is_first_distinct()
    for values in attributes:
        found = [values] if values.dtype.is_numeric() else _indicators(values, once, notes)
        found = [term for term in found if term.filter(once).drop_nulls().n_unique() > 1]
        if not found:
            notes.append(f"{values.name} is left out: it varies too little between participants.")
        elif blank := values.filter(once).null_count():
            notes.append(f"Participants with no {values.name} count as average: {blank:,}.")
        for term in found:
            centred = term - term.filter(once).mean()
            spread = term.filter(once).std(ddof=0) if values.dtype.is_numeric() else 1
            terms.append((centred / spread).fill_null(0))
    return terms, notes


def _typed(answers: Answers, name: str) -> pl.Series:
    texts, numbers = answers.texts(name), answers.numbers(name)
    if name == "gender" or numbers.count() * 2 <= texts.count():
        return texts
    unread = texts.is_not_null() & numbers.is_null()
    answers.refuse(unread, f"{name} is not a number, as it is in most rows. Correct it.")
    return numbers


def _for_every_row(answers: Answers, values: pl.Series, people: pl.Series) -> pl.Series:
    rows = pl.DataFrame([values, people])
    first = rows.select(pl.nth(0).drop_nulls().first().over(people.name)).to_series()
    answers.refuse(
        values != first, f"{values.name} differs from this participant's earlier row. Give one."
    )
    return first


def _indicators(values: pl.Series, once: pl.Series, notes: list[str]) -> list[pl.Series]:
    """One for each category but the commonest, which the others are compared with."""
    counts = values.filter(once).drop_nulls().alias("category").value_counts()
    ranked = counts.sort("count", "category", descending=[True, False]).rows()
    common = [category for category, count in ranked if count >= FEWEST_PARTICIPANTS]
    if 1 < len(common) < len(ranked):
        notes.append(
            f"Values of {values.name} that under {FEWEST_PARTICIPANTS} participants gave count "
            f"as {common[0]}."
        )
    return [
        (values == category).cast(pl.Float64).alias(f"{values.name}: {category} vs {common[0]}")
        for category in common[1:]
    ]
