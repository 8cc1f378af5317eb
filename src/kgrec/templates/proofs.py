"""A proof as a sentence, and as plain data."""

import math
from typing import Any

from kgrec.explain.explanation import Fact
from kgrec.kg.catalogue import Attribute, ItemClass
from kgrec.kg.derivation import Comparison, Derivation
from kgrec.templates.phrases import as_verb, clause, figure, listing, upper_first

_OPERATORS = {
    "<": "under",
    "<=": "at most",
    ">": "over",
    ">=": "at least",
    "=": "exactly",
    "!=": "not",
}


def grounds(step: Derivation) -> str:
    """Why the step holds: "its fuel is electric, so it is an electric car, and every ..."."""
    premises = [premise for premise in step.premises if not premise.is_obvious]
    # What is so of the item comes first, and what is so in general after it.
    premises.sort(key=lambda premise: (premise.link == "subclass", premise.link == "kind"))
    clauses = [*map(_argument, premises), *step.calculations]
    return ", and ".join(clauses) if any("," in c for c in clauses) else listing(clauses)


def _argument(step: Derivation) -> str:
    before = grounds(step) if step.link in ("type", "property") else ""
    return f"{before}, so {statement(step)}" if before else statement(step)


def sentence(step: Derivation) -> str:
    """A whole proof, from the stated facts to its conclusion."""
    if step.rule is None:
        return f"It is stated that {statement(step)}."
    before = grounds(step)
    return upper_first(f"{before}, so {statement(step)}." if before else f"{statement(step)}.")


def statement(step: Derivation) -> str:
    attribute = step.attribute
    if step.link == "kind":
        return f"{step.subject} is a kind of {attribute.label}"
    if step.link == "subclass":
        return f"every {step.subject} {_is_a(attribute)}"
    if step.link == "type":
        return f"{step.subject or 'it'} {_is_a(attribute)}"
    shown = figure(step.value, attribute) if isinstance(step.value, float) else str(step.value)
    if step.subject is None:
        said = clause(Fact(attribute, step.value if isinstance(step.value, float) else (shown,)))
    else:
        verb = as_verb(attribute.label)
        said = (
            f"{step.subject} {verb} {shown}"
            if verb
            else f"the {attribute.label} of {step.subject} is {shown}"
        )
    tests = listing([_comparison(test, step) for test in step.comparisons])
    return f"{said} ({tests})" if tests else said


def _is_a(class_: Attribute) -> str:
    return f"is {class_.phrase}" if isinstance(class_, ItemClass) else str(class_.wording)


def _comparison(test: Comparison, step: Derivation) -> str:
    limit = test.limit
    if isinstance(limit, float):
        # A limit from another unit has a long tail. Rounding it away from the value stays true.
        if abs(limit) > 100 and len(f"{limit:.15g}") > 9 and test.operator[0] in "<>":
            limit = float(math.ceil(limit) if test.operator[0] == "<" else math.floor(limit))
        limit = figure(limit, step.attribute)
    return f"{_OPERATORS.get(test.operator, test.operator)} {limit}"


def proof_steps(step: Derivation) -> list[dict[str, Any]]:
    """Each step after its premises. `rule` is null for a stated fact."""
    earlier = (each for premise in step.premises for each in proof_steps(premise))
    steps = {tuple(each["triple"]): each for each in earlier}.values()
    record = {
        "statement": statement(step),
        "triple": list(step.triple),
        "rule": step.rule,
        "rule_name": step.rule_name,
        "premises": [list(premise.triple) for premise in step.premises],
    }
    return [*steps, record]
