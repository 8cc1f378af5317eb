"""Datatypes, facets and lists of values, compiled to tests."""

from collections.abc import Iterator
from itertools import product
from typing import TypeVar

from kgrec.ontology.rules.axioms import FACETS, MAX_NESTING, Axioms
from kgrec.ontology.rules.operators import negated
from kgrec.ontology.rules.rule import Builtin, Rule, UnsupportedError, is_literal
from kgrec.ontology.rules.values import NUMERIC, is_datatype
from kgrec.ontology.terms import OWL, Triple

Tests = tuple[Builtin, ...]
Part = TypeVar("Part")
_MAX_ALTERNATIVES = 10_000


def is_data_range(axioms: Axioms, node: str, depth: int = 0) -> bool:
    if is_datatype(node) or axioms.get(node, OWL.onDatatype, OWL.datatypeComplementOf):
        return True
    if depth > MAX_NESTING:
        return False
    if listed := axioms.get(node, OWL.oneOf, OWL.unionOf, OWL.intersectionOf):
        first = axioms.members(listed)[:1]
        return any(is_literal(each) or is_data_range(axioms, each, depth + 1) for each in first)
    definition = axioms.get(node, OWL.equivalentClass)
    return definition is not None and is_data_range(axioms, definition, depth + 1)


def value_tests(axioms: Axioms, node: str, value: str, depth: int = 0) -> list[Tests]:
    """Alternatives: `value` is in the data range if it passes every test of any one."""
    if depth > MAX_NESTING:
        raise UnsupportedError("its data range contains itself")
    if is_datatype(node):
        return [(Builtin("in datatype", (value, node)),)]
    if listed := axioms.get(node, OWL.oneOf):
        return [(Builtin("=", (value, member)),) for member in axioms.members(listed)]

    def tests_of(part: str) -> list[Tests]:
        return value_tests(axioms, part, value, depth + 1)

    if listed := axioms.get(node, OWL.unionOf):
        return [tests for part in axioms.members(listed) for tests in tests_of(part)]
    if listed := axioms.get(node, OWL.intersectionOf):
        return all_of([tests_of(part) for part in axioms.members(listed)])
    if excluded := axioms.get(node, OWL.datatypeComplementOf):
        return _none_of(tests_of(excluded))
    if base := axioms.get(node, OWL.onDatatype):
        facets = axioms.members(axioms.one(node, OWL.withRestrictions))
        limits = tuple(test for facet in facets for test in _facet_tests(axioms, facet, value))
        if base in NUMERIC:
            return [(Builtin("number in", (value, base)), *limits)]
        return all_of([tests_of(base), [limits]])
    return tests_of(axioms.one(node, OWL.equivalentClass))


def range_violations(
    axioms: Axioms, name: str | None, body: tuple[Triple, ...], node: str, *cited: Triple
) -> Iterator[Rule]:
    """Contradictions for where the body's `?y` lies outside a data range."""
    for tests in _none_of(value_tests(axioms, node, "?y")):
        yield Rule("datatype", name, body, (), tests, cited)


def _facet_tests(axioms: Axioms, node: str, value: str) -> Iterator[Builtin]:
    limits = [(facet, limit) for facet in FACETS for limit in axioms.all(node, facet)]
    if not limits:
        raise UnsupportedError("it has a facet that is not supported")
    for facet, limit in limits:
        if facet.lower().endswith("length>"):
            yield Builtin("length", (value,), f"{value} length")
            yield Builtin(FACETS[facet], (f"{value} length", limit))
        else:
            yield Builtin(FACETS[facet], (value, limit))


def all_of(parts: list[list[tuple[Part, ...]]]) -> list[tuple[Part, ...]]:
    """Every way to take one alternative from each part."""
    combined: list[tuple[Part, ...]] = [()]
    for part in parts:
        if len(combined) * len(part) > _MAX_ALTERNATIVES:
            raise UnsupportedError("it has too many alternatives")
        combined = [tuple(dict.fromkeys(left + right)) for left, right in product(combined, part)]
    return combined


def _none_of(alternatives: list[Tests]) -> list[Tests]:
    def ways_to_fail(tests: Tests) -> list[Tests]:
        return [
            (*(earlier for earlier in tests[:place] if earlier.result), negated(test))
            for place, test in enumerate(tests)
            if not test.result
        ]

    return all_of([ways_to_fail(tests) for tests in alternatives])
