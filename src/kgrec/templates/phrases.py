"""Figures, values and preferences in words. Every format takes them from here."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from kgrec.explain.explanation import AttributeMatch, EvidencePath, Fact, Voice
from kgrec.kg.catalogue import Attribute, ItemClass, NumberAttribute
from kgrec.kg.tables.quantities import tidy
from kgrec.match.preferences import Choice, Membership, Phrase, Preference, Range
from kgrec.templates.plain import shorten

_LEADING_SIGNS = ("$", "£", "¥", "₹", "R$")
_PREPOSITIONS = ("of", "for", "in", "by", "to", "with", "at", "from", "on", "as")
_MOST_VALUES = 4
_LONGEST_TEXT = 80


def figure(value: float, attribute: Attribute) -> str:
    """In full: a rounded figure could seem to meet a limit that it doesn't."""
    if not isinstance(attribute, NumberAttribute):
        return f"{value:,.15g}"
    # Adding 0 drops the sign of a zero, which the cache can't see.
    return _figure(float(value) + 0.0, attribute.unit, attribute.is_year, attribute.is_money)


# Caches here are keyed on plain values, since an attribute would keep its snapshot's arrays alive.
@lru_cache(maxsize=4096)
def _figure(value: float, unit: str | None, is_year: bool, is_money: bool) -> str:
    if unit and abs(value) >= 100 and round(value, 4) != value:  # the tail of a conversion
        return f"about {_figure(round(value, 2), unit, is_year, is_money)}"
    digits = f"{value:.15g}" if is_year else f"{value:,.15g}"
    if is_money and re.search(r"\.\d$", digits):
        digits += "0"
    if unit in _LEADING_SIGNS:
        return f"{unit}{digits}"
    return f"{digits}{'' if unit == '%' else ' '}{unit}" if unit else digits


def percent(share: float | None) -> str:
    """Only a full match is 100%."""
    if share is None:
        return "unknown"
    return f"{min(round(share * 100), 99 + (share >= 1))}%"


def percent_at_least(share: float) -> str:
    """Rounded down, for claims such as "higher than 90%"."""
    return f"{math.floor(tidy(share * 100))}%"


def percent_at_most(share: float) -> str:
    """Rounded up, for claims such as "in the top 9%"."""
    return f"{math.ceil(tidy(share * 100))}%"


def listing(parts: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {joiner} {parts[-1]}" if len(parts) > 1 else "".join(parts)


@lru_cache(maxsize=256)
def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("(s|x|sh|(?<!epo)ch)$", noun) else "s")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def shown_value(fact: Fact) -> str:
    value = fact.value
    if value is None:
        return "unknown"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return figure(value, fact.attribute)
    if isinstance(value, str):
        return f"“{shorten(value, _LONGEST_TEXT)}”"
    if len(value) > _MOST_VALUES:
        return listing([*value[: _MOST_VALUES - 1], f"{len(value) - _MOST_VALUES + 1} more"])
    return listing(value)


def as_verb(label: str) -> str | None:
    """What follows "it" for a property named "has parent" or "written by". None for a noun."""
    first, *rest = label.split() or [""]
    if rest and (first in ("has", "is") or (first.endswith("s") and rest[-1] in _PREPOSITIONS)):
        return label
    if label in ("likes", "dislikes", "interacted with"):
        return label
    return f"is {label}" if rest and rest[-1] in _PREPOSITIONS else None


def clause(fact: Fact) -> str:
    """The fact as the start of a sentence: "it has 7 seats", "its fuel is diesel"."""
    attribute = fact.attribute
    if fact.value is None:
        return f"its {attribute.label} is not known"
    if isinstance(attribute, ItemClass):
        return f"it is {'' if fact.value else 'not '}{attribute.phrase}"
    if attribute.wording:
        return "it " + attribute.wording.replace("{}", shown_value(fact))
    many = getattr(attribute, "is_multi_valued", False)
    return f"{_opening(attribute.label, many)} {shown_value(fact)}"


@lru_cache(maxsize=1024)
def _opening(label: str, many: bool) -> str:
    if verb := as_verb(label):
        return f"it {verb}"
    is_plural = re.search("[^suia]s$(?<!series)(?<!species)(?<!lens)", label)
    verb = ("include" if many else "are") if is_plural else ("includes" if many else "is")
    return f"its {label} {verb}"


def wanted(preference: Preference) -> str:
    if isinstance(preference, Range):
        return _wanted_range(preference)
    if isinstance(preference, Choice):
        return ("not " if preference.excluded else "") + listing(preference.labels, "or")
    if isinstance(preference, Phrase):
        return f"“{preference.text}”"
    return preference.attribute.label


def _wanted_range(wish: Range) -> str:
    low, high = figure(wish.low, wish.attribute), figure(wish.high, wish.attribute)
    if wish.low == wish.high:
        return low
    bounds = []
    if wish.low > -math.inf:
        bounds.append(f"more than {low}" if wish.low_is_strict else f"at least {low}")
    if wish.high < math.inf:
        bounds.append(f"less than {high}" if wish.high_is_strict else f"at most {high}")
    if len(bounds) == 2 and not (wish.low_is_strict or wish.high_is_strict):
        return f"{low} to {high}"
    return " and ".join(bounds)


def margin(match: AttributeMatch) -> tuple[str, str, str] | None:
    """How far a figure is from the bound that matters: the amount, the side, and the bound.

    None where the two figures say it better, as 5 seats against 7 do.
    """
    wish, value = match.preference, match.value
    if not (isinstance(wish, Range) and isinstance(value, float)):
        return None
    attribute = wish.attribute
    is_high = value >= wish.high or (value > wish.low and wish.high < math.inf)
    bound = wish.high if is_high else wish.low
    if value == bound or wish.low == wish.high or attribute.is_year or not attribute.better:
        return None
    # Rounded at the operands' precision, since subtracting leaves their noise behind.
    digits = 11 - math.floor(math.log10(max(abs(value), abs(bound))))
    amount = figure(round(abs(value - bound), digits), attribute)
    name = f"{'limit' if is_high else 'minimum'} of {figure(bound, attribute)}"
    return amount, "over" if value > bound else "under", name


def shown_match_value(match: AttributeMatch) -> str:
    """The item's side of a table row. A class shows the facts that decide it."""
    if not isinstance(match.preference, Membership):
        return shown_value(match.fact)
    facts = ", ".join(f"{fact.attribute.name} {shown_value(fact)}" for fact in match.basis)
    return shown_value(match.fact) + (f" ({facts})" if facts else "")


def path_sentence(path: EvidencePath, voice: Voice) -> str:
    took = f"You {'liked' if voice.said_liked else 'interacted with'} {path.past.title}"
    if path.is_direct:
        return f"{took}, and this one links to it: {clause(path.shared)}."
    label, value = path.shared.attribute.label, shown_value(path.shared)
    return f"{took}, which shares {value} ({label}) with this."


def preference_name(preference: Preference) -> str:
    """As in "price at most 20,000" or "eco-friendly"."""
    label = "" if isinstance(preference, Membership) else f"{preference.attribute.label} "
    return label + wanted(preference)
