"""How well items fit a preference. Ranking and explaining both use this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isnan
from typing import Literal

import numpy as np
import polars as pl

from kgrec.arrays import Floats, Mask, Positions, row_fingerprints
from kgrec.kg.catalogue import (
    Attribute,
    Catalogue,
    CategoryAttribute,
    ItemClass,
    NumberAttribute,
    TextAttribute,
)
from kgrec.match.phrases import phrase_similarities, say_phrase
from kgrec.match.preferences import Choice, Phrase, Preference, Range
from kgrec.match.triple_similarity import WordVectors, phrase_similarity, triple_similarity
from kgrec.ontology.names import words

MatchMode = Literal["ontology", "triple"]
Status = Literal["met", "near", "missed", "unknown"]

# So that a miss, however slight, never reads as a full match.
_BEST_MISS = 0.9
_NEAR = 0.5
# A figure outside the range on its better side, such as a lower price, counts as this far off.
_BETTER_SIDE = 0.25
_FEW_VALUES = 3


@dataclass(frozen=True, eq=False)
class Fit:
    met: Mask
    closeness: Floats
    """1 where met, less for a miss, and NaN where the item's value is unknown."""
    match: Floats
    """The figure to rank by and to show. It is `closeness` unless matching by triples."""

    def statuses(self) -> list[Status]:
        return [
            "met" if met else "near" if near >= _NEAR else "unknown" if isnan(near) else "missed"
            for met, near in zip(self.met.tolist(), self.closeness.tolist(), strict=True)
        ]


def overall_match(fits: Sequence[Fit]) -> Floats:
    """The mean match. An unknown value counts as 0, so that it can't raise the mean."""
    total: Floats = sum(np.nan_to_num([fit.match for fit in fits]), np.zeros(len(fits[0].met)))
    return total / len(fits)


def scale(attribute: NumberAttribute, around: float) -> float:
    """The gap that halves a match: the catalogue's spread, or less near a small figure."""
    return max(min(attribute.spread, abs(around) / 4 or attribute.spread), attribute.step)


class Matcher:
    def __init__(
        self, catalogue: Catalogue, mode: MatchMode, vectors: Callable[[], WordVectors]
    ) -> None:
        self.catalogue = catalogue
        self._mode = mode
        self._load_vectors = vectors
        self._value_closeness = lru_cache(maxsize=256)(_value_closeness)
        self._value_similarity = lru_cache(maxsize=256)(self._similarity_to_values)

    @cached_property
    def _vectors(self) -> WordVectors:
        return self._load_vectors()

    def met(self, preference: Preference, items: Positions) -> Mask:
        """An unknown value meets nothing."""
        if isinstance(preference, Range):
            return preference.contains(preference.attribute.values[items])
        if isinstance(preference, Phrase):
            return say_phrase(preference.text, _texts(preference, items), self.catalogue.negations)
        if isinstance(preference, Choice):
            return np.equal(self._choice_closeness(preference, items), 1)
        return preference.attribute.members[items]

    def fit(self, preference: Preference, items: Positions) -> Fit:
        if isinstance(preference, Choice):
            closeness = self._choice_closeness(preference, items)
            met = closeness == 1
        else:
            met = self.met(preference, items)
            if isinstance(preference, Range):
                missed = _range_closeness(preference, items)
            elif isinstance(preference, Phrase):
                missed = _BEST_MISS * self._text_similarity(preference, items)
            else:
                missed = np.where(self._is_decidable(preference.attribute, items), 0.0, np.nan)
            closeness = np.where(met, 1.0, missed)
        if self._mode == "ontology":
            return Fit(met, closeness, closeness)
        objects = np.where(met, 1.0, self._object_similarity(preference, items, closeness))
        return Fit(met, closeness, triple_similarity(objects))

    def value_keys(self, attribute: Attribute) -> Floats:
        """A number for each item. Items with the same one fit any preference on it alike."""
        if isinstance(attribute, NumberAttribute):
            return attribute.values
        if isinstance(attribute, CategoryAttribute):
            return row_fingerprints(attribute.members)
        if isinstance(attribute, TextAttribute):
            return pl.Series(attribute.texts, dtype=pl.String).rank("dense").cast(float).to_numpy()
        assert isinstance(attribute, ItemClass)
        return 2.0 * attribute.members + self._is_decidable(
            attribute, np.arange(len(self.catalogue))
        )

    def _object_similarity(
        self, preference: Preference, items: Positions, closeness: Floats
    ) -> Floats:
        if isinstance(preference, Range):
            return 1 / (1 + _gaps(preference, items).sum(axis=0))  # type: ignore[no-any-return]
        if isinstance(preference, Phrase):
            return closeness / _BEST_MISS
        if isinstance(preference, Choice) and not preference.excluded and (closeness < 1).any():
            similarity = self._value_similarity(preference.attribute, preference.labels)
            return _BEST_MISS * _best_per_item(preference.attribute, items, similarity)
        return closeness

    def _choice_closeness(self, choice: Choice, items: Positions) -> Floats:
        closeness = self._value_closeness(choice.attribute, choice.labels, choice.excluded)
        best = _best_per_item(choice.attribute, items, closeness)
        if not choice.excluded:
            return best
        attribute = choice.attribute
        if attribute.has_tree and any(label in attribute.kinds for label in choice.labels):
            # A fuel that the ontology doesn't know may be the very one that is ruled out.
            best[(best == 0) & ~self._is_understood(attribute.name, items)] = np.nan
        return 1 - best

    def _similarity_to_values(
        self, attribute: CategoryAttribute, labels: tuple[str, ...]
    ) -> Floats:
        return np.array(
            [
                max(
                    phrase_similarity(words(label), words(value), self._vectors) for label in labels
                )
                for value in attribute.values
            ]
        )

    def _text_similarity(self, phrase: Phrase, items: Positions) -> Floats:
        return phrase_similarities(phrase.text, _texts(phrase, items), self._vectors)

    def _is_decidable(self, item_class: ItemClass, items: Positions) -> Mask:
        """Whether all that the class's definition reads is known, so that "no" can be said."""
        decidable = np.ones(len(items), bool)
        for name in item_class.depends_on:
            decidable &= self._is_understood(name, items)
        return decidable

    def _is_understood(self, name: str, items: Positions) -> Mask:
        """Whether each item has a value for the attribute that rules can act on."""
        attribute = self.catalogue.attributes.get(name)
        if isinstance(attribute, NumberAttribute):
            return ~np.isnan(attribute.values[items])
        if isinstance(attribute, CategoryAttribute):
            if not attribute.has_tree:
                return attribute.known[items]
            return np.equal(_best_per_item(attribute, items, attribute.in_tree), 1)
        if isinstance(attribute, TextAttribute):
            return np.array([attribute.texts[item] is not None for item in items], bool)
        return np.zeros(len(items), bool)


