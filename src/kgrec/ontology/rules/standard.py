"""The rules that hold in every ontology: equality, and what axioms imply about each other."""

from collections.abc import Callable, Iterator

from kgrec.ontology.rules.rule import SCHEMA, TYPE, Builtin, Rule, distinct, transitive
from kgrec.ontology.rules.values import value_of
from kgrec.ontology.terms import OWL, RDF, RDFS, XSD

_NAMES = {"a": TYPE, "subClassOf": RDFS.subClassOf, "subPropertyOf": RDFS.subPropertyOf}


def _rule(kind: str, body: str, head: str = "", *tests: Builtin) -> Rule:
    """Atoms are separated by commas. A bare word is a name from RDFS or OWL."""

    def term(word: str) -> str:
        return word if word[0] == "?" else _NAMES.get(word, OWL[word])

    def atoms(text: str) -> tuple[tuple[str, str, str], ...]:
        words = [atom.split() for atom in text.split(",") if atom]
        return tuple((term(s), term(p), term(o)) for s, p, o in words)

    return Rule(kind, None, atoms(body), atoms(head), tests)


def _narrower_restriction(narrow: str, wide: str, reason: str = "") -> Rule:
    """Table 9 of the OWL 2 RL rules: scm-hv, scm-svf and scm-avf."""
    body = [
        f"?{node} onProperty {link}, ?{node} {constructor} {filler}"
        for node, (link, constructor, filler) in [("r", narrow.split()), ("s", wide.split())]
    ]
    return _rule("restriction", ",".join([*body, reason]), "?r subClassOf ?s", distinct("?r", "?s"))


_TWO = distinct("?x", "?y")
_EQUALITY = [
    _rule("same-as", "?x sameAs ?y", "?y sameAs ?x"),
    transitive("same-as", OWL.sameAs),
    _rule("same-as", "?x ?p ?o, ?x sameAs ?y", "?y ?p ?o", _TWO),
    _rule("same-as", "?s ?p ?x, ?x sameAs ?y", "?s ?p ?y", _TWO),
    _rule("same-as", "?s ?x ?o, ?x sameAs ?y", "?s ?y ?o", _TWO),
    _rule("different", "?x differentFrom ?y", "?y differentFrom ?x"),
    # Whatever is both the same as and different from another comes to differ from itself.
    _rule("different", "?x differentFrom ?x"),
    _rule("nothing", "?x a Nothing"),
]
_HIERARCHIES = [
    rule
    for below, equivalent in [
        ("subClassOf", "equivalentClass"),
        ("subPropertyOf", "equivalentProperty"),
    ]
    for rule in [
        transitive(SCHEMA, _NAMES[below]),
        _rule(SCHEMA, f"?x {equivalent} ?y", f"?x {below} ?y, ?y {below} ?x"),
        _rule(SCHEMA, f"?x {below} ?y, ?y {below} ?x", f"?x {equivalent} ?y", _TWO),
    ]
]
_RESTRICTIONS = [
    _narrower_restriction("?p hasValue ?v", "?q hasValue ?v", "?p subPropertyOf ?q"),
    _narrower_restriction("?p someValuesFrom ?c", "?p someValuesFrom ?c"),
    _narrower_restriction("?p someValuesFrom ?c", "?p someValuesFrom ?d", "?c subClassOf ?d"),
    _narrower_restriction("?p someValuesFrom ?c", "?q someValuesFrom ?c", "?p subPropertyOf ?q"),
    _narrower_restriction("?p allValuesFrom ?c", "?p allValuesFrom ?c"),
    _narrower_restriction("?p allValuesFrom ?c", "?p allValuesFrom ?d", "?c subClassOf ?d"),
    _narrower_restriction("?q allValuesFrom ?c", "?p allValuesFrom ?c", "?p subPropertyOf ?q"),
]
STANDARD_RULES = [*_EQUALITY, *_HIERARCHIES, *_RESTRICTIONS]

# These would touch nearly every fact, so they run only when some rule asks about owl:Thing.
THING_RULES = [
    _rule("individual", "?x a NamedIndividual", "?x a Thing"),
    _rule("individual", "?x a ?c, ?c a Class", "?x a Thing"),
    _rule("individual", "?x ?p ?y, ?p a ObjectProperty", "?x a Thing, ?y a Thing"),
    _rule("individual", "?x ?p ?y, ?p a DatatypeProperty", "?x a Thing"),
]


def rules_for_terms(terms_matching: Callable[[str, str], list[str]]) -> Iterator[Rule]:
    """Rules that depend on which terms a graph uses.

    `terms_matching` gives those that fit one regular expression and do not fit another.
    """
    for position in terms_matching(rf"^<{RDF}_[1-9][0-9]*>$", "^$"):
        body, head = (("?x", position, "?y"),), (("?x", RDFS.member, "?y"),)
        yield Rule("container", position, body, head)
    plainly_right = rf'^"-?[0-9]+("\^\^{XSD.integer}|(\.[0-9]+)?"\^\^<{XSD}(decimal|double)>)$'
    doubtful = terms_matching(rf'"\^\^<{XSD}[a-zA-Z]+>$', plainly_right)
    if ill_typed := [term for term in doubtful if value_of(term) is None]:
        among = Builtin("among", ("?o", *ill_typed))
        yield Rule("ill-typed", None, (("?s", "?p", "?o"),), (), (among,))
