"""The match: a person's preferences beside each item's values."""

import math

from kgrec.arrays import Positions
from kgrec.explain.explanation import AttributeMatch, Fact, Value
from kgrec.kg.catalogue import Attribute, CategoryAttribute, NumberAttribute, TextAttribute
from kgrec.match.matcher import Fit, Matcher, overall_match
from kgrec.match.person import Person
from kgrec.match.preferences import Choice, Membership, Preference


def value_of(attribute: Attribute | None, item: int) -> Value:
    if isinstance(attribute, NumberAttribute):
        figure = float(attribute.values[item])
        return None if math.isnan(figure) else figure
    if isinstance(attribute, CategoryAttribute):
        return tuple(attribute.values[value] for value in attribute.of_item(item).tolist()) or None
    if isinstance(attribute, TextAttribute):
        return attribute.texts[item]
    return None


def match_items(
    matcher: Matcher, person: Person, items: Positions
) -> list[tuple[float | None, tuple[AttributeMatch, ...]]]:
    """For each item, the overall match and the match on each attribute."""
    preferences = (*person.stated, *person.tastes)
    if not preferences:
        return [(None, ())] * len(items)
    fits = [matcher.fit(preference, items) for preference in preferences]
    pairs = list(zip(preferences, fits, strict=True))
    return [
        (overall, tuple(_match(matcher, preference, fit, place, item) for preference, fit in pairs))
        for place, (item, overall) in enumerate(
            zip(items.tolist(), overall_match(fits).tolist(), strict=True)
        )
    ]


def _match(
    matcher: Matcher, preference: Preference, fit: Fit, place: int, item: int
) -> AttributeMatch:
    status = fit.status(place)
    match = None if status == "unknown" else float(fit.match[place])
    if not isinstance(preference, Membership):
        return AttributeMatch(preference, value_of(preference.attribute, item), status, match)
    basis = []
    for name in preference.attribute.depends_on:
        attribute = matcher.catalogue.attributes.get(name)
        attribute = attribute or Attribute(name=name, label=name.replace("_", " "))
        basis.append(Fact(attribute, value_of(attribute, item)))
    value = None if status == "unknown" else status == "met"
    return AttributeMatch(preference, value, status, match, tuple(basis))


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
