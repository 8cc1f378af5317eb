"""What a person wants, whether they said so or their history shows it."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from kgrec.arrays import Floats, Mask
from kgrec.kg.catalogue import CategoryAttribute, ItemClass, NumberAttribute, TextAttribute


@dataclass(frozen=True, kw_only=True)
class _Preference:
    source: Literal["stated", "inferred"] = "stated"
    required: bool = False


@dataclass(frozen=True)
class Range(_Preference):
    attribute: NumberAttribute
    low: float = -inf
    high: float = inf
    low_is_strict: bool = False
    high_is_strict: bool = False

    def contains(self, values: Floats) -> Mask:
        above = values > self.low if self.low_is_strict else values >= self.low
        below = values < self.high if self.high_is_strict else values <= self.high
        return above & below


@dataclass(frozen=True)
class Choice(_Preference):
    """Any of the values, or a kind of one; if `excluded`, none of them."""

    attribute: CategoryAttribute
    labels: tuple[str, ...]
    excluded: bool = False


@dataclass(frozen=True)
class Phrase(_Preference):
    attribute: TextAttribute
    text: str


@dataclass(frozen=True)
class Membership(_Preference):
    attribute: ItemClass


Preference = Range | Choice | Phrase | Membership
