"""What literals mean: their values, and the datatypes that hold them."""

import re
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from math import inf

import numpy as np

from kgrec.ontology.terms import RDF, RDFS, XSD, lexical_form

# A tuple stands for a value that can only be the same as another, or not: an IRI, text in a
# language, or a literal of a datatype that is not known here.
Value = Decimal | bool | str | datetime | tuple[str, str]

INTEGER_RANGES: dict[str, tuple[float, float]] = {
    XSD.integer: (-inf, inf),
    XSD.nonNegativeInteger: (0, inf),
    XSD.positiveInteger: (1, inf),
    XSD.nonPositiveInteger: (-inf, 0),
    XSD.negativeInteger: (-inf, -1),
    **{
        XSD[name]: limits
        for signed, bits in [("byte", 8), ("short", 16), ("int", 32), ("long", 64)]
        for name, limits in [
            (signed, (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)),
            (f"unsigned{signed.title()}", (0, 2**bits - 1)),
        ]
    },
}
DECIMAL, DOUBLE, FLOAT = XSD.decimal, XSD.double, XSD.float
STRING, BOOLEAN, TAGGED = XSD.string, XSD.boolean, RDF.langString
NUMERIC = {*INTEGER_RANGES, DECIMAL, DOUBLE, FLOAT}
_TIMES = {XSD.dateTime, XSD.dateTimeStamp, XSD.date}
_TEXTS = {STRING, XSD.normalizedString, XSD.token}
KNOWN_DATATYPES = {*NUMERIC, *_TIMES, *_TEXTS, BOOLEAN, TAGGED}
_ANY_LITERAL = RDFS.Literal
_RDF_DATATYPES = {_ANY_LITERAL, TAGGED, RDF.PlainLiteral, RDF.XMLLiteral, RDF.HTML}
_XSD_START = f"<{XSD}"
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_NUMBER = re.compile(r"[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,4})?|INF)")


def is_datatype(term: str) -> bool:
    return term.startswith(_XSD_START) or term in _RDF_DATATYPES


def datatype_of(term: str) -> str | None:
    if term[0] != '"':
        return None
    suffix = term[term.rindex('"') + 1 :]
    return TAGGED if suffix.startswith("@") else suffix[2:] or STRING


def text_of(term: str) -> str:
    """A literal's lexical form, or an IRI's text."""
    if term[0] != '"':
        return term.strip("<>")
    return lexical_form(term) if "\\" in term else term[1 : term.rindex('"')]


@lru_cache(maxsize=1 << 16)
def value_of(term: str) -> Value | None:
    """None for a literal whose text does not fit its datatype."""
    datatype = datatype_of(term)
    if datatype is None:
        return (term, "")
    text = text_of(term)
    if datatype in NUMERIC:
        return _typed_number(text, datatype)
    if datatype in _TEXTS:
        return text
    if datatype == BOOLEAN:
        return _TRUTHS.get(text)
    if datatype in _TIMES:
        return _moment(text) or (text, datatype)
    return (text, term[term.rindex('"') :].lower() if datatype == TAGGED else datatype)


def number_of(term: str) -> Decimal | None:
    """A term's number, also where it was stored as text."""
    value = value_of(term)
    if isinstance(value, Decimal):
        return value
    return _number(text_of(term).strip()) if term[0] == '"' and value is not True else None


def in_datatype(term: str, datatype: str) -> bool | None:
    """Whether a term's value lies in a datatype. None where that is not known."""
    own, value = datatype_of(term), value_of(term)
    if own is None or datatype == _ANY_LITERAL:
        return own is not None
    if value is None or own == datatype:
        return value is not None
    if own not in KNOWN_DATATYPES or datatype not in KNOWN_DATATYPES:
        return None
    if datatype in NUMERIC:
        return isinstance(value, Decimal) and number_fits(value, datatype)
    for family in (_TEXTS, _TIMES):
        if own in family and datatype in family:
            return True if datatype == STRING else None
    return False


def number_fits(number: Decimal, datatype: str) -> bool:
    if datatype not in INTEGER_RANGES:
        return number.is_finite() or datatype != DECIMAL
    low, high = INTEGER_RANGES[datatype]
    return number.is_finite() and number == number.to_integral_value() and low <= number <= high


def _number(text: str) -> Decimal | None:
    try:
        return Decimal(text) if _NUMBER.fullmatch(text) else None
    except InvalidOperation:
        return None


def _typed_number(text: str, datatype: str) -> Value | None:
    number = _number(text)
    if datatype not in (DOUBLE, FLOAT):
        return number if number is not None and number_fits(number, datatype) else None
    if number is None:
        return (text, datatype) if text == "NaN" else None
    # The shortest digits that give the same float, so that 0.1 as a double equals the decimal.
    if datatype == DOUBLE:
        return Decimal(repr(float(number)))
    with np.errstate(over="ignore"):
        return Decimal(str(np.float32(number)))


def _moment(text: str) -> datetime | None:
    if len(text) > 10 and text[10] != "T":
        text = f"{text[:10]}T00:00:00{text[10:]}"  # a date with a time zone
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
