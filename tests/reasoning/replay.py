"""Checks a proof step by step against the ontology. It shares no code with the reasoner.

A step must follow from its own premises and the ontology's axioms, passing only through
anonymous classes, so a missing premise fails.
"""

from collections import defaultdict
from decimal import Decimal
from itertools import product

RDF = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#{}>".format
RDFS = "<http://www.w3.org/2000/01/rdf-schema#{}>".format
OWL = "<http://www.w3.org/2002/07/owl#{}>".format
A, SAME, THING = RDF("type"), OWL("sameAs"), OWL("Thing")
SUBCLASS, SUBPROPERTY = RDFS("subClassOf"), RDFS("subPropertyOf")
FACETS = {"minInclusive": Decimal.__ge__, "maxExclusive": Decimal.__lt__}


class Replay:
    def __init__(self, stated):
        self.stated = set(stated)
        self.values = defaultdict(list)
        self.pairs = defaultdict(list)
        for subject, predicate, value in stated:
            self.values[subject, predicate].append(value)
            self.pairs[predicate].append((subject, value))
        self.checked = set()

    def holds(self, proof):
        if proof.rule is None:
            return proof.triple in self.stated and not proof.premises
        given = frozenset(premise.triple for premise in proof.premises)
        if (proof.triple, given) not in self.checked:
            if not (self.follows(proof.triple, given) and all(map(self.holds, proof.premises))):
                return False
            self.checked.add((proof.triple, given))
        return True

    def follows(self, goal, given):
        known = set(given)
        while goal not in (drawn := {*self.cited(known), *self.defined(known)}):
            hidden = {triple for triple in drawn if "_" in (triple[0][0], triple[2][0])}
            if hidden <= known:
                return False
            known |= hidden
        return True

    def items(self, cell):
        if cell == RDF("nil"):
            return []
        return [self.values[cell, RDF("first")][0], *self.items(self.values[cell, RDF("rest")][0])]

    def cited(self, known):
        """What follows from axioms that are among the premises."""
        for s, p, o in known:
            if p in (SAME, OWL("differentFrom")):
                yield o, p, s
            for equivalent, below in [("Class", SUBCLASS), ("Property", SUBPROPERTY)]:
                if p == OWL(f"equivalent{equivalent}"):
                    yield from [(s, below, o), (o, below, s)]
                if p == below and (o, p, s) in known:
                    yield s, OWL(f"equivalent{equivalent}"), o
            if p == OWL("propertyChainAxiom"):
                if self.items(o) == [s, s]:
                    yield s, A, OWL("TransitiveProperty")
                ends = {(x, x) for x, _, _ in known}
                for step in self.items(o):
                    ends = {(x, z) for x, y in ends for w, q, z in known if (w, q) == (y, step)}
                yield from ((x, s, z) for x, z in ends)
        for (s, p, o), (left, axiom, right) in product(known, known):
            if axiom == SAME:
                yield from [(right, p, o)] * (s == left) + [(s, p, right)] * (o == left)
            if (p, o) == (A, left) and axiom in (SUBCLASS, OWL("equivalentClass")):
                yield s, A, right
            if (p, o, axiom) == (A, right, OWL("equivalentClass")):
                yield s, A, left
            if p == right:
                yield from [(s, left, o)] * (axiom == OWL("equivalentProperty"))
                yield from [(o, left, s)] * (axiom == OWL("inverseOf"))
            if p == left:
                yield from [(s, right, o)] * (axiom in (SUBPROPERTY, OWL("equivalentProperty")))
                yield from [(o, right, s)] * (axiom == OWL("inverseOf"))
                yield from [(s, A, right)] * (axiom == RDFS("domain"))
                yield from [(o, A, right)] * (axiom == RDFS("range"))
                yield from [(o, p, s)] * (right == OWL("SymmetricProperty"))
            if p == axiom:
                chains = p in (SAME, SUBCLASS, SUBPROPERTY)
                if o == left and (chains or (p, A, OWL("TransitiveProperty")) in known):
                    yield s, p, right
                if s == left and (p, A, OWL("FunctionalProperty")) in known:
                    yield o, SAME, right
                if o == right and (p, A, OWL("InverseFunctionalProperty")) in known:
                    yield s, SAME, left

    def defined(self, known):
        """What follows from class expressions, which proofs do not cite."""
        things = {term for s, _, o in known for term in (s, o)}
        for predicate in (SUBCLASS, OWL("equivalentClass"), RDFS("domain"), RDFS("range")):
            yield from ((s, predicate, o) for s, o in self.pairs[predicate] if "_" in (s[0], o[0]))
        for node, cell in self.pairs[OWL("intersectionOf")]:
            parts = self.items(cell)
            yield from ((node, SUBCLASS, part) for part in parts)
            for x in things:
                yield from [(x, A, node)] * all((x, A, part) in known for part in parts)
                yield from [(x, A, part) for part in parts] * ((x, A, node) in known)
        for node, cell in self.pairs[OWL("unionOf")]:
            for part in self.items(cell):
                yield part, SUBCLASS, node
                yield from ((x, A, node) for x in things if (x, A, part) in known)
        for node, cell in self.pairs[OWL("oneOf")]:
            yield from ((x, A, node) for x in self.items(cell))
        for node, link in self.pairs[OWL("onProperty")]:
            yield from self.restricted(node, link, known)

    def restricted(self, node, link, known):
        links = [(s, o) for s, p, o in known if p == link]
        inside = {s for s, p, o in known if (p, o) == (A, node)}
        for value in self.values[node, OWL("hasValue")]:
            yield from ((s, A, node) for s, o in links if o == value)
            yield from ((x, link, value) for x in inside)
        for filler in self.values[node, OWL("someValuesFrom")]:
            yield from ((s, A, node) for s, o in links if self.fits(o, filler, known))
        for filler in self.values[node, OWL("allValuesFrom")]:
            yield from ((o, A, filler) for s, o in links if s in inside)
        if self.values[node, OWL("maxCardinality")]:
            yield from ((y, SAME, z) for (x, y), (w, z) in product(links, links)
                        if x == w and x in inside)  # fmt: skip
        for other, other_link in self.pairs[OWL("onProperty")]:
            if self.narrower(node, link, other, other_link, known):
                yield node, SUBCLASS, other

    def narrower(self, node, link, other, other_link, known):
        for kind in ("someValuesFrom", "allValuesFrom", "hasValue"):
            links = (other_link, link) if kind == "allValuesFrom" else (link, other_link)
            if link == other_link or (links[0], SUBPROPERTY, links[1]) in known:
                for own, wide in product(
                    self.values[node, OWL(kind)], self.values[other, OWL(kind)]
                ):
                    if own == wide or (kind != "hasValue" and (own, SUBCLASS, wide) in known):
                        return True
        return False

    def fits(self, value, filler, known):
        for cell in self.values[filler, OWL("withRestrictions")]:
            return value[0] == '"' and all(
                test(Decimal(value.split('"')[1]), Decimal(limit.split('"')[1]))
                for facet in self.items(cell)
                for name, test in FACETS.items()
                for limit in self.values[facet, f"<http://www.w3.org/2001/XMLSchema#{name}>"]
            )
        return filler == THING or (value, A, filler) in known
