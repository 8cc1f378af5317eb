"""What a column's name says besides the attribute: "Mileage (km)", "price_eur", "Price (lakh)"."""

import re
from dataclasses import dataclass

from kgrec.kg.tables.quantities import MULTIPLES
from kgrec.ontology.names import name_key, name_words
from kgrec.ontology.units import Unit, Units

_LINKS = ("in", "en", "em", "w")
_PER = frozenset(("per", "par", "pro", "por"))
# What a JSON export calls the figure beside its unit: price.amount, mileage.value.
_FILLERS = ("value", "amount", "name", "label")
_TAX = re.compile(r"(?i),? (ttc|brutto|incl?\.? vat|inkl\.? mwst\.?)$")
_THOUSANDS = re.compile(
    r"(?<![\d,.])(?:[x×]\s?1[,. ]?|(?<=[ie]n )1[,. ]?|['’])?000s?\b"
    r"|(?<=\()1[,. ]?000(?= ?(?:km|mi|[$€£]))"
    r"|(?<=[$€£₹])[kK]\b|\b[kKT](?=[$€£₹]|EUR\b|km\b)|(?<=\()[kK](?= (?:km|mi))|\bTsd\b\.?"
)


@dataclass(frozen=True)
class Header:
    stem: str
    unit: Unit | None
    multiple: int | None = None
    """What bare figures count, such as thousands."""

    @classmethod
    def parse(cls, name: str, units: Units, dimension: str | None = None) -> "Header":
        name, multiple = _without_multiple(name)
        stem, _, bracketed = name.replace("[", "(").partition("(")
        inside = bracketed.rstrip(")] ").strip().removeprefix("in ").removeprefix("en ")
        inside = _TAX.sub("", inside)
        if unit := units.find(inside, dimension):
            return cls(stem, unit, multiple)
        spaced = name.split()
        is_sign = len(spaced) > 1 and not spaced[-1].isalnum()
        if is_sign and (unit := units.find(spaced[-1], dimension)):
            return cls(_without_link(spaced[:-1]), unit, multiple)
        parts = name_words(name)
        # In a rate, such as "price per km", no one word is the figures' unit.
        for at in (-1, 0) if parts and _PER.isdisjoint(parts[1:-1]) else ():
            # One letter, or "in", is more often a word than a unit.
            is_word = len(parts[at]) < 2 or parts[at] == "in"
            unit = None if is_word else units.find(parts[at], dimension)
            # At the start, only the kind of unit that is expected: km_driven, but not ml_score.
            if unit and (at or unit.dimension == dimension):
                return cls(_without_link(parts[:-1] if at else parts[1:]) or name, unit, multiple)
        return cls(_without_link(parts) if multiple else name, None, multiple)

    @property
    def inner_key(self) -> str:
        """The attribute's own name within a nested one, such as specs.fuel or price.amount."""
        path = [key for key in map(name_key, self.stem.split(".")) if key not in _FILLERS]
        return path[-1] if path and re.search(r"\w\.\w", self.stem) else ""


def _without_link(words: list[str]) -> str:
    return " ".join(words[:-1] if len(words) > 1 and words[-1].lower() in _LINKS else words)


def _without_multiple(name: str) -> tuple[str, int | None]:
    if _THOUSANDS.search("(" + name.partition("(")[2]):
        return _THOUSANDS.sub("", name), 1000
    for word in name_words(name)[1:]:
        # Shorter ones, such as m and mil, could as well be units.
        if len(word) > 3 and (multiple := MULTIPLES.get(word)):
            return re.sub(rf"(?i)(\b(in|en) )?{word}", "", name), multiple
    return name, None
