"""The items' subgraphs as arrays, which is what ranking and explaining read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask, Positions
from kgrec.kg import sparse_rows
from kgrec.kg.vocabulary import Vocabulary

_CREDIBLE_GAPS = 100


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Attribute:
    name: str
    """What users type in a wish."""
    label: str
    """What a sentence calls it."""
    node: str = ""
    """Its property in the graph."""
    synonyms: tuple[str, ...] = ()
    curated: bool = False
    """Whether an ontology defines it."""
    wording: str | None = None
    """What follows "it" to give a value, such as "has {} seats"."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NumberAttribute(Attribute):
    values: Floats
    """One per item, in `unit`. NaN is unknown."""
    unit: str | None = None
    conversions: Mapping[str, float] = field(default_factory=dict)
    """From each spelling of a compatible unit, the factor that gives `unit`."""
    graph_factor: float = 1.0
    """`values` times this are the graph's figures, which are in the ontology's unit."""
    graph_unit: str | None = None
    is_money: bool = False
    better: Literal["lower", "higher"] | None = None
    is_year: bool = False
    coarse: bool = False
    """Never given to three decimals, so that 12.500 is 12500."""
    limit_names: tuple[str, ...] = ()
    """Words, such as "budget", that name an upper limit on it."""
    available: Mask | None = None
    """The items that its statistics are about. None is all."""

    @cached_property
    def sorted_values(self) -> Floats:
        known = ~np.isnan(self.values)
        on_offer = known if self.available is None else known & self.available
        return np.sort(self.values[on_offer if on_offer.any() else known])

    @cached_property
    def _credible_values(self) -> Floats:
        """Without figures such as 999999999, which in a small catalogue move even quantiles."""
        distinct = np.unique(self.sorted_values)
        if not len(distinct):
            return distinct
        middle = np.quantile(distinct, 0.5, method="lower")
        usual_gap = np.quantile(np.abs(distinct - middle), 0.5, method="lower")
        reach = _CREDIBLE_GAPS * (max(usual_gap, abs(middle)) or 1)
        credible: Floats = self.sorted_values[np.abs(self.sorted_values - middle) <= reach]
        return credible

    @cached_property
    def spread(self) -> float:
        """Half the range of the middle 80%."""
        known = self._credible_values
        low, high = np.quantile(known if len(known) else 0, (0.1, 0.9))
        return float(high - low) / 2

    @cached_property
    def step(self) -> float:
        """The usual gap between neighbouring values: 1 for seats."""
        gaps = np.diff(np.unique(self._credible_values))
        return float(np.median(gaps)) if len(gaps) else 1.0

    def share_between(self, low: float, high: float) -> float:
        """The share of known values from `low` to `high`, both included."""
        known = self.sorted_values
        return int(known.searchsorted(high, "right") - known.searchsorted(low)) / len(known)


@dataclass(frozen=True)
class Kind:
    """A class in an attribute's tree, such as hybrid among fuels."""

    label: str
    synonyms: tuple[str, ...]
    ancestors: tuple[str, ...]
    """Labels of the kinds above it, without the tree's root."""
    related: tuple[str, ...] = ()
    """Labels of the kinds that it partly is, as a diesel hybrid is a diesel."""


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class CategoryAttribute(Attribute):
    values: Sequence[str]
    """Distinct labels."""
    members: csr_array
    """Items x values, 1 where the item has the value. An empty row is unknown."""
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """The ontology's tree by label, kinds that no item has included."""
    names_items: bool = False
    """Some of its values are other items, by their titles, as with "sequel of"."""
    has_tree: bool = False
    """The kinds are classes that cover the ground, so a value outside them isn't understood."""

    @cached_property
    def counts(self) -> Positions:
        """How many items have each value."""
        return np.bincount(self.members.indices, minlength=len(self.values))

    @cached_property
    def known(self) -> Mask:
        known: Mask = np.diff(self.members.indptr) > 0
        return known

    @cached_property
    def known_count(self) -> int:
        return int(self.known.sum())

    @cached_property
    def is_multi_valued(self) -> bool:
        return bool(self.members.nnz > self.known_count)

    def of_item(self, item: int) -> Positions:
        return sparse_rows.row(self.members, item)

    def entries(self, items: Positions) -> tuple[Positions, Positions]:
        """For each value of each of the items: the item's place in `items`, and the value."""
        if self.is_multi_valued:
            return sparse_rows.entries(self.members, items)
        values = self.sole_values[items]
        (places,) = (values >= 0).nonzero()
        return places, values[places]

    def have(self, items: Positions, value: int) -> Mask:
        """Whether each item has the value, without reading the items' other values."""
        holders = sparse_rows.row(self._holders, value)
        if not len(holders):
            return np.zeros(len(items), bool)
        found: Mask = (
            holders.take(holders.searchsorted(items.astype(holders.dtype)), mode="clip") == items
        )
        return found

    @cached_property
    def _holders(self) -> csr_array:
        return self.members.T.tocsr()

    @cached_property
    def sole_values(self) -> Positions:
        """Unless it `is_multi_valued`: each item's value, or -1."""
        values: Positions = self.members.indices
        if len(values) < len(self.known):
            values = np.full(len(self.known), -1, np.int32)
            values[self.known] = self.members.indices
        return values

    @cached_property
    def in_tree(self) -> Floats:
        """1 for each value that is one of the `kinds`."""
        return np.array([value in self.kinds for value in self.values], float)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {label: position for position, label in enumerate(self.values)}


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class TextAttribute(Attribute):
    texts: Sequence[str | None]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ItemClass(Attribute):
    """A class that items are stated or inferred to be in, such as eco-friendly."""

    members: Mask
    depends_on: tuple[str, ...] = ()
    """The attributes that its definition reads."""
    phrase: str = ""
    """What follows "it is": "eco-friendly", "a family car"."""

    @cached_property
    def count(self) -> int:
        return int(self.members.sum())


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Catalogue:
    items: Vocabulary
    titles: Sequence[str] = ()
    nodes: Sequence[str] = ()
    """Each item's term in the graph."""
    numbers: tuple[NumberAttribute, ...] = ()
    categories: tuple[CategoryAttribute, ...] = ()
    texts: tuple[TextAttribute, ...] = ()
    classes: tuple[ItemClass, ...] = ()
    available: Mask | None = None
    """False for an item that is sold or otherwise gone. None is all."""
    noun: str = "item"
    negations: frozenset[str] = frozenset()
    """Words that deny what follows them in a text."""

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        title = TextAttribute(name="title", label="title", texts=self.titles)
        everything = (*self.numbers, *self.categories, *self.classes, *self.texts, title)
        return {attribute.name: attribute for attribute in everything}

    @cached_property
    def on_offer(self) -> Mask:
        return np.ones(len(self), bool) if self.available is None else self.available

    def with_availability(self, available: Mask) -> "Catalogue":
        numbers = tuple(replace(attribute, available=available) for attribute in self.numbers)
        return replace(self, available=available, numbers=numbers)

    def __len__(self) -> int:
        return len(self.items)
