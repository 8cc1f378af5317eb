"""A proof about an item, with the catalogue's own names and units in place of RDF terms."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote

from kgrec.kg.catalogue import Attribute, ItemClass, NumberAttribute
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.tables.quantities import tidy
from kgrec.kg.vocabulary import Vocabulary
from kgrec.ontology.names import class_phrase, name_words
from kgrec.ontology.rules.values import number_of
from kgrec.ontology.terms import (
    INTERACTION_PREFIX,
    KGREC,
    RDF,
    RDFS,
    Triple,
    lexical_form,
    literal,
    local_name,
)

if TYPE_CHECKING:
    from kgrec.kg.reasoning import Condition, Proof

# Below this a proof lists just its stated facts, as no reader follows a longer chain.
_DEEPEST = 12
_SOMEONE = KGREC.someone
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
    rule_name: str | None
    premises: tuple["Derivation", ...]
    comparisons: tuple[Comparison, ...]
    calculations: tuple[str, ...]
    """Those that its rule made, such as "21000 / 7 = 3000"."""
    is_obvious: bool
    """Such as that a vehicle is a vehicle: part of the proof, but not worth saying."""


class Deriver:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._catalogue = snapshot.catalogue
        self._items = Vocabulary(snapshot.catalogue.nodes, "item")

    @cached_property
    def _attributes(self) -> dict[str, Attribute]:
        attributes = self._catalogue.attributes
        by_node = {attribute.node: attribute for attribute in attributes.values()}
        for node, name in self._snapshot.aliases.items():
            attribute = attributes[name]
            # An alias has the catalogue's figures, and not the graph's.
            is_number = isinstance(attribute, NumberAttribute)
            by_node[node] = replace(attribute, graph_factor=1.0) if is_number else attribute  # type: ignore[call-arg]
        return by_node

    def _title(self, node: str) -> str | None:
        item = self._items.exact(node)
        return None if item is None else self._catalogue.titles[item]

    def membership(self, item: int, item_class: ItemClass) -> Derivation | None:
        """None for an item that an update has taken out of the graph."""
        node = self._catalogue.nodes[item]
        proof = self._snapshot.closure.proof((node, RDF.type, item_class.node))
        return self._derive(proof, node, ()) if proof else None

    def derive(self, proof: "Proof", tests: tuple["Condition", ...] = ()) -> Derivation:
        """With every subject named. `tests` are those that the step above made on it."""
        return self._derive(proof, None, tests)

    def _derive(
        self, proof: "Proof", item: str | None, tests: tuple["Condition", ...], depth: int = 0
    ) -> Derivation:
        subject, predicate, object_ = triple = (
            self._anonymous(proof.triple) if item else proof.triple
        )
        link: _Link = "property"
        if predicate == RDFS.subClassOf:
            link = "subclass"
        elif predicate == RDF.type:
            link = "kind" if subject in self._snapshot.kinds else "type"
        attribute = self._attribute(predicate if link == "property" else object_, link)
        value = self._value(object_, attribute) if link == "property" else None
        premises = proof.premises if depth < _DEEPEST else _stated_facts(proof)
        is_universal = link == "type" and object_ in self._snapshot.item_classes
        return Derivation(
            triple=triple,
            subject=None if subject == item else self.name(subject),
            link=link,
            attribute=attribute,
            value=value,
            rule=proof.rule,
            rule_name=proof.rule_name and self.name(proof.rule_name),
            premises=tuple(self._derive(p, item, proof.conditions, depth + 1) for p in premises),
            comparisons=tuple(
                Comparison(test.operator, self._value(test.limit, attribute))
                for test in tests
                if test.value == object_ and test.limit and not test.result
            ),
            calculations=tuple(self._calculations(proof)),
            is_obvious=is_universal or (link == "kind" and subject == object_),
        )

    def _calculations(self, proof: "Proof") -> Iterator[str]:
        """With the tests on their results, and any figure that the rule had in another unit."""
        results = {step.result for step in proof.conditions if step.result}
        used = {
            term for step in proof.conditions if step.result for term in (step.value, step.limit)
        }
        for _, predicate, value in (premise.triple for premise in proof.premises):
            attribute = self._attributes.get(predicate)
            if (
                value in used
                and isinstance(attribute, NumberAttribute)
                and attribute.graph_factor != 1
            ):
                yield f"that {attribute.label} is {lexical_form(value)} {attribute.graph_unit}"
        for step in proof.conditions:
            if step.result or not results.isdisjoint((step.value, step.limit)):
                parts = step.value, step.operator, step.limit, step.result and "=", step.result
                yield " ".join(lexical_form(p) if p[0] == '"' else p for p in parts if p)

    def _anonymous(self, triple: Triple) -> Triple:
        """A rule may read the log, but a buyer's explanation never names another user."""
        subject, predicate, object_ = triple
        is_personal = (
            term in self._users or term.startswith(INTERACTION_PREFIX) for term in triple[::2]
        )
        hides_subject, hides_object = is_personal
        is_telling = object_[0] == '"' and number_of(object_) is None
        if hides_subject and (is_telling or predicate == KGREC.id):
            object_ = literal("withheld")
        return (
            _SOMEONE if hides_subject else subject,
            predicate,
            _SOMEONE if hides_object else object_,
        )

    @cached_property
    def _users(self) -> set[str]:
        return set(self._snapshot.user_nodes)

    def _attribute(self, node: str, link: _Link) -> Attribute:
        if node in self._attributes:
            return self._attributes[node]
        label = self._snapshot.labels.get(node) or " ".join(name_words(unquote(local_name(node))))
        wording = None if link == "property" else f"is {class_phrase(node, label)}"
        return Attribute(name=label, label=label, node=node, wording=wording)

    def name(self, node: str) -> str:
        if node[0] != "<":
            return "an unnamed thing" if node[0] == "_" else node
        own = self._attributes.get(node)
        name = own.label if own else self._snapshot.labels.get(node) or self._title(node)
        return name or unquote(local_name(node)).replace("_", " ")

    def _value(self, term: str, attribute: Attribute) -> float | str:
        if not term.startswith('"'):
            return self.name(term)
        text = lexical_form(term)
        if not isinstance(attribute, NumberAttribute) or (number := number_of(term)) is None:
            return text
        factor = attribute.graph_factor
        return float(number) if factor == 1 else tidy(float(number) / factor)


def _stated_facts(proof: "Proof") -> tuple["Proof", ...]:
    steps, seen = list(proof.premises), {premise.triple for premise in proof.premises}
    for step in steps:
        steps += [premise for premise in step.premises if premise.triple not in seen]
        seen.update(premise.triple for premise in step.premises)
    return tuple(step for step in steps if step.rule is None)
