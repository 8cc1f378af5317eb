"""Preferences inferred from the items that a person took to."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import filterfalse

import numpy as np

from kgrec.arrays import Positions
from kgrec.kg.catalogue import Catalogue, CategoryAttribute, ItemClass, NumberAttribute
from kgrec.kg.tables.quantities import tidy
from kgrec.match.matcher import scale
from kgrec.match.preferences import Choice, Membership, Preference, Range

_MOST_VALUES = 3
# A taste is something that the person picks at least this much more often than chance would.
_LEAST_LIFT = 1.25
_LEAST_SHARE = 0.15
# An ontology's attributes are the ones that people in its domain care about.
_CURATED_WEIGHT = 2

_Taste = tuple[float, Preference]


def infer_tastes(
    catalogue: Catalogue, items: Positions, most: int, leaving: Collection[str] = ()
) -> tuple[Preference, ...]:
    """The most marked tastes, in the catalogue's order, except on the attributes in `leaving`."""
    if not len(items):
        return ()
    found = [_usual_range(a, items) for a in catalogue.numbers if a.name not in leaving]
    found += [_usual_values(a, items) for a in catalogue.categories if a.name not in leaving]
    # One class at most, since classes restate each other and the attributes.
    classes = [
        _usual_class(c, items)
        for c in catalogue.classes
        if {c.name, *c.depends_on}.isdisjoint(leaving)
    ]
    found.append(max(filter(None, classes), key=lambda taste: taste[0], default=None))
    tastes = [taste for taste in found if taste]
    strengths = [s * (_CURATED_WEIGHT if taste.attribute.curated else 1) for s, taste in tastes]
    strongest = np.argsort(np.negative(strengths), kind="stable")[: max(most, 0)]
    return tuple(tastes[place][1] for place in sorted(strongest))


def _strength(share: float, base_share: float) -> float:
    """The person's share times the log of its lift, capped so that rarity alone can't win."""
    return share * math.log(min(share / base_share, 8))


def _usual_range(attribute: NumberAttribute, items: Positions) -> _Taste | None:
    values = sorted(filterfalse(math.isnan, attribute.values[items].tolist()))
    if not values:
        return None
    trimmed = len(values) // 10
    low, high = float(values[trimmed]), float(values[-1 - trimmed])
    width = scale(attribute, (low + high) / 2)
    if width > attribute.step:
        # One or two items give a point, not a range: leave room around it, in round figures.
        room = max(width - (high - low), 0) / 2
        grain = max(10.0 ** math.floor(math.log10(width / 2)), 1 if attribute.is_year else 0)
        known = attribute.sorted_values
        low = tidy(math.floor(max(low - room, min(low, known[0])) / grain) * grain)
        high = tidy(math.ceil(min(high + room, max(high, known[-1])) / grain) * grain)
    share = (bisect_right(values, high) - bisect_left(values, low)) / len(values)
    base_share = attribute.share_between(low, high)
    if not share or not base_share or share < _LEAST_LIFT * base_share:
        return None
    return _strength(share, base_share), Range(attribute, low, high, source="inferred")


def _usual_class(item_class: ItemClass, items: Positions) -> _Taste | None:
    count = int(np.count_nonzero(item_class.members[items]))
    share, base_share = count / len(items), item_class.count / len(item_class.members)
    if count < 2 or count == item_class.count or share < max(_LEAST_LIFT * base_share, 0.5):
        return None
    return _strength(share, base_share), Membership(item_class, source="inferred")


def _frequent(values: Positions, least: int) -> Iterator[tuple[int, int]]:
    """In ascending order, each value that comes at least so often, with its count."""
    ordered = np.sort(values)
    later = ordered[least - 1 :]
    repeated = later[later == ordered[: len(later)]]
    return ((value, extra + least - 1) for value, extra in Counter(repeated.tolist()).items())


def _usual_values(attribute: CategoryAttribute, items: Positions) -> _Taste | None:
    _, taken = attribute.entries(items)
    described = int(np.count_nonzero(attribute.known[items]))
    least_count = 2 if len(items) > 2 else 1
    strengths = {}
    for value, count in _frequent(taken, max(least_count, int(_LEAST_SHARE * described))):
        holders = attribute.counts.item(value)
        share, base_share = count / described, holders / attribute.known_count
        # With no holders besides the person's own items, nothing could match.
        if share >= max(_LEAST_LIFT * base_share, _LEAST_SHARE) and holders > count:
            strengths[attribute.values[value]] = _strength(share, base_share)
    if not strengths:
        return None
    labels = sorted(strengths, key=lambda label: -strengths[label])[:_MOST_VALUES]
    # A value that few items have says little about a person whose other items lack the attribute.
    strength = strengths[labels[0]] * described / len(items)
    return strength, Choice(attribute, tuple(labels), source="inferred")
