"""Individuals that are known to differ, without listing every such pair in the graph."""

from collections.abc import Iterator, Sequence

from kgrec.ontology.rules.axioms import Axioms
from kgrec.ontology.rules.rule import TYPE, Builtin, Rule, distinct
from kgrec.ontology.terms import OWL, RDF, Triple

_DIFFERENT = OWL.differentFrom


def asks_for_difference(rule: Rule) -> bool:
    return rule.kind in ("swrl", "construct") and any(atom[1] == _DIFFERENT for atom in rule.body)


def all_different(axioms: Axioms, axiom: Triple, *, spell_out: bool) -> Iterator[Rule]:
    """The pairs grow with the square of the list, so they are spelt out only when asked for."""
    listed = axioms.one(axiom[0], OWL.members, OWL.distinctMembers)

    def two_of(terms: list[str]) -> tuple[Builtin, ...]:
        among = (Builtin("among", (variable, *terms)) for variable in ("?x", "?y"))
        return (*among, distinct("?x", "?y"))

    same = (("?x", OWL.sameAs, "?y"),)
    yield Rule("different", None, same, (), two_of(axioms.members(listed)), (axiom,))
    if spell_out:
        body = (("?x", RDF.first, "?a"), ("?y", RDF.first, "?b"))
        yield Rule(
            "different",
            None,
            body,
            (("?a", _DIFFERENT, "?b"),),
            two_of(axioms.cells(listed)),
            (axiom,),
        )


def implied_differences(asking: Rule, rules: Sequence[Rule]) -> Iterator[Rule]:
    """For each differentFrom atom of a user's rule, rules that infer it for the pairs it needs.

    Two individuals differ if their classes are disjoint, or if a functional property gives them
    different values. The rest of the user's rule narrows down which pairs are tried.
    """
    context = tuple(atom for atom in asking.body if atom[1] != _DIFFERENT)
    for atom in asking.body:
        first, predicate, second = atom
        for rule in rules if predicate == _DIFFERENT else ():
            for evidence in _ways_to_differ(rule, first, second):
                yield Rule("different", rule.name, context + evidence, (atom,), axioms=rule.axioms)


def _ways_to_differ(rule: Rule, first: str, second: str) -> Iterator[tuple[Triple, ...]]:
    if rule.kind in ("disjoint-classes", "complement"):
        one, other = (atom[2] for atom in rule.body)
        yield (first, TYPE, one), (second, TYPE, other)
        yield (first, TYPE, other), (second, TYPE, one)
    elif rule.kind in ("functional", "inverse-functional") and rule.head:
        holder, link, _ = rule.body[0]
        facts = [(first, link, "?value 1"), (second, link, "?value 2")]
        if holder != "?x":
            facts = [(value, link, each) for each, _, value in facts]
        yield *facts, ("?value 1", _DIFFERENT, "?value 2")
