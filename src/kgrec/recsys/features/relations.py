"""The catalogue's attributes as relations: links from items to values."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask
from kgrec.kg.catalogue import Attribute, Catalogue, CategoryAttribute, ItemClass, NumberAttribute

MAX_RELATIONS = 24
_BINS = 16


@dataclass(frozen=True, eq=False)
class Relation:
    """An attribute as it was at training, which can be read off any later catalogue."""

    attribute: str
    label: str
    value_count: int
    edges: Floats
    """Where a number's bins meet."""

    def links(self, catalogue: Catalogue) -> csr_array:
        """Items x values, 1 for a link. Values that came after training are left out."""
        attribute = catalogue.attributes.get(self.attribute)
        shape = len(catalogue), self.value_count
        if isinstance(attribute, CategoryAttribute):
            items, values = attribute.members[:, : self.value_count].nonzero()
        elif isinstance(attribute, NumberAttribute):
            # Each item links to both ends of its bin, so neighbouring bins share a node.
            known = np.flatnonzero(_known(attribute))
            bins = np.searchsorted(self.edges, attribute.values[known])
            items, values = np.tile(known, 2), np.concatenate([bins, bins + 1])
        elif isinstance(attribute, ItemClass):
            items = np.flatnonzero(attribute.members)
            values = np.zeros_like(items)
        else:
            return csr_array(shape, dtype=np.float32)
        return csr_array((np.ones(len(items), np.float32), (items, values)), shape=shape)

    def known(self, catalogue: Catalogue) -> Mask:
        """Items with a value, or known to be outside a class."""
        attribute = catalogue.attributes.get(self.attribute)
        if not isinstance(attribute, ItemClass):
            return np.asarray(np.diff(self.links(catalogue).indptr) > 0)
        decided = np.ones(len(catalogue), bool)
        for name in attribute.depends_on:
            decided &= _known(catalogue.attributes.get(name))
        return decided | attribute.members


def choose_relations(catalogue: Catalogue) -> tuple[Relation, ...]:
    """The attributes that best tell items apart while still joining some."""
    relations = [
        *(_relation(category, len(category.values)) for category in catalogue.categories),
        *(_binned(number) for number in catalogue.numbers if len(number.sorted_values)),
        *(_relation(item_class, 1) for item_class in catalogue.classes),
    ]
    worth = np.array([_information(relation.links(catalogue)) for relation in relations])
    best = np.sort(np.argsort(-worth, kind="stable")[:MAX_RELATIONS])
    return tuple(relations[at] for at in best if worth[at] > 0)


def _relation(attribute: Attribute, value_count: int) -> Relation:
    return Relation(attribute.name, attribute.label, value_count, np.empty(0))


def _binned(number: NumberAttribute) -> Relation:
    """Bins of about equal counts, which an absurd figure can't stretch."""
    edges = np.unique(number.sorted_values)
    if len(edges) > _BINS:
        shares = np.linspace(0, 1, _BINS + 1)[1:]
        edges = np.unique(np.quantile(number.sorted_values, shares, method="lower"))
    return Relation(number.name, number.label, len(edges) + 1, edges[:-1])


def _information(links: csr_array) -> float:
    """The entropy of the values that two or more items have."""
    counts = np.bincount(links.indices)
    shares = counts[counts > 1] / links.shape[0]
    return float(-(shares * np.log(shares)).sum())


def _known(attribute: Attribute | None) -> Mask | np.bool_:
    if isinstance(attribute, NumberAttribute):
        return ~np.isnan(attribute.values)
    if isinstance(attribute, CategoryAttribute):
        return attribute.known
    return np.bool_(attribute is not None)
