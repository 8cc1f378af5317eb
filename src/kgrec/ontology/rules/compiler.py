"""A whole ontology compiled to rules."""

from collections.abc import Iterator, Sequence

from kgrec.ontology.rules.axioms import SWRL, Axioms
from kgrec.ontology.rules.classes import CLASS_COMPILERS, THING
from kgrec.ontology.rules.properties import PROPERTY_COMPILERS
from kgrec.ontology.rules.rule import Builtin, Rule, Skipped, UnsupportedError, distinct
from kgrec.ontology.rules.standard import STANDARD_RULES, THING_RULES
from kgrec.ontology.rules.swrl import swrl_name, swrl_rules
from kgrec.ontology.terms import OWL, RDF, Triple

_COMPILERS = {**CLASS_COMPILERS, **PROPERTY_COMPILERS, SWRL.body: swrl_rules}


def compile_axioms(
    axioms: Axioms, constructs: Sequence[Rule] = ()
) -> tuple[list[Rule], list[Skipped]]:
    """Every rule to run, in order of preference, and the axioms that could not be used at all."""
    rules: list[Rule] = []
    skipped: list[Skipped] = []

    def add(axiom: Triple, compiled: Iterator[Rule]) -> None:
        try:
            rules.extend(list(compiled))
        except UnsupportedError as reason:
            is_swrl = axiom[1] == SWRL.body
            what = swrl_name(axioms, axiom[0]) if is_swrl else axioms.describe_triple(axiom)
            skipped.append(Skipped(f"{what}: {reason}"))

    for key, compiler in _COMPILERS.items():
        for axiom in axioms.having(key):
            add(axiom, compiler(axioms, axiom))
    rules += constructs
    users_rules = [rule for rule in rules if rule.kind in ("swrl", "construct")]
    asked = any(atom[1] == OWL.differentFrom for rule in users_rules for atom in rule.body)
    for axiom in axioms.having(OWL.AllDifferent):
        add(axiom, _all_different(axioms, axiom, spell_out=asked))
    if any(atom[2] == THING for rule in rules for atom in rule.body):
        rules += THING_RULES
    return [*rules, *STANDARD_RULES], skipped


def _all_different(axioms: Axioms, axiom: Triple, *, spell_out: bool) -> Iterator[Rule]:
    """The pairs grow with the square of the list, so they are spelt out only for a user's rule."""
    listed = axioms.one(axiom[0], OWL.members, OWL.distinctMembers)

    def two_of(terms: list[str]) -> tuple[Builtin, ...]:
        among = (Builtin("among", (variable, *terms)) for variable in ("?x", "?y"))
        return (*among, distinct("?x", "?y"))

    same = (("?x", OWL.sameAs, "?y"),)
    yield Rule("different", None, same, (), two_of(axioms.members(listed)), (axiom,))
    if spell_out:
        body = (("?x", RDF.first, "?a"), ("?y", RDF.first, "?b"))
        head = (("?a", OWL.differentFrom, "?b"),)
        yield Rule("different", None, body, head, two_of(axioms.cells(listed)), (axiom,))
