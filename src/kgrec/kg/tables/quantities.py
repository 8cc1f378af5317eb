"""Figures as people type them: "45,000 km", "$19,990", "12 500 €", "20k"."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

MULTIPLES = {
    **dict.fromkeys(("k", "thousand", "thousands", "tsd", "tausend", "tys", "mil"), 10**3),
    **dict.fromkeys(("lakh", "lakhs", "lac", "lacs"), 10**5),
    **dict.fromkeys(("m", "mio", "mln", "million", "millions", "millionen", "millones"), 10**6),
    **dict.fromkeys(("cr", "crore", "crores"), 10**7),
}
# A lone m is metres, and "mil" multiplies only before a unit, as in "45 mil km".
_MULTIPLE = "(?ai:{}|mil(?=[ ].))|(?<=[0-9])M".format("|".join(sorted({*MULTIPLES} - {"m", "mil"})))
# Currencies that no ontology need define, since nothing converts to them.
LOCAL_CURRENCIES = {
    *map(chr, range(0x20A0, 0x20C0)),  # Unicode's currency signs, such as ₦ and ₱
    "฿", "R", "RM", "Rp", "KSh", "Ksh", "TL", "Kč", "Ft", "lei", "лв", "руб", "грн", "DH",
    "CZK", "HUF", "RON", "TRY", "RUB", "UAH", "ILS", "SAR", "QAR", "EGP", "MAD", "NGN", "KES",
    "MYR", "IDR", "PHP", "THB", "VND", "KRW", "SGD", "HKD", "ARS", "CLP", "COP",
}  # fmt: skip
_QUANTITY = re.compile(
    r"""(?P<sign>[-+−])?\s*
    (?P<before>[^\W\d_]{0,3}\ ?[$£¥฿\u20a0-\u20bf]|[A-Z]{3}(?=\s)|(?:Rs|RS|kr|SFr)\.?
        |(?:RM?|Rp\.?|K[Ss]h)(?=\ [0-9]|[0-9]{1,3}[ ,.][0-9]{3}))?\s*(?P<late_sign>[-−])?
    (?P<digits>[0-9](?:[0-9.,'’ ]*[0-9])?|[.,][0-9]+)
    (?P<exponent>[eE][-+]?[0-9]{1,3}(?![0-9]))?
    (?:(?:[.,][-–]*|/-)(?=\s|$))?\s*
    (?:(?P<multiple>MULTIPLE)(?![\w/])\.?)?\s*
    (?P<after>.*)""".replace("MULTIPLE", _MULTIPLE),
    re.VERBOSE,
)
# Groups of two are India's: 4,50,000.
_WHOLE = r"[0-9]*|[1-9][0-9]{0,2}(?:G[0-9]{3})+|[1-9][0-9]?(?:G[0-9]{2})+G[0-9]{3}"
_WITH_POINT = re.compile("(" + _WHOLE.replace("G", "[,'’ ]") + r")(?:\.([0-9]+))?")
_WITH_COMMA = re.compile("(" + _WHOLE.replace("G", "[.'’ ]") + r")(?:,([0-9]+))?")
# These leave the figure as it is: "110 kW (150 PS)", "74 bhp @ 4000 rpm", "18.900 € VB".
# "+ VAT" does not, so a price with that stays unread.
_REMARK = re.compile(
    r"""(?<=[a-z])\ ?(\([\d.,]+\ ?[a-z]+\)|@.*)$|(?<=[^\d\s])\*$|\ \(?(
    vb|vhb|o\.?n\.?o\.?|o\.?b\.?o\.?|neg\.?|negotiable|firm|à\ débattre|négociable|negociable
    |do\ negocjacji|ttc|brutto|incl?\.?\ vat|inkl\.?\ mwst\.?|iva\ incl(\.|uido)
    )\)?$""",
    re.IGNORECASE | re.VERBOSE,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_NOT_DIGIT = re.compile("[^0-9]")
_LONGEST = 80


class Quantity(NamedTuple):
    """A figure read with each decimal mark. A reading is None where that mark can't be meant."""

    with_point: float | None
    with_comma: float | None
    unit: str
    is_scaled: bool = False
    """It names a multiple, as 20k does."""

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
    parts = _QUANTITY.fullmatch(_REMARK.sub("", " ".join(text.translate(_FULL_WIDTH).split())))
    if parts is None or (parts["before"] and parts["after"] and "$" not in parts["before"]):
        return None
    scale = Decimal("1" + (parts["exponent"] or ""))
    scale *= MULTIPLES.get((parts["multiple"] or "").lower(), 1)
    if parts["late_sign"] or parts["sign"] in ("-", "−"):
        scale = -scale
    with_point = _read(_WITH_POINT, parts["digits"], scale)
    with_comma = _read(_WITH_COMMA, parts["digits"], scale)
    if with_point is None and with_comma is None:
        return None
    unit = parts["after"] or parts["before"] or ""
    quantity = Quantity(with_point, with_comma, unit, bool(parts["multiple"]))
    # Nobody groups thousands before an exponent or a million: 9.000E+03, 1.250 crore.
    if quantity.is_ambiguous and (parts["exponent"] or abs(scale) >= 10**5):
        fraction = quantity.value("," if quantity.grouping_mark == "." else ".")
        return quantity._replace(with_point=fraction, with_comma=fraction)
    return quantity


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
