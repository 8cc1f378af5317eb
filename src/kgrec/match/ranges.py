"""The numeric side of a wish: bounds, units and ranges."""

import re
from dataclasses import replace

from kgrec.errors import KgrecError
from kgrec.kg.catalogue import NumberAttribute
from kgrec.kg.tables.quantities import parse_quantity, tidy
from kgrec.match.preferences import Range
from kgrec.ontology.names import name_key
from kgrec.ontology.units import unit_key

_BETWEEN = re.compile(r"(?<=\S)\s*(?:\.\.|–|(?<![eE])-|\bto\b)\s*(?=\D{0,3}\d)")
_CURRENCY_SIGNS = tuple("$€£¥₹")
_WORDED = {
    operator: re.compile(rf"(?i)({words})\s+")
    for operator, words in {
        "<": "under|below|less than|moins de|unter|menos de",
        "<=": r"up to|at most|max\.?|maximum|jusqu['’]à|bis|höchstens|hasta",
        ">": "over|above|more than|plus de|über|más de",
        ">=": r"at least|min\.?|minimum|au moins|ab|mindestens|al menos",
    }.items()
}


def read_range(attribute: NumberAttribute, operator: str, text: str) -> Range:
    if operator == "!=":
        raise KgrecError(f"{attribute.name} is a number. Compare it with <, <=, =, >= or >.")
    for worded, pattern in _WORDED.items():
        if (found := pattern.match(text)) and operator[0] in ("=", worded[0]):
            operator, text = worded, text[found.end() :]
    if operator == "=" and text.endswith("+"):
        operator, text = ">=", text[:-1]
    ends = _BETWEEN.split(text, maxsplit=1)
    if len(ends) == 2 and operator in ("=", "<="):
        return _checked(_between(attribute, *ends))
    bound = _figure(attribute, text)
    if operator == "=":
        return Range(attribute, bound, bound)
    if operator.startswith("<"):
        return Range(attribute, high=bound, high_is_strict=operator == "<")
    return Range(attribute, low=bound, low_is_strict=operator == ">")


def _between(attribute: NumberAttribute, first: str, last: str) -> Range:
    """In 20..40k mi, both the k and the unit are meant for the 20 too. In 500..20k, the k isn't."""
    high = _figure(attribute, last)
    if first[-1].isdigit():
        low = _figure(attribute, first + re.sub(r"^\D*[\d.,' ]*", " ", last))
        if low <= high:
            return Range(attribute, low, high)
    quantity = parse_quantity(last)
    return Range(attribute, _figure(attribute, first, quantity.unit if quantity else ""), high)


def overlap(first: Range, second: Range) -> Range:
    low, low_is_strict = max((r.low, r.low_is_strict) for r in (first, second))
    high, high_is_open = min((r.high, not r.high_is_strict) for r in (first, second))
    bounds = replace(first, low=low, high=high, low_is_strict=low_is_strict)
    return _checked(replace(bounds, high_is_strict=not high_is_open))


def _checked(wanted: Range) -> Range:
    is_strict = wanted.low_is_strict or wanted.high_is_strict
    if wanted.low > wanted.high or (wanted.low == wanted.high and is_strict):
        raise KgrecError(
            f"No {wanted.attribute.name} can be both from {wanted.low:.12g} and up to "
            f"{wanted.high:.12g}. Swap the bounds, or drop one."
        )
    return wanted


def _figure(attribute: NumberAttribute, text: str, default_unit: str = "") -> float:
    quantity = parse_quantity(text)
    if quantity is None:
        raise KgrecError(f"{text!r} is not a number. Write it like {attribute.name}<=100.")
    grouped = quantity.is_ambiguous and attribute.coarse
    value = quantity.value(quantity.grouping_mark if grouped else ".")
    unit = quantity.unit or default_unit
    if not unit:
        return value
    if factor := attribute.conversions.get(unit_key(unit)):
        return value if factor == 1 else tidy(value * factor)
    if attribute.unit:
        raise KgrecError(
            f"The catalogue's {attribute.name} is in {attribute.unit}, and {unit!r} doesn't "
            f"convert to that. Give the figure in {attribute.unit}."
        )
    if name_key(unit) == name_key(attribute.name) or (
        attribute.is_money and unit in _CURRENCY_SIGNS
    ):
        return value
    raise KgrecError(
        f"The catalogue doesn't say what unit its {attribute.name} is in, so {unit!r} can't be "
        "converted. Give a bare number, or set the column's unit in kgrec.toml and build again."
    )
