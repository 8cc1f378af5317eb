"""A study in which people compared one explanation in two tones.

A tone's utility is its own effect plus one for each attribute of the person. An answer is ordinal
logistic in the utility of tone A less that of tone B: equation 1 of "Impact of Tone-Aware
Explanations in Recommender Systems".
"""

from itertools import product

import numpy as np
import polars as pl

from kgrec.errors import KgrecError
from kgrec.evaluation.study.answers import Answers
from kgrec.evaluation.study.attributes import attribute_terms, read_attributes
from kgrec.evaluation.study.estimates import (
    FEWEST_PARTICIPANTS,
    clustered_errors,
    corrected,
    interval,
    two_sided_p,
)
from kgrec.evaluation.study.ordinal import UnfittableError, fit_ordinal
from kgrec.evaluation.study.report import Row, Section

_SCALE = range(-3, 4)
_CODING = "Give 3 where tone_a is much better, 0 for neither, and -3 where tone_b is."


def tone_sections(answers: Answers, people: pl.Series) -> list[Section]:
    first, second = (answers.labels(side).str.to_lowercase() for side in ("tone_a", "tone_b"))
    answers.refuse(first == second, "tone_a and tone_b are the same. Compare two different tones.")
    pairs = pl.DataFrame([first, second, people])
    scores = pl.DataFrame(answers.on_scale(name, _SCALE, _CODING) for name in answers.questions())
    answers.note_blanks(scores)
    attributes = read_attributes(answers, people)

    rows, failures = [], []
    for domain, own in _domains(answers, len(people)).items():
        terms, notes = attribute_terms([a.filter(own) for a in attributes], people.filter(own))
        found = []
        for column in scores.filter(own):
            try:
                found += _question_effects(column, pairs.filter(own), terms, notes)
            except UnfittableError as reason:
                notes.append(f"{column.name} can't be fitted: {reason}.")
                failures.append(notes[-1])
        answers.notes += [f"In {domain}: {note}" if domain else note for note in notes]
        rows += [{"domain": domain} | row if domain else row for row in corrected(found)]
    if not rows:
        raise KgrecError(
            f"{answers.name}: {failures[0]} Collect more answers, with every pair of tones shown "
            "in both orders."
        )
    own_effects = [
        {key: value for key, value in row.items() if key != "attribute"}
        for row in rows
        if row["attribute"] is None
    ]
    interactions = [row for row in rows if row["attribute"] is not None]
    sections = (
        Section("tones", "Each tone's effect on the average participant, in log odds", own_effects),
        Section("interactions", "How attributes change that effect", interactions),
    )
    return [section for section in sections if section.rows]


def _domains(answers: Answers, count: int) -> dict[str | None, pl.Series]:
    if not answers.has("domain"):
        return {None: pl.repeat(True, count, eager=True)}
    domains = answers.labels("domain").str.to_lowercase()
    return {domain: domains == domain for domain in domains.unique().sort()}


def _question_effects(
    scores: pl.Series, pairs: pl.DataFrame, terms: list[pl.Series], notes: list[str]
) -> list[Row]:
    """With the attributes where the answers can bear them, and else of the tones alone."""
    given = scores.is_not_null()
    scores, pairs = scores.filter(given), pairs.filter(given)
    try:
        return _effects(scores, pairs, [term.filter(given) for term in terms])
    except UnfittableError as reason:
        rows = _effects(scores, pairs, [])
        notes.append(f"{scores.name} is fitted without attributes. With them, {reason}.")
        return rows


def _effects(scores: pl.Series, pairs: pl.DataFrame, terms: list[pl.Series]) -> list[Row]:
    first, second, people = pairs
    spent = 1 + len(terms)
    if (count := people.n_unique()) < (needed := FEWEST_PARTICIPANTS * spent):
        raise UnfittableError(f"it needs at least {needed} participants, and has {count}")
    reference, *tones = sorted({*first, *second}, key=lambda tone: (tone != "neutral", tone))
    sides = [(first == tone).to_numpy() * 1.0 - (second == tone).to_numpy() for tone in tones]
    weights = [np.ones(len(scores)), *(term.to_numpy() for term in terms)]
    design = np.column_stack([weight * side for weight, side in product(weights, sides)])

    fit = fit_ordinal(scores.to_numpy(), design)
    errors, freedom = clustered_errors(fit.influence, people, fit.errors, spent)
    names = product([None, *(term.name for term in terms)], tones)
    return [
        {"question": scores.name, "tone": tone, "against": reference, "attribute": attribute}
        | {"n": len(scores), "effect": float(effect), "se": float(error)}
        | interval(effect, error, freedom)
        | {"p": two_sided_p(effect, error, freedom)}
        for (attribute, tone), effect, error in zip(names, fit.coefficients, errors, strict=True)
    ]
