"""A proof about an item, with the catalogue's own names and units in place of RDF terms."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote

from kgrec.kg.catalogue import Attribute, ItemClass, NumberAttribute
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.tables.quantities import tidy
from kgrec.ontology.names import name_words, with_article
from kgrec.ontology.terms import RDF, RDFS, Triple, lexical_form, local_name

if TYPE_CHECKING:
    from kgrec.kg.reasoning import Condition, Proof

_Link = Literal["type", "subclass", "kind", "property"]


@dataclass(frozen=True)
class Comparison:
    """A test that a statement's value passed, such as `< 50000`."""

    operator: str
    limit: float | str


@dataclass(frozen=True)
class Derivation:
    """One statement and, unless it was stated, the statements that it follows from."""

    triple: Triple
    subject: str | None
    """None is the item that is being explained."""
    link: _Link
    """`kind` places a value in its tree, and `type` anything else in a class."""
    attribute: Attribute
    """The property or, for the other links, the class."""
    value: float | str | None
    rule: str | None
    premises: tuple["Derivation", ...]
    comparisons: tuple[Comparison, ...]
    is_obvious: bool
    """Such as that a vehicle is a vehicle: part of the proof, but not worth saying."""


class Deriver:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._catalogue = snapshot.catalogue

    @cached_property
    def _attributes(self) -> dict[str, Attribute]:
        return {attribute.node: attribute for attribute in self._catalogue.attributes.values()}

    def membership(self, item: int, item_class: ItemClass) -> Derivation:
        node = self._catalogue.nodes[item]
        proof = self._snapshot.closure.proof((node, RDF.type, item_class.node))
        assert proof is not None, "the catalogue's classes come from the same graph"
        return self._derive(proof, node, ())

    def _derive(self, proof: "Proof", item: str, tests: tuple["Condition", ...]) -> Derivation:
        subject, predicate, object_ = proof.triple
        link: _Link = "property"
        if predicate == RDFS.subClassOf:
            link = "subclass"
        elif predicate == RDF.type:
            link = "kind" if subject in self._snapshot.kinds else "type"
        attribute = self._attribute(predicate if link == "property" else object_, link)
        value = self._value(object_, attribute) if link == "property" else None
        is_universal = link == "type" and subject == item and object_ not in self._attributes
        return Derivation(
            triple=proof.triple,
            subject=None if subject == item else self._name(subject),
            link=link,
            attribute=attribute,
            value=value,
            rule=proof.rule,
            premises=tuple(self._derive(p, item, proof.conditions) for p in proof.premises),
            comparisons=tuple(
                Comparison(test.operator, self._value(test.limit, attribute))
                for test in tests
                if test.value == object_ and test.limit and not test.result
            ),
            is_obvious=is_universal or (link == "kind" and subject == object_),
        )

    def _attribute(self, node: str, link: _Link) -> Attribute:
        if node in self._attributes:
            return self._attributes[node]
        label = self._name(node)
        wording = None if link == "property" else f"is {with_article(label)}"
        return Attribute(name=label, label=label, node=node, wording=wording)

    def _name(self, node: str) -> str:
        return self._snapshot.labels.get(node) or " ".join(name_words(unquote(local_name(node))))

    def _value(self, term: str, attribute: Attribute) -> float | str:
        if not term.startswith('"'):
            return self._name(term)
        text = lexical_form(term)
        if not isinstance(attribute, NumberAttribute):
            return text
        try:
            figure = float(text)
        except ValueError:
            return text
        return figure if attribute.graph_factor == 1 else tidy(figure / attribute.graph_factor)
