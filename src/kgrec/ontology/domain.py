"""What an ontology says about a catalogue's domain."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import pyoxigraph as ox

from kgrec.ontology.attributes import AttributeDefinition, read_attribute
from kgrec.ontology.index import TripleIndex, reachable
from kgrec.ontology.names import class_phrase, name_key
from kgrec.ontology.terms import KGREC, OWL, RDF, RDFS, Triple, local_name
from kgrec.ontology.units import Units

# Each built-in ontology imports the one before it.
_BUILT_IN_FILES = {"none": "core.ttl", "product": "product.ttl", "vehicle": "vehicle.ttl"}
BUILT_IN = tuple(_BUILT_IN_FILES)
_DEFINITION_PARTS = OWL.equivalentClass, OWL.intersectionOf, OWL.unionOf, RDF.first, RDF.rest


@dataclass(frozen=True)
class ClassDefinition:
    node: str
    label: str
    synonyms: tuple[str, ...]
    phrase: str
    properties: tuple[str, ...]
    """The properties that membership is worked out from."""


class Ontology:
    def __init__(self, name: str, triples: Iterable[Triple]) -> None:
        self.name = name
        self.index = TripleIndex(triples)
        self.units = Units(self.index)

    @cached_property
    def item_class(self) -> str:
        """The last one declared, so a user's own overrules a built-in one."""
        declared = [o for _, predicate, o in self.index.triples if predicate == KGREC.itemClass]
        return declared[-1] if declared else KGREC.Item

    @cached_property
    def attributes(self) -> tuple[AttributeDefinition, ...]:
        """Later files' first, and without those whose name a later one has taken over."""
        nodes = self.index.having(KGREC.name)
        found = [read_attribute(self.index, self.units, node) for node in nodes]
        specific = [attribute for attribute in found if attribute.domain]
        taken = {key for attribute in specific for key in attribute.keys}
        general = [a for a in found if not a.domain and name_key(a.name) not in taken]
        return (*specific, *general)

    @cached_property
    def negations(self) -> frozenset[str]:
        nodes = self.index.having(KGREC.negation)
        return frozenset(word for node in nodes for word in self.index.texts(node, KGREC.negation))

    def attribute(self, name: str) -> AttributeDefinition | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)

    def item_subclasses(self) -> list[str]:
        """The classes below the item class, and those that are defined by a rule."""
        index = self.index
        defined = [
            node
            for node in index.having(OWL.equivalentClass) + index.having(OWL.intersectionOf)
            if self.describe_class(node).properties
        ]
        return [node for node in index.below(self.item_class) + defined if node.startswith("<")]

    def describe_class(self, node: str) -> ClassDefinition:
        index, label = self.index, self.index.label(node)
        parts = reachable(node, self._parts_of_definition)
        return ClassDefinition(
            node=node,
            label=label,
            synonyms=tuple(dict.fromkeys([*index.spellings(node), local_name(node)])),
            phrase=index.text(node, KGREC.phrase) or class_phrase(node, label),
            properties=tuple(
                dict.fromkeys(p for part in parts for p in index.objects(part, OWL.onProperty))
            ),
        )

    def _parts_of_definition(self, node: str) -> list[str]:
        if node == self.item_class:
            return []
        return self.index.objects(node, *_DEFINITION_PARTS) + self.index.subjects(
            RDFS.subClassOf, node
        )


@cache
def built_in(name: str) -> Ontology:
    triples: list[Triple] = []
    for included in BUILT_IN[: BUILT_IN.index(name) + 1]:
        turtle = (files("kgrec.ontology") / "files" / _BUILT_IN_FILES[included]).read_bytes()
        triples += stable_triples(ox.parse(turtle, ox.RdfFormat.TURTLE), included)
    return Ontology(name, triples)


def stable_triples(quads: Iterable[ox.Quad], scope: str) -> list[Triple]:
    """Parsers name blank nodes at random. Number them, so that a build can be repeated."""
    blanks: dict[str, str] = {}

    def term(node: object) -> str:
        text = str(node)
        return blanks.setdefault(text, f"_:{scope}{len(blanks)}") if text[0] == "_" else text

    return [(term(quad.subject), str(quad.predicate), term(quad.object)) for quad in quads]
