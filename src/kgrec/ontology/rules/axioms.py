"""The triples that make up an ontology, indexed for compiling and readable in messages."""

from collections.abc import Iterable, Iterator

from kgrec.ontology.rules.rule import TYPE, UnsupportedError, is_blank, is_literal
from kgrec.ontology.rules.values import text_of
from kgrec.ontology.terms import OWL, RDF, RDFS, SWRL, Namespace, Triple, local_name


def _terms(namespace: Namespace, names: str) -> list[str]:
    return [namespace[name] for name in names.split()]


FACETS = {
    f"<http://www.w3.org/2001/XMLSchema#{name}>": operator
    for name, operator in [
        ("minInclusive", ">="),
        ("minExclusive", ">"),
        ("maxInclusive", "<="),
        ("maxExclusive", "<"),
        ("pattern", "has pattern"),
        ("length", "="),
        ("minLength", ">="),
        ("maxLength", "<="),
    ]
}
CONSTRUCTORS = _terms(
    OWL,
    "intersectionOf unionOf oneOf complementOf someValuesFrom allValuesFrom hasValue hasSelf "
    "maxCardinality maxQualifiedCardinality cardinality qualifiedCardinality minCardinality "
    "minQualifiedCardinality onDatatype datatypeComplementOf",
)
# Only triples with these predicates, or that give one of these types, are read as axioms.
AXIOM_PREDICATES = [
    *CONSTRUCTORS,
    *FACETS,
    *_terms(RDF, "first rest"),
    *_terms(RDFS, "subClassOf subPropertyOf domain range"),
    *_terms(
        OWL,
        "equivalentClass disjointWith disjointUnionOf hasKey equivalentProperty inverseOf "
        "propertyChainAxiom propertyDisjointWith members distinctMembers onProperty onClass "
        "onDataRange withRestrictions sourceIndividual assertionProperty targetIndividual "
        "targetValue",
    ),
    *_terms(
        SWRL,
        "body head classPredicate propertyPredicate dataRange builtin arguments argument1 "
        "argument2",
    ),
]
AXIOM_TYPES = [
    *_terms(
        OWL,
        "TransitiveProperty SymmetricProperty AsymmetricProperty ReflexiveProperty "
        "IrreflexiveProperty FunctionalProperty InverseFunctionalProperty AllDifferent "
        "AllDisjointClasses AllDisjointProperties",
    ),
    *_terms(SWRL, "Variable SameIndividualAtom DifferentIndividualsAtom"),
]
MAX_NESTING = 60
_FIRST, _REST, _NIL = RDF.first, RDF.rest, RDF.nil
_LONGEST_DESCRIPTION = 300


class Axioms:
    """Where a node has several values for one predicate, the first given is its own."""

    def __init__(self, triples: Iterable[Triple], labels: dict[str, str]) -> None:
        self.labels = labels
        self._about: dict[str, dict[str, list[str]]] = {}
        self._by_predicate: dict[str, list[Triple]] = {}
        self._descriptions: dict[str, str] = {}
        for triple in triples:
            subject, predicate, value = triple
            self._about.setdefault(subject, {}).setdefault(predicate, []).append(value)
            self._by_predicate.setdefault(value if predicate == TYPE else predicate, []).append(
                triple
            )
        marks = [*CONSTRUCTORS, OWL.onProperty, OWL.inverseOf]
        self.anonymous = {
            node for mark in marks for node, _, _ in self._by_predicate.get(mark, ())
            if is_blank(node)
        }  # fmt: skip
        self._owners = self._find_owners()

    def having(self, predicate_or_type: str) -> list[Triple]:
        """Triples in an order that does not depend on how blank nodes are labelled."""
        return sorted(self._by_predicate.get(predicate_or_type, ()), key=self.describe_triple)

    def all(self, node: str, predicate: str) -> list[str]:
        return self._about.get(node, {}).get(predicate, [])

    def get(self, node: str, *predicates: str) -> str | None:
        return next((value for each in predicates for value in self.all(node, each)), None)

    def one(self, node: str, *predicates: str) -> str:
        if value := self.get(node, *predicates):
            return value
        raise UnsupportedError(f"it lacks {local_name(predicates[0])}")

    def cells(self, start: str) -> list[str]:
        cells: dict[str, None] = {}
        while start != _NIL:
            rest = self.get(start, _REST)
            if start in cells or rest is None or not self.all(start, _FIRST):
                raise UnsupportedError("its list is broken")
            cells[start] = None
            start = rest
        return list(cells)

    def members(self, start: str) -> list[str]:
        return [self.one(cell, _FIRST) for cell in self.cells(start)]

    def owner(self, node: str) -> str | None:
        """A named node itself; for a blank one, the named node whose axiom holds it."""
        return self._owners.get(node) if is_blank(node) else node

    def describe_triple(self, triple: Triple) -> str:
        return " ".join(map(self.describe, triple))

    def describe(self, node: str, depth: int = 0) -> str:
        if node not in self._descriptions:
            self._descriptions[node] = "..."  # stands in if the node contains itself
            if depth < MAX_NESTING:
                self._descriptions[node] = self._spell_out(node, depth + 1)[:_LONGEST_DESCRIPTION]
        return self._descriptions[node]

    def _spell_out(self, node: str, depth: int) -> str:
        if not is_blank(node):
            return text_of(node) if is_literal(node) else local_name(node)
        if self.all(node, _FIRST):
            try:
                return f"({', '.join(self.describe(each, depth) for each in self.members(node))})"
            except UnsupportedError:
                return "(...)"
        parts = [
            f"{local_name(predicate)} {self.describe(values[0], depth)}"
            for predicate, values in sorted(self._about.get(node, {}).items())
            if predicate not in (RDFS.subClassOf, OWL.equivalentClass)
        ]
        return f"[{'; '.join(parts)}]"

    def _find_owners(self) -> dict[str, str]:
        def parts(node: str) -> Iterator[str]:
            for values in self._about.get(node, {}).values():
                yield from filter(is_blank, values)

        roots = [(node, part) for node in sorted(self._about) if not is_blank(node)
                 for part in parts(node)]  # fmt: skip
        for predicate in (OWL.equivalentClass, RDFS.subClassOf):
            roots += [
                (named, node)
                for node, _, named in self._by_predicate.get(predicate, ())
                if is_blank(node) and not is_blank(named)
            ]
        owners: dict[str, str] = {}
        for owner, root in roots:
            waiting = [root]
            while waiting:
                if (node := waiting.pop()) not in owners:
                    owners[node] = owner
                    waiting.extend(parts(node))
        return owners
