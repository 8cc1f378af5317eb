"""Class axioms compiled to rules.

Each class expression gets rules of its own, named or not, so nesting needs no special case.
Memberships of the anonymous ones are folded away when a proof is read.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

from kgrec.ontology.rules.axioms import Axioms
from kgrec.ontology.rules.data_ranges import is_data_range, range_violations, value_tests
from kgrec.ontology.rules.properties import at_most_one, link
from kgrec.ontology.rules.rule import SCHEMA, TYPE, Builtin, Rule, distinct, is_literal
from kgrec.ontology.rules.values import number_of, value_of
from kgrec.ontology.terms import OWL, RDFS, Triple

THING, SUBCLASS = OWL.Thing, RDFS.subClassOf


def member(node: str, variable: str = "?x") -> tuple[Triple]:
    return ((variable, TYPE, node),)


def _inclusion(axioms: Axioms, kind: str, narrow: str, wide: str, axiom: Triple) -> Iterator[Rule]:
    if narrow != wide and wide != THING:
        kind = "definition" if narrow in axioms.anonymous else kind
        yield Rule(kind, axioms.owner(wide), member(narrow), member(wide), axioms=(axiom,))


def _subclass(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    return _inclusion(axioms, "subclass", axiom[0], axiom[2], axiom)


def _equivalent(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    yield from _inclusion(axioms, "equivalent", axiom[0], axiom[2], axiom)
    yield from _inclusion(axioms, "equivalent", axiom[2], axiom[0], axiom)


def _intersection(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, listed = axiom
    parts = [part for part in axioms.members(listed) if part != THING] or [THING]
    if not is_data_range(axioms, node):
        memberships = tuple(("?x", TYPE, part) for part in parts)
        yield Rule("definition", axioms.owner(node), memberships, member(node))
        yield Rule("consequence", axioms.owner(node), member(node), memberships)
        wider = tuple((node, SUBCLASS, part) for part in parts)
        yield Rule(SCHEMA, axioms.owner(node), (), wider, axioms=(axiom,))


def _union(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, listed = axiom
    if (parts := axioms.members(listed)) and not is_data_range(axioms, node):
        for part in parts:
            yield Rule("definition", axioms.owner(node), member(part), member(node))
        narrower = tuple((part, SUBCLASS, node) for part in parts)
        yield Rule(SCHEMA, axioms.owner(node), (), narrower, axioms=(axiom,))


def _one_of(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, listed = axiom
    if head := tuple((each, TYPE, node) for each in axioms.members(listed) if not is_literal(each)):
        yield Rule("one-of", axioms.owner(node), (), head, axioms=(axiom,))


def _link_of(axioms: Axioms, restriction: str, target: str = "?y") -> Triple:
    return link(axioms, "?x", axioms.one(restriction, OWL.onProperty), target)


def _some_values(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, filler = axiom
    body: tuple[Triple, ...] = (_link_of(axioms, node),)
    if is_data_range(axioms, filler):
        for tests in value_tests(axioms, filler, "?y"):
            yield Rule("definition", axioms.owner(node), body, member(node), tests)
    else:
        body += member(filler, "?y") if filler != THING else ()
        yield Rule("definition", axioms.owner(node), body, member(node))


def _all_values(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, filler = axiom
    body = (*member(node), _link_of(axioms, node))
    if is_data_range(axioms, filler):
        yield from range_violations(axioms, axioms.owner(node), body, filler)
    else:
        yield Rule("all-values", axioms.owner(node), body, member(filler, "?y"))


def _has_value(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, value = axiom
    name, fact = axioms.owner(node), _link_of(axioms, node, value)
    yield Rule("has-value", name, member(node), (fact,))
    if is_literal(value):
        equal = (Builtin("=", ("?y", value)),)
        yield Rule("definition", name, (_link_of(axioms, node),), member(node), equal)
    else:
        yield Rule("definition", name, (fact,), member(node))


def _has_self(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, flag = axiom
    if value_of(flag) is True:
        yield from _has_value(axioms, (node, OWL.hasValue, "?x"))


def _counted(axioms: Axioms, restriction: str) -> str:
    return axioms.get(restriction, OWL.onClass, OWL.onDataRange) or THING


def _at_least(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, count = axiom
    if number_of(count) == 1:
        yield from _some_values(axioms, (node, OWL.someValuesFrom, _counted(axioms, node)))


def _at_most(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, count = axiom
    name, filler = axioms.owner(node), _counted(axioms, node)
    if is_data_range(axioms, filler):
        return

    def counts(value: str) -> tuple[Triple, ...]:
        return (_link_of(axioms, node, value), *(member(filler, value) if filler != THING else ()))

    if number_of(count) == 0:
        yield Rule("max-cardinality", name, member(node) + counts("?y"), ())
    elif number_of(count) == 1:
        yield from at_most_one("max-cardinality", name, member(node) + counts("?y") + counts("?z"))


def _disjoint(axioms: Axioms, classes: list[str], axiom: Triple) -> Iterator[Rule]:
    kind = "complement" if axiom[1] == OWL.complementOf else "disjoint-classes"
    for first, second in combinations(classes, 2):
        yield Rule(kind, axioms.owner(first), member(first) + member(second), (), axioms=(axiom,))


def _disjoint_pair(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    return _disjoint(axioms, [axiom[0], axiom[2]], axiom)


def _all_disjoint(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    return _disjoint(axioms, axioms.members(axioms.one(axiom[0], OWL.members)), axiom)


def _disjoint_union(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    yield from _union(axioms, axiom)
    yield from _disjoint(axioms, axioms.members(axiom[2]), axiom)


def _key(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, listed = axiom
    shared = tuple(
        link(axioms, holder, key, f"?key {place}")
        for place, key in enumerate(axioms.members(listed))
        for holder in ("?x", "?y")
    )
    if shared:
        body = shared + (member(node) + member(node, "?y") if node != THING else ())
        named = (Builtin("is IRI", ("?x",)), Builtin("is IRI", ("?y",)))
        same = (("?x", OWL.sameAs, "?y"),)
        yield Rule("key", axioms.owner(node), body, same, (distinct("?x", "?y"), *named), (axiom,))


# By predicate or type. Of two proofs with the same depth, the earlier entry's is kept.
CLASS_COMPILERS: dict[str, Callable[[Axioms, Triple], Iterator[Rule]]] = {
    SUBCLASS: _subclass,
    OWL.equivalentClass: _equivalent,
    OWL.intersectionOf: _intersection,
    OWL.unionOf: _union,
    OWL.disjointUnionOf: _disjoint_union,
    OWL.oneOf: _one_of,
    OWL.someValuesFrom: _some_values,
    OWL.allValuesFrom: _all_values,
    OWL.hasValue: _has_value,
    OWL.hasSelf: _has_self,
    OWL.minCardinality: _at_least,
    OWL.minQualifiedCardinality: _at_least,
    OWL.maxCardinality: _at_most,
    OWL.maxQualifiedCardinality: _at_most,
    OWL.cardinality: _at_most,
    OWL.qualifiedCardinality: _at_most,
    OWL.complementOf: _disjoint_pair,
    OWL.disjointWith: _disjoint_pair,
    OWL.AllDisjointClasses: _all_disjoint,
    OWL.hasKey: _key,
}
