"""The tests and calculations that rules may use, on terms and by value."""

import operator
import re
from collections.abc import Callable
from datetime import datetime
from decimal import ROUND_FLOOR, Context, Decimal, localcontext
from typing import Any

from kgrec.ontology.rules import values
from kgrec.ontology.rules.rule import Builtin, is_blank, is_literal
from kgrec.ontology.rules.values import datatype_of, number_of, text_of, value_of
from kgrec.ontology.terms import XSD, literal

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}

# These steer a rule, and are not worth showing in a proof.
BOOKKEEPING = {"distinct", "among", "number in", "copy", "is IRI", "not is literal"}

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "div": operator.floordiv,
    "mod": operator.mod,
    "pow": operator.pow,
    "negate": operator.neg,
    "abs": abs,
    "ceiling": lambda number: -(-number).to_integral_value(ROUND_FLOOR),
    "floor": lambda number: number.to_integral_value(ROUND_FLOOR),
    "round": lambda number: (number + Decimal("0.5")).to_integral_value(ROUND_FLOOR),
}
_DECIMAL_PLACES = 18  # with more, Oxigraph would not read a result as a number
_PRECISION = Context(prec=60, Emax=20_000, Emin=-20_000)


def negated(test: Builtin) -> Builtin:
    name = test.operator
    opposite = name.removeprefix("not ") if name.startswith("not ") else f"not {name}"
    return test._replace(operator=_OPPOSITES.get(name, opposite))


def folded(name: str, operands: list[str], result: str) -> tuple[Builtin, ...]:
    """A calculation on any number of operands, as steps on two."""
    steps, so_far = [], operands[0]
    for operand in operands[1:]:
        steps.append(Builtin(name, (so_far, operand), so_far := f"?{name}({so_far}, {operand})"))
    return (*steps, Builtin("copy", (so_far,), result))


def holds(name: str, *terms: str) -> bool | None:
    """A test's outcome. None, where the values can't be compared, fails it and its opposite."""
    if name in COMPARISONS:
        return _compare(name, *terms)
    if name.startswith("not "):
        outcome = holds(name.removeprefix("not "), *terms)
        return None if outcome is None else not outcome
    return _TESTS[name](*terms)


def calculate(name: str, *terms: str) -> str | None:
    """The resulting term, or None where there is none, as on division by zero."""
    if name not in _ARITHMETIC:
        return _FUNCTIONS[name](*terms)
    numbers = [number_of(term) for term in terms]
    if None in numbers:
        return None
    try:
        with localcontext(_PRECISION):
            result = _ARITHMETIC[name](*numbers).normalize() + 0
    except ArithmeticError:
        return None
    if not result.is_finite():
        return None
    datatypes = {datatype_of(term) for term in terms}
    if datatypes & {values.DOUBLE, values.FLOAT}:
        return literal(float(result))
    if result.as_tuple().exponent < -_DECIMAL_PLACES:
        result = result.quantize(Decimal(10) ** -_DECIMAL_PLACES, context=_PRECISION)
    whole = name != "/" and values.DECIMAL not in datatypes and result == result.to_integral()
    return f'"{result:f}"^^{XSD.integer if whole else values.DECIMAL}'


def _compare(name: str, left: str, right: str) -> bool | None:
    first, second = value_of(left), value_of(right)
    if isinstance(first, Decimal) or isinstance(second, Decimal):
        first, second = number_of(left), number_of(right)
    elif isinstance(first, tuple) or isinstance(second, tuple):
        return COMPARISONS[name](first, second) if name in ("=", "!=") else None
    if first is None or type(first) is not type(second):
        return None
    return bool(COMPARISONS[name](first, second))


def _differs(left: str, right: str) -> bool:
    """Whether two literals are known to have different values."""
    known = {datatype_of(left), datatype_of(right)} <= values.KNOWN_DATATYPES
    return known and not _compare("=", left, right)


def _number_in(term: str, datatype: str) -> bool:
    number = number_of(term)
    return number is not None and values.number_fits(number, datatype)


def _on_text(test: Callable[[str, str], object]) -> Callable[[str, str], bool | None]:
    def on_terms(left: str, right: str) -> bool | None:
        try:
            return bool(test(text_of(left), text_of(right))) if is_literal(left) else None
        except re.error:
            return None

    return on_terms


def _year(term: str) -> str | None:
    moment = value_of(term)
    return literal(moment.year) if isinstance(moment, datetime) else None


_TESTS: dict[str, Callable[..., bool | None]] = {
    "distinct": operator.ne,
    "among": lambda term, *members: term in members,
    "differs from": _differs,
    "in datatype": values.in_datatype,
    "number in": _number_in,
    "contains": _on_text(operator.contains),
    "starts with": _on_text(str.startswith),
    "ends with": _on_text(str.endswith),
    "matches": _on_text(lambda text, pattern: re.search(pattern, text)),
    "has pattern": _on_text(lambda text, pattern: re.fullmatch(pattern, text)),
    "is literal": is_literal,
    "is blank": is_blank,
    "is IRI": lambda term: term[0] == "<",
}
_FUNCTIONS: dict[str, Callable[..., str | None]] = {
    "copy": lambda term: term,
    "text": lambda term: literal(text_of(term)),
    "concat": lambda left, right: literal(text_of(left) + text_of(right)),
    "length": lambda term: literal(len(text_of(term))),
    "lower case": lambda term: literal(text_of(term).lower()),
    "upper case": lambda term: literal(text_of(term).upper()),
    "year": _year,
}
