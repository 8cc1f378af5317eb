"""The match: a person's preferences beside each item's values."""

import math

import numpy as np

from kgrec.arrays import Positions
from kgrec.explain.explanation import AttributeMatch, Fact, Value
from kgrec.kg.catalogue import (
    Attribute,
    Catalogue,
    CategoryAttribute,
    ItemClass,
    NumberAttribute,
    TextAttribute,
)
from kgrec.match.matcher import Fit, Matcher, overall_match
from kgrec.match.person import Person
from kgrec.match.preferences import Choice, Membership, Preference


def value_of(attribute: Attribute | None, item: int) -> Value:
    return _values_of(attribute, np.array([item]))[0]


def _values_of(attribute: Attribute | None, items: Positions) -> list[Value]:
    if isinstance(attribute, NumberAttribute):
        return [None if math.isnan(x) else float(x) for x in attribute.values[items].tolist()]
    if isinstance(attribute, CategoryAttribute):
        labels = attribute.values
        if not attribute.is_multi_valued:
            return [(labels[v],) if v >= 0 else None for v in attribute.sole_values[items].tolist()]
        rows = (attribute.of_item(item).tolist() for item in items.tolist())
        return [tuple([labels[value] for value in row]) or None for row in rows]
    if isinstance(attribute, TextAttribute):
        return [attribute.texts[item] for item in items.tolist()]
    return [None] * len(items)


def match_items(
    matcher: Matcher, person: Person, items: Positions
) -> list[tuple[float | None, tuple[AttributeMatch, ...]]]:
    """For each item, the overall match and the match on each attribute."""
    preferences = (*person.stated, *person.tastes)
    if not preferences:
        return [(None, ())] * len(items)
    fits = [matcher.fit(preference, items) for preference in preferences]
    columns = [_matches(matcher, *pair, items) for pair in zip(preferences, fits, strict=True)]
    return list(zip(overall_match(fits).tolist(), zip(*columns, strict=True), strict=True))


def _matches(
    matcher: Matcher, preference: Preference, fit: Fit, items: Positions
) -> list[AttributeMatch]:
    statuses, figures = fit.statuses(), fit.match.tolist()
    if isinstance(preference, Membership):
        values: list[Value] = [None if each == "unknown" else each == "met" for each in statuses]
        bases = _bases(matcher.catalogue, preference.attribute, items)
    else:
        values, bases = _values_of(preference.attribute, items), [()] * len(items)
    return [
        AttributeMatch(preference, value, status, None if status == "unknown" else figure, basis)
        for value, status, figure, basis in zip(values, statuses, figures, bases, strict=True)
    ]


def _bases(catalogue: Catalogue, item_class: ItemClass, items: Positions) -> list[tuple[Fact, ...]]:
    read = [
        catalogue.attributes.get(name) or Attribute(name=name, label=name.replace("_", " "))
        for name in item_class.depends_on
    ]
    facts = [[Fact(each, value) for value in _values_of(each, items)] for each in read]
    return list(zip(*facts, strict=True)) or [()] * len(items)


def meeting_fact(match: AttributeMatch) -> Fact:
    """Of an item's several values, those that meet the preference."""
    wanted = match.preference
    if not (isinstance(wanted, Choice) and isinstance(match.value, tuple)) or wanted.excluded:
        return match.fact
    kinds = wanted.attribute.kinds
    meeting = tuple(
        label
        for label in match.value
        if label in wanted.labels
        or (label in kinds and not set(wanted.labels).isdisjoint(kinds[label].ancestors))
    )
    return Fact(wanted.attribute, meeting)
