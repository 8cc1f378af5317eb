"""Tests and calculations applied to whole columns of matches."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.kg.reasoning.facts import pack
from kgrec.kg.reasoning.matches import Matches
from kgrec.ontology.rules.operators import COMPARISONS, calculate, holds
from kgrec.ontology.rules.rule import Builtin, is_variable
from kgrec.ontology.rules.values import DECIMAL, DOUBLE

Outcome = TypeVar("Outcome")
# Below this, setting up arrays costs more than asking about each value.
_MANY = 200


def apply_builtin(builtin: Builtin, matches: Matches) -> Matches:
    """The matches that pass a test, or that a calculation has a result for."""
    if builtin.result is None:
        return matches.where(_passes(builtin, matches))
    results, which = _each_distinct(calculate, builtin, matches)
    matches.terms.learn(filter(None, results))
    numbers = [-1 if result is None else matches.terms[result] for result in results]
    column = matches.bindings[builtin.result] = np.array(numbers, dtype=np.int32)[which]
    return matches.where(column >= 0)


def _passes(test: Builtin, matches: Matches) -> Mask:
    first = matches.column(test.arguments[0])
    if test.operator == "distinct":
        return np.not_equal(first, matches.column(test.arguments[1]))
    if test.operator == "among":
        return np.isin(first, [matches.terms[term] for term in test.arguments[1:]])
    if matches.count < _MANY:
        return _passes_exactly(test, matches)
    passed, settled = _passes_as_floats(test, matches, matches.terms.floats(first))
    if not settled.all():
        passed[~settled] = _passes_exactly(test, matches.where(~settled))
    return passed


def _passes_as_floats(test: Builtin, matches: Matches, left: Floats) -> tuple[Mask, Mask]:
    """Outcomes, and which of them are sure. Rounding keeps order, so only ties are in doubt."""
    if test.operator in COMPARISONS:
        right = matches.terms.floats(matches.column(test.arguments[1]))
        return COMPARISONS[test.operator](left, right), (left < right) | (left > right)
    operator = test.operator.removeprefix("not ")
    any_number = operator == "number in" and test.arguments[1] in (DECIMAL, DOUBLE)
    return np.full(len(left), operator == test.operator), np.isfinite(left) & any_number


def _passes_exactly(test: Builtin, matches: Matches) -> Mask:
    outcomes, which = _each_distinct(holds, test, matches)
    return np.array([outcome is True for outcome in outcomes])[which]


def _each_distinct(
    function: Callable[..., Outcome], builtin: Builtin, matches: Matches
) -> tuple[list[Outcome], Positions]:
    """The outcome for each distinct set of arguments, and which of them each match has."""
    columns = [matches.column(term) for term in builtin.arguments]
    keys = pack(columns[0], columns[-1])  # there are one or two
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    arguments = [
        matches.terms.decode(column[first]) if is_variable(term) else [term] * len(first)
        for term, column in zip(builtin.arguments, columns, strict=True)
    ]
    return [function(builtin.operator, *terms) for terms in zip(*arguments, strict=True)], which