def _texts(phrase: Phrase, items: Positions) -> list[str | None]:
    return [phrase.attribute.texts[item] for item in items.tolist()]


def _gaps(wanted: Range, items: Positions) -> Floats:
    """Two rows: how far each item is below the range, and how far above it."""
    values = wanted.attribute.values[items]
    return np.maximum([wanted.low - values, values - wanted.high], 0)


def _range_closeness(wanted: Range, items: Positions) -> Floats:
    attribute = wanted.attribute
    below, above = _gaps(wanted, items)
    below = below * (_BETTER_SIDE if attribute.better == "lower" else 1)
    above = above * (_BETTER_SIDE if attribute.better == "higher" else 1)
    halvings = below / scale(attribute, wanted.low) + above / scale(attribute, wanted.high)
    closeness: Floats = _BEST_MISS * 0.5**halvings
    return closeness


def _value_closeness(
    attribute: CategoryAttribute, labels: tuple[str, ...], excluded: bool
) -> Floats:
    """For each of the attribute's values, 1 if it is one of the labels or a kind of one.

    Otherwise it is Wu and Palmer's measure, the share of their ancestry that two values have
    in common; or, for an exclusion, 1 if the value may be, or partly is, one of the labels.
    """
    closeness = np.zeros(len(attribute.values))
    closeness[[attribute.positions[label] for label in labels if label in attribute.positions]] = 1
    wanted = [
        {label, *attribute.kinds[label].ancestors} for label in labels if label in attribute.kinds
    ]
    for kind in attribute.kinds.values() if wanted else ():
        if (position := attribute.positions.get(kind.label)) is None:
            continue
        lineage = {kind.label, *kind.ancestors}
        if not lineage.isdisjoint(labels):
            closeness[position] = 1
        elif excluded:
            is_vague = any(kind.label in other for other in wanted)
            closeness[position] = is_vague or not set(kind.related).isdisjoint(labels)
        else:
            shares = (2 * len(lineage & other) / (len(lineage) + len(other)) for other in wanted)
            closeness[position] = min(max(shares), _BEST_MISS)
    return closeness


def _best_per_item(attribute: CategoryAttribute, items: Positions, by_value: Floats) -> Floats:
    """NaN for an item with no value."""
    if len(by_value) and not attribute.is_multi_valued:
        values = attribute.sole_values.take(items)
        return np.where(values < 0, np.nan, np.fmax(by_value.take(values), 0))
    best = np.where(attribute.known[items], 0.0, np.nan)
    if len(close := np.flatnonzero(by_value > 0)) <= _FEW_VALUES:
        for value in close.tolist():
            np.fmax(best, by_value[value], out=best, where=attribute.have(items, value))
        return best
    places, values = attribute.entries(items)
    np.fmax.at(best, places, by_value[values])
    return best
