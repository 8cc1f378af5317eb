"""A class's proof, step by step."""

import math
import operator
import re

from kgrec.evaluation.explanations.checker.case import require
from kgrec.evaluation.explanations.checker.script import Script
from kgrec.evaluation.explanations.checker.tables import Record
from kgrec.evaluation.explanations.checker.wishes import ROUNDING, figures_in

_TESTS = {
    "under": operator.lt, "at most": operator.le, "over": operator.gt, "at least": operator.ge,
    "exactly": operator.eq,
}  # fmt: skip
_TEST = re.compile(rf"\b({'|'.join(_TESTS)}) \D{{0,2}}(\d[\d,]*(?:\.\d+)?)")
# What a user's own rule worked out on the way, which the tables don't hold.
_CALCULATION = re.compile(r"[\d.]+ [-+*/<>=!]=? [\d.]+(?: = [\d.]+)?")


def rule(script: Script, evidence: list[Record]) -> None:
    case, text = script.case, script.text
    script.wishes = case.classes_in(evidence[-1]["statement"] if evidence else text)
    require(script.wishes, "the person never asked for that class")
    case.require_value(case.item, script.wishes[0].attribute, True)
    script.attributes.append(script.wishes[0].attribute)
    script.affirms = True
    proved: list[list[str]] = []
    for step in evidence:
        require(all(p in proved for p in step["premises"]), "a step rests on an unproved premise")
        proved.append(step["triple"])
        script.allowed.append(step["statement"])
        if step["triple"][0] == evidence[-1]["triple"][0]:
            _own_step(script, step)
    if calculations := _CALCULATION.findall(text):
        script.allowed += calculations
        script.is_bounded = True


def _own_step(script: Script, step: Record) -> None:
    """A step about the item itself, against its row. The ontology's axioms are taken as given."""
    case, tables, statement = script.case, script.case.tables, step["statement"]
    if step["triple"][1].endswith("#type>"):
        for name, column in tables.columns.items():
            if column.is_class and statement.removeprefix("it is ") in column.terms:
                case.require_value(case.item, name, True)
        return
    fact = statement.partition(" (")[0]
    names = [n for n in tables.values if any(term in fact for term in tables.terms(n))]
    cells = [tables.value(case.item, name) for name in names]
    if not names or step["rule"]:  # a fact that only the graph holds
        script.is_bounded = True
        return
    figure = next(iter(figures_in(fact)), math.nan)
    require(
        any(
            (isinstance(cell, float) and abs(cell - figure) <= ROUNDING)
            or (isinstance(cell, tuple) and any(fact.endswith(label) for label in cell))
            or isinstance(cell, str)
            for cell in cells
        ),
        f"its row doesn't say that {fact}",
    )
    for test, limit in _TEST.findall(statement.removeprefix(fact)):
        require(_TESTS[test](figure, figures_in(limit)[0]), f"{figure} is not {test} {limit}")
