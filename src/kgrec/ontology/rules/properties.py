"""Property axioms and negative assertions compiled to rules."""

from collections.abc import Callable, Iterator
from itertools import combinations

from kgrec.ontology.rules.axioms import Axioms
from kgrec.ontology.rules.data_ranges import is_data_range, range_violations
from kgrec.ontology.rules.rule import (
    SCHEMA,
    TYPE,
    Builtin,
    Rule,
    UnsupportedError,
    distinct,
    is_blank,
    is_literal,
    transitive,
)
from kgrec.ontology.rules.values import DECIMAL, INTEGER_RANGES
from kgrec.ontology.terms import OWL, RDFS, Triple

_INVERSE_OF, _SAME_AS = OWL.inverseOf, OWL.sameAs
_ANYTHING = {OWL.Thing, RDFS.Resource}


def link(axioms: Axioms, source: str, predicate: str, target: str) -> Triple:
    """The atom for a property, which may be written `[owl:inverseOf p]`."""
    if is_blank(predicate):
        source, predicate, target = target, axioms.one(predicate, _INVERSE_OF), source
    if predicate[0] != "<":
        raise UnsupportedError("its property has no name")
    return (source, predicate, target)


def at_most_one(
    kind: str, name: str | None, body: tuple[Triple, ...], *cited: Triple
) -> Iterator[Rule]:
    """The body's `?y` and `?z` are one: individuals merge, and unequal literals contradict."""
    two = distinct("?y", "?z")
    same = (("?y", _SAME_AS, "?z"),)
    yield Rule(kind, name, body, same, (two, Builtin("not is literal", ("?z",))), cited)
    yield Rule(kind, name, body, (), (two, Builtin("differs from", ("?y", "?z"))), cited)


def _implies(
    axioms: Axioms, kind: str, narrow: str, wide: str, axiom: Triple, *, backwards: bool = False
) -> Rule:
    head = link(axioms, "?y", wide, "?x") if backwards else link(axioms, "?x", wide, "?y")
    return Rule(kind, head[1], (link(axioms, "?x", narrow, "?y"),), (head,), axioms=(axiom,))


def _subproperty(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    yield _implies(axioms, "subproperty", axiom[0], axiom[2], axiom)


def _equivalent(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    yield _implies(axioms, "equivalent-property", axiom[0], axiom[2], axiom)
    yield _implies(axioms, "equivalent-property", axiom[2], axiom[0], axiom)


def _inverse(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    if not is_blank(axiom[0]):
        yield _implies(axioms, "inverse", axiom[0], axiom[2], axiom, backwards=True)
        yield _implies(axioms, "inverse", axiom[2], axiom[0], axiom, backwards=True)


def _symmetric(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    yield _implies(axioms, "symmetric", axiom[0], axiom[0], axiom, backwards=True)


def _transitive(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    yield transitive("transitive", link(axioms, "?x", axiom[0], "?y")[1], (axiom,))


def _chain(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    result, _, listed = axiom
    steps = axioms.members(listed)
    if not steps:
        raise UnsupportedError("its chain is empty")
    body = tuple(link(axioms, f"?{at}", step, f"?{at + 1}") for at, step in enumerate(steps))
    head = link(axioms, "?0", result, f"?{len(steps)}")
    if steps == [result, result]:
        yield transitive("chain", head[1], (axiom,))
        yield Rule(SCHEMA, head[1], (), ((head[1], TYPE, OWL.TransitiveProperty),), (), (axiom,))
    else:
        yield Rule("chain", head[1], body, (head,), axioms=(axiom,))


def _domain(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    fact = link(axioms, "?x", axiom[0], "?y")
    if axiom[2] not in _ANYTHING:
        yield Rule("domain", fact[1], (fact,), (("?x", TYPE, axiom[2]),), axioms=(axiom,))


def _range(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    predicate, _, allowed = axiom
    fact = link(axioms, "?x", predicate, "?y")
    if is_data_range(axioms, allowed):
        yield from range_violations(axioms, fact[1], (fact,), allowed, axiom)
        yield from _wider_integer_ranges(axioms, predicate)
    elif allowed not in _ANYTHING:
        yield Rule("range", fact[1], (fact,), (("?y", TYPE, allowed),), axioms=(axiom,))


def _wider_integer_ranges(axioms: Axioms, predicate: str) -> Iterator[Rule]:
    given = [each for each in axioms.all(predicate, RDFS.range) if each in INTEGER_RANGES]
    if given:
        low = max(INTEGER_RANGES[each][0] for each in given)
        high = min(INTEGER_RANGES[each][1] for each in given)
        wider = [
            name for name, (start, end) in INTEGER_RANGES.items() if start <= low <= high <= end
        ]
        head = tuple((predicate, RDFS.range, each) for each in [*wider, DECIMAL])
        cited = tuple((predicate, RDFS.range, each) for each in given)
        yield Rule(SCHEMA, predicate, (), head, axioms=cited)


def _functional(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    inverse = axiom[2] == OWL.InverseFunctionalProperty
    kind = "inverse-functional" if inverse else "functional"

    def gives(holder: str, value: str) -> Triple:
        source, target = (value, holder) if inverse else (holder, value)
        return link(axioms, source, axiom[0], target)

    name = gives("?x", "?y")[1]
    yield from at_most_one(kind, name, (gives("?x", "?y"), gives("?x", "?z")), axiom)


def _reflexive(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    loop = link(axioms, "?x", axiom[0], "?x")
    yield Rule("reflexive", loop[1], (("?x", TYPE, OWL.Thing),), (loop,), axioms=(axiom,))


def _irreflexive(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    loop = link(axioms, "?x", axiom[0], "?x")
    yield Rule("irreflexive", loop[1], (loop,), (), axioms=(axiom,))


def _asymmetric(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    body = (link(axioms, "?x", axiom[0], "?y"), link(axioms, "?y", axiom[0], "?x"))
    yield Rule("asymmetric", body[0][1], body, (), axioms=(axiom,))


def _disjoint(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, predicate, other = axiom
    listed = axioms.members(axioms.one(node, OWL.members)) if predicate == TYPE else [node, other]
    for pair in combinations(listed, 2):
        body = tuple(link(axioms, "?x", each, "?y") for each in pair)
        yield Rule("disjoint-properties", body[0][1], body, (), axioms=(axiom,))


def _negative_assertion(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, source = axiom
    target = axioms.one(node, OWL.targetIndividual, OWL.targetValue)
    tests = (Builtin("=", ("?y", target)),) if is_literal(target) else ()
    fact = link(axioms, source, axioms.one(node, OWL.assertionProperty), "?y" if tests else target)
    yield Rule("negative-assertion", fact[1], (fact,), (), tests, (axiom,))


PROPERTY_COMPILERS: dict[str, Callable[[Axioms, Triple], Iterator[Rule]]] = {
    RDFS.subPropertyOf: _subproperty,
    OWL.equivalentProperty: _equivalent,
    _INVERSE_OF: _inverse,
    OWL.SymmetricProperty: _symmetric,
    OWL.TransitiveProperty: _transitive,
    OWL.propertyChainAxiom: _chain,
    RDFS.domain: _domain,
    RDFS.range: _range,
    OWL.FunctionalProperty: _functional,
    OWL.InverseFunctionalProperty: _functional,
    OWL.ReflexiveProperty: _reflexive,
    OWL.IrreflexiveProperty: _irreflexive,
    OWL.AsymmetricProperty: _asymmetric,
    OWL.propertyDisjointWith: _disjoint,
    OWL.AllDisjointProperties: _disjoint,
    OWL.sourceIndividual: _negative_assertion,
}
