"""A query's answer, as RDF terms and as Python values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import polars as pl
import pyoxigraph as ox

from kgrec.ontology.terms import XSD

Term = ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple

# The store turns xsd:int and its like into xsd:integer.
_READERS: dict[str, Callable[[str], Any]] = {
    XSD.integer: int,
    XSD.decimal: float,
    XSD.double: float,
    XSD.float: float,
    XSD.boolean: {"true": True, "1": True, "false": False, "0": False}.__getitem__,
    XSD.date: date.fromisoformat,
    XSD.dateTime: datetime.fromisoformat,
}


class Iri(str):
    """Text that names a resource. A query binds it as an IRI, and other text as a literal."""

    __slots__ = ()


def python_value(term: Term | None) -> Any:
    """A number, truth value or date where the literal is a valid one, and otherwise text."""
    if isinstance(term, ox.NamedNode):
        return Iri(term.value)
    if not isinstance(term, ox.Literal):
        return None if term is None else str(term)
    try:
        return _READERS.get(str(term.datatype), str)(term.value)
    except (ValueError, KeyError):
        return term.value


@dataclass(frozen=True, repr=False)
class QueryResult:
    """CONSTRUCT and DESCRIBE give the columns subject, predicate and object."""

    columns: tuple[str, ...]
    terms: Sequence[tuple[Term | None, ...]]
    prefixes: Mapping[str, str]
    answer: bool | None = None
    """An ASK query's, which has no rows."""

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        """An unbound variable is None."""
        return [tuple(map(python_value, row)) for row in self.terms]

    def to_polars(self) -> pl.DataFrame:
        """A column that mixes kinds of value, other than numbers, holds their text."""
        return pl.DataFrame(
            [_column(name, [row[at] for row in self.terms]) for at, name in enumerate(self.columns)]
        )

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.terms)

    def __bool__(self) -> bool:
        return bool(self.answer or self.terms)


def text_of(term: Term | None) -> str | None:
    """An IRI without its brackets, or a literal's lexical form."""
    if isinstance(term, ox.NamedNode | ox.Literal):
        return term.value
    return None if term is None else str(term)


def _column(name: str, terms: list[Term | None]) -> pl.Series:
    values = [*map(python_value, terms)]
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int, float}:
        return pl.Series(name, values, pl.Float64, strict=False)
    if len(kinds) == 1 and kinds <= {int, float, bool, date, datetime}:
        return pl.Series(name, values, strict=False)
    return pl.Series(name, [*map(text_of, terms)], pl.String)
