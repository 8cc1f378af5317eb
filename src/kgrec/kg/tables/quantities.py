"""Figures as people type them: "45,000 km", "$19,990", "12 500 €", "20k"."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

_QUANTITY = re.compile(
    r"""(?P<sign>[-+−])?\s*
    (?P<before>[^\W\d_]{0,3}[$€£¥₹]|[A-Z]{3}(?=\s)|Rs\.?|kr\.?)?\s*(?P<late_sign>[-−])?
    (?P<digits>[0-9](?:[0-9.,'’ ]*[0-9])?|[.,][0-9]+)
    (?P<exponent>[eE][-+]?[0-9]{1,3}(?![0-9]))?
    (?:[.,][-–]*(?=\s|$))?\s*
    (?:(?P<multiple>[kK]|[lL]akhs?|[cC]rores?|[mM]illion|(?<=[0-9])M)(?![^\W\d_]))?\s*
    (?P<after>.*)""",
    re.VERBOSE,
)
_MULTIPLES = {"k": 10**3, "lakh": 10**5, "m": 10**6, "million": 10**6, "crore": 10**7}
# Groups of two are India's: 4,50,000.
_WHOLE = r"[0-9]*|[1-9][0-9]{0,2}(?:G[0-9]{3})+|[1-9][0-9]?(?:G[0-9]{2})+G[0-9]{3}"
_WITH_POINT = re.compile("(" + _WHOLE.replace("G", "[,'’ ]") + r")(?:\.([0-9]+))?")
_WITH_COMMA = re.compile("(" + _WHOLE.replace("G", "[.'’ ]") + r")(?:,([0-9]+))?")
# "110 kW (150 PS)" says the same twice, and "18.900 € VB" invites an offer.
_REMARK = re.compile(r"(?i)(?<=[a-z]) \([\d.,]+ ?[a-z]+\)$| (vb|vhb|ono|obo|neg\.?|negotiable)$")
_NOT_DIGIT = re.compile("[^0-9]")
_LONGEST = 80


class Quantity(NamedTuple):
    """A figure read with each decimal mark. A reading is None where that mark can't be meant."""

    with_point: float | None
    with_comma: float | None
    unit: str

    @property
    def is_ambiguous(self) -> bool:
        return None not in self[:2] and self.with_point != self.with_comma

    @property
    def grouping_mark(self) -> DecimalMark:
        """For an ambiguous figure, the decimal mark under which its sign groups thousands."""
        return "." if abs(self.with_point or 0) > abs(self.with_comma or 0) else ","

    def value(self, mark: DecimalMark) -> float:
        readings = self[:2] if mark == "." else (self.with_comma, self.with_point)
        return next(reading for reading in readings if reading is not None)


def parse_quantity(text: str) -> Quantity | None:
    if len(text) > _LONGEST:
        return None
    parts = _QUANTITY.fullmatch(_REMARK.sub("", " ".join(text.split())))
    if parts is None or (parts["before"] and parts["after"] and "$" not in parts["before"]):
        return None
    scale = Decimal("1" + (parts["exponent"] or ""))
    scale *= _MULTIPLES.get((parts["multiple"] or "").lower().rstrip("s"), 1)
    if parts["late_sign"] or parts["sign"] in ("-", "−"):
        scale = -scale
    with_point = _read(_WITH_POINT, parts["digits"], scale)
    with_comma = _read(_WITH_COMMA, parts["digits"], scale)
    if with_point is None and with_comma is None:
        return None
    return Quantity(with_point, with_comma, parts["after"] or parts["before"] or "")


def _read(pattern: re.Pattern[str], digits: str, scale: Decimal) -> float | None:
    parts = pattern.fullmatch(digits)
    if parts is None:
        return None
    value = float(Decimal(f"0{_NOT_DIGIT.sub('', parts[1])}.{parts[2] or 0}") * scale)
    return value + 0.0 if math.isfinite(value) else None


def evident_mark(quantities: Iterable[Quantity]) -> DecimalMark | None:
    """The decimal mark that most of the figures with only one reading use."""
    votes = sum((q.with_comma is None) - (q.with_point is None) for q in quantities)
    return "." if votes > 0 else "," if votes < 0 else None


def tidy(value: float) -> float:
    """Drop the noise that converting or subtracting leaves in a float's last digits."""
    return float(f"{value:.12g}")
