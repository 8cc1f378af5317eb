"""Finds the parts of class axioms that rules cannot use, so that they can be listed."""

from collections.abc import Iterator

from kgrec.ontology.rules.axioms import CONSTRUCTORS, MAX_NESTING, Axioms
from kgrec.ontology.rules.data_ranges import is_data_range
from kgrec.ontology.rules.rule import Skipped, UnsupportedError, is_blank
from kgrec.ontology.rules.values import number_of
from kgrec.ontology.terms import OWL, RDFS, Triple, local_name

_CONSTRUCTOR_NAMES = {constructor: local_name(constructor) for constructor in CONSTRUCTORS}
_NEVER_RECOGNISED = {"allValuesFrom", "complementOf"}


def unusable_parts(axioms: Axioms) -> Iterator[Skipped]:
    for predicate in [RDFS.subClassOf, OWL.equivalentClass, RDFS.domain, RDFS.range, *CONSTRUCTORS]:
        for axiom in axioms.having(predicate):
            try:
                reasons = dict.fromkeys(_reasons(axioms, axiom))
            except UnsupportedError:
                continue  # listed already, when its rules were compiled
            if reasons:
                described = f"{axioms.describe_triple(axiom)}: {'; '.join(reasons)}"
                yield Skipped(described, partly=True)
    for axiom in axioms.having(OWL.disjointUnionOf):
        yield Skipped(f"{axioms.describe_triple(axiom)}: no alternative is chosen", partly=True)


def _reasons(axioms: Axioms, axiom: Triple) -> Iterator[str]:
    left, predicate, right = axiom
    if predicate in _CONSTRUCTOR_NAMES:
        if not is_blank(left) and not is_data_range(axioms, left):
            for concluded in (True, False):
                yield from _in_constructor(axioms, axiom, concluded, 0)
        return
    sides = [(right, True), (left, False)]
    if predicate == OWL.equivalentClass:
        sides += [(right, False), (left, True)]
    for node, concluded in sides:
        yield from _in_expression(axioms, node, concluded, 0)


def _in_expression(axioms: Axioms, node: str, concluded: bool, depth: int) -> Iterator[str]:
    if node in axioms.anonymous and depth < MAX_NESTING and not is_data_range(axioms, node):
        for constructor in CONSTRUCTORS:
            if value := axioms.get(node, constructor):
                yield from _in_constructor(axioms, (node, constructor, value), concluded, depth + 1)


def _in_constructor(axioms: Axioms, axiom: Triple, concluded: bool, depth: int) -> Iterator[str]:
    """`concluded` says whether membership is a rule's conclusion, or its condition."""
    node, constructor, value = axiom
    name = _CONSTRUCTOR_NAMES[constructor]
    if "ardinality" in name:
        yield from _in_cardinality(axioms, node, name, value, concluded)
    elif concluded and name in ("unionOf", "oneOf"):
        yield f"no alternative is chosen from {name}"
    elif concluded and name == "someValuesFrom":
        yield "no value is invented for someValuesFrom"
    elif not concluded and name in _NEVER_RECOGNISED:
        yield f"{name} is never established from absent facts"
    elif name in ("intersectionOf", "unionOf"):
        for part in axioms.members(value):
            yield from _in_expression(axioms, part, concluded, depth)
    else:
        yield from _in_expression(axioms, value, concluded != (name == "complementOf"), depth)


def _in_cardinality(
    axioms: Axioms, node: str, name: str, value: str, concluded: bool
) -> Iterator[str]:
    count = number_of(value)
    if not concluded:
        if not (name.startswith("min") and count == 1):
            yield f"{name} is never established by counting"
        return
    if not name.startswith("max") and count != 0:
        yield f"no value is invented for {name}"
    if not name.startswith("min") and (count not in (0, 1) or axioms.get(node, OWL.onDataRange)):
        yield f"the upper limit of {name} is not checked"
