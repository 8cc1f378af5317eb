"""SWRL rules, in their RDF form, compiled to rules."""

from collections.abc import Iterator
from itertools import product

from kgrec.ontology.rules.axioms import Axioms
from kgrec.ontology.rules.data_ranges import Tests, value_tests
from kgrec.ontology.rules.operators import folded
from kgrec.ontology.rules.properties import link
from kgrec.ontology.rules.rule import TYPE, Builtin, Rule, UnsupportedError, is_blank, users_rule
from kgrec.ontology.terms import OWL, SWRL, Namespace, Triple, local_name

SWRLB = Namespace("http://www.w3.org/2003/11/swrlb#")
_TESTS = {
    SWRLB.equal: "=",
    SWRLB.notEqual: "!=",
    SWRLB.lessThan: "<",
    SWRLB.lessThanOrEqual: "<=",
    SWRLB.greaterThan: ">",
    SWRLB.greaterThanOrEqual: ">=",
    SWRLB.contains: "contains",
    SWRLB.startsWith: "starts with",
    SWRLB.endsWith: "ends with",
    SWRLB.matches: "matches",
}
# A calculation's first argument is its result. None stands for any number of operands.
_CALCULATIONS = {
    SWRLB.add: ("+", None),
    SWRLB.multiply: ("*", None),
    SWRLB.stringConcat: ("concat", None),
    SWRLB.subtract: ("-", 2),
    SWRLB.divide: ("/", 2),
    SWRLB.integerDivide: ("div", 2),
    SWRLB.mod: ("mod", 2),
    SWRLB.pow: ("pow", 2),
    SWRLB.unaryPlus: ("copy", 1),
    SWRLB.unaryMinus: ("negate", 1),
    SWRLB.abs: ("abs", 1),
    SWRLB.ceiling: ("ceiling", 1),
    SWRLB.floor: ("floor", 1),
    SWRLB.round: ("round", 1),
    SWRLB.stringLength: ("length", 1),
    SWRLB.lowerCase: ("lower case", 1),
    SWRLB.upperCase: ("upper case", 1),
}
_EQUALITIES = {
    SWRL.SameIndividualAtom: OWL.sameAs,
    SWRL.DifferentIndividualsAtom: OWL.differentFrom,
}


def swrl_name(axioms: Axioms, node: str) -> str:
    """The rule's IRI; for a blank one its label or, failing that, what it concludes."""
    if not is_blank(node):
        return node
    if node in axioms.labels:
        return axioms.labels[node]
    try:
        head = [_fact(axioms, atom) for atom in axioms.members(axioms.one(node, SWRL.head))]
    except UnsupportedError:
        head = []
    concluded = [axioms.describe(value if link == TYPE else link) for _, link, value in head]
    return f"rule for {', '.join(concluded)}" if concluded else "unnamed rule"


def swrl_rules(axioms: Axioms, axiom: Triple) -> Iterator[Rule]:
    node, _, listed = axiom
    facts: list[Triple] = []
    choices: list[list[Tests]] = []
    for atom in axioms.members(listed):
        if axioms.get(atom, SWRL.builtin):
            choices.append([_builtin(axioms, atom)])
        elif data_range := axioms.get(atom, SWRL.dataRange):
            value = _argument(axioms, axioms.one(atom, SWRL.argument1))
            choices.append(value_tests(axioms, data_range, value))
        else:
            facts.append(_fact(axioms, atom))
    head = [_fact(axioms, atom) for atom in axioms.members(axioms.one(node, SWRL.head))]
    for chosen in product(*choices):
        builtins = [builtin for tests in chosen for builtin in tests]
        yield users_rule("swrl", swrl_name(axioms, node), facts, head, builtins)


def _argument(axioms: Axioms, term: str) -> str:
    return f"?{term}" if SWRL.Variable in axioms.all(term, TYPE) else term


def _fact(axioms: Axioms, atom: str) -> Triple:
    if builtin := axioms.get(atom, SWRL.builtin):
        raise UnsupportedError(f"it concludes the built-in {local_name(builtin)}")
    first = _argument(axioms, axioms.one(atom, SWRL.argument1))
    if named_class := axioms.get(atom, SWRL.classPredicate):
        return (first, TYPE, named_class)
    equality = _EQUALITIES.get(axioms.get(atom, TYPE) or "")
    predicate = equality or axioms.one(atom, SWRL.propertyPredicate)
    return link(axioms, first, predicate, _argument(axioms, axioms.one(atom, SWRL.argument2)))


def _builtin(axioms: Axioms, atom: str) -> Tests:
    name = axioms.one(atom, SWRL.builtin)
    terms = [_argument(axioms, each) for each in axioms.members(axioms.one(atom, SWRL.arguments))]
    if name in _TESTS and len(terms) == 2:
        return (Builtin(_TESTS[name], tuple(terms)),)
    if name in _CALCULATIONS and len(terms) > 1:
        operator, count = _CALCULATIONS[name]
        if count is None:
            return folded(operator, terms[1:], terms[0])
        if count == len(terms) - 1:
            return (Builtin(operator, tuple(terms[1:]), terms[0]),)
    raise UnsupportedError(
        f"the built-in {local_name(name)} with {len(terms)} arguments is not supported"
    )
