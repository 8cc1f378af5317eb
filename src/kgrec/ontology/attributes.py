"""The attributes that an ontology defines, and the values that it knows for them."""

from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Literal

from kgrec.ontology.index import TripleIndex
from kgrec.ontology.names import name_key
from kgrec.ontology.terms import KGREC, OWL, RDF, RDFS, SKOS, XSD, local_name
from kgrec.ontology.units import Unit, Units

AttributeKind = Literal["number", "category", "text"]


@dataclass(frozen=True)
class KnownValue:
    node: str
    label: str
    spellings: tuple[str, ...]
    whole_cell_spellings: tuple[str, ...]
    """Too ambiguous to count inside a text: "premium", "auto"."""
    not_before: tuple[str, ...]
    ancestors: tuple[str, ...]
    """Labels of the classes above it, without the tree's root."""
    related: tuple[str, ...]
    """Labels of the values that it partly is, as a diesel hybrid is a diesel."""
    contrasts: tuple[str, ...]
    is_class: bool


@dataclass(frozen=True)
class AttributeDefinition:
    """files/core.ttl describes the annotations behind these fields."""

    node: str
    name: str
    label: str
    kind: AttributeKind
    synonyms: tuple[str, ...] = ()
    curated: bool = False
    wording: str | None = None
    domain: str | None = None
    unit: Unit | None = None
    dimension: str | None = None
    better: Literal["lower", "higher"] | None = None
    minimum: float = -inf
    maximum: float = inf
    placeholders: tuple[float, ...] = ()
    coarse: bool = False
    is_year: bool = False
    limit_names: tuple[str, ...] = ()
    recognised_by_value: bool = False
    found_in_text: str | None = None
    not_after: tuple[str, ...] = ()
    title_place: int | None = None
    values: tuple[KnownValue, ...] = field(default=(), repr=False)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(name_key, (self.name, *self.synonyms)))

    @cached_property
    def _values_by_key(self) -> dict[str, KnownValue]:
        return {
            name_key(spelling): value
            for value in self.values
            for spelling in (*value.whole_cell_spellings, *value.spellings)
        }

    def known_value(self, cell: str) -> KnownValue | None:
        return self._values_by_key.get(name_key(cell)) if self.values else None


def read_attribute(index: TripleIndex, units: Units, node: str) -> AttributeDefinition:
    ranges = index.objects(node, RDFS.range)
    unit = next((units.by_node.get(term) for term in index.objects(node, KGREC.unit)), None)
    better = index.text(node, KGREC.better)
    title_place = index.text(node, KGREC.titlePlace)
    kind = _kind(index, node, ranges)
    return AttributeDefinition(
        node=node,
        name=index.text(node, KGREC.name) or local_name(node),
        label=index.label(node),
        kind=kind,
        synonyms=tuple(dict.fromkeys(index.spellings(node))),
        curated=True,
        wording=index.text(node, KGREC.wording),
        domain=next(iter(index.objects(node, RDFS.domain)), None),
        unit=unit,
        dimension=unit.dimension if unit else index.text(node, KGREC.dimension),
        better="lower" if better == "lower" else "higher" if better == "higher" else None,
        minimum=max(map(float, index.texts(node, KGREC.minimum)), default=-inf),
        maximum=min(map(float, index.texts(node, KGREC.maximum)), default=inf),
        placeholders=tuple(map(float, index.texts(node, KGREC.placeholder))),
        coarse=index.text(node, KGREC.coarse) == "true",
        is_year=index.text(node, KGREC.isYear) == "true",
        limit_names=tuple(index.texts(node, KGREC.limitLabel)),
        recognised_by_value=index.text(node, KGREC.recognisedByValue) == "true",
        found_in_text=index.text(node, KGREC.foundInText),
        not_after=tuple(index.texts(node, KGREC.notAfter)),
        title_place=int(title_place) if title_place else None,
        values=_values(index, ranges[0]) if ranges and kind == "category" else (),
    )


def _kind(index: TripleIndex, node: str, ranges: list[str]) -> AttributeKind:
    if OWL.DatatypeProperty not in index.objects(node, RDF.type):
        return "category"
    return "text" if XSD.string in ranges else "number"


def _values(index: TripleIndex, root: str) -> tuple[KnownValue, ...]:
    """The classes below `root`, and the individuals in any of them."""
    classes = [node for node in index.below(root) if node.startswith("<")]
    in_tree = set(classes)
    lineage = {node: index.above(node) for node in classes}
    for parent in (root, *classes):
        for individual in index.subjects(RDF.type, parent):
            lineage.setdefault(individual, [parent, *index.above(parent)])
    return tuple(
        KnownValue(
            node=node,
            label=index.label(node),
            spellings=tuple(dict.fromkeys(index.spellings(node))),
            whole_cell_spellings=(
                *index.texts(node, SKOS.hiddenLabel),
                *map(local_name, [node, *index.objects(node, SKOS.closeMatch, SKOS.exactMatch)]),
            ),
            not_before=tuple(index.texts(node, KGREC.notBefore)),
            ancestors=tuple(index.label(parent) for parent in above if parent in in_tree),
            related=tuple(map(index.label, index.objects(node, SKOS.related))),
            contrasts=tuple(index.texts(node, KGREC.contrast)),
            is_class=node in in_tree,
        )
        for node, above in lineage.items()
    )
