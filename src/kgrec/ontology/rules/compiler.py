"""A whole ontology compiled to rules."""

from collections.abc import Iterator, Sequence

from kgrec.ontology.rules.axioms import Axioms
from kgrec.ontology.rules.classes import CLASS_COMPILERS, THING
from kgrec.ontology.rules.differences import all_different, asks_for_difference, implied_differences
from kgrec.ontology.rules.properties import PROPERTY_COMPILERS
from kgrec.ontology.rules.rule import Rule, Skipped, UnsupportedError
from kgrec.ontology.rules.standard import STANDARD_RULES, THING_RULES
from kgrec.ontology.rules.swrl import swrl_name, swrl_rules
from kgrec.ontology.terms import OWL, SWRL, Triple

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
    asking = list(filter(asks_for_difference, rules))
    for axiom in axioms.having(OWL.AllDifferent):
        add(axiom, all_different(axioms, axiom, spell_out=bool(asking)))
    rules += [rule for each in asking for rule in implied_differences(each, rules)]
    if any(atom[2] == THING for rule in rules for atom in rule.body):
        rules += THING_RULES
    return [*rules, *STANDARD_RULES], skipped
