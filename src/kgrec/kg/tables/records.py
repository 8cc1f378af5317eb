"""Typed and nested values as cells of text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice

import numpy as np
import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables import limits
from kgrec.ontology.names import name_words

LOOKS_GROUPED = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"

_LOOKS_GROUPED = re.compile(LOOKS_GROUPED)
_WHOLE = re.compile(r"(-?\d+)\.0+")
_CHUNK_RECORDS = 10_000


def number_text(printed: str, column: str = "") -> str | None:
    """A stored number in a form with one reading: the id 7.0 as 7, and 1.234 as 1.2340."""
    if whole := _WHOLE.fullmatch(printed):
        return whole[1]
    if _LOOKS_GROUPED.match(printed) and name_words(column)[-1:] != ["id"]:
        return printed + "0"
    return None if printed.lower() == "nan" else printed


def flattened(records: Iterable[Mapping[str, object]], name: str) -> dict[str, pl.Series]:
    """Columns of text. An inner key gives the column `outer.inner`, and a list gives `a|b`."""
    parts: dict[str, list[pl.DataFrame]] = {}
    rows, count = (_cells(record, name) for record in records), 0
    while chunk := list(islice(rows, _CHUNK_RECORDS)):
        # Only the cells that exist are touched, since each record may have keys of its own.
        found: dict[str, dict[int, str | None]] = defaultdict(dict)
        for place, row in enumerate(chunk, count):
            for key, text in row.items():
                found[key][place] = text
        count += len(chunk)
        limits.check_shape(name, count, len(parts.keys() | found.keys()))
        for key, cells in found.items():
            placed = {"place": list(cells), "text": text_column(list(cells.values()), key, name)}
            parts.setdefault(key, []).append(pl.DataFrame(placed))
    return {key: _column(pl.concat(placed), count) for key, placed in parts.items()}


def text_column(texts: Sequence[str | None], column: str, name: str) -> pl.Series:
    try:
        return pl.Series(texts, dtype=pl.String)
    except (UnicodeError, TypeError):
        raise KgrecError(
            f"{name}: a value of {column!r} holds half of a Unicode character. Remove it."
        ) from None


def _column(placed: pl.DataFrame, count: int) -> pl.Series:
    if len(placed) == count:
        return placed["text"]
    blanks = pl.repeat(None, count, dtype=pl.String, eager=True)
    return blanks.scatter(placed["place"], placed["text"])


def _cells(record: Mapping[str, object], name: str) -> dict[str, str | None]:
    cells: dict[str, str | None] = {}
    for key, value in record.items():
        for column, text in _leaves(key, value, name, 1):
            earlier = cells.get(column)
            cells[column] = f"{earlier}|{text}" if earlier and text else text or earlier
    return cells


def _leaves(column: str, value: object, name: str, depth: int) -> Iterator[tuple[str, str | None]]:
    if depth > limits.NESTING:
        raise limits.nested_too_deep(name)
    if value is None or isinstance(value, str):
        yield column, value
    elif isinstance(value, bool | np.bool_):
        yield column, str(value).lower()
    elif isinstance(value, float | Decimal | np.floating):
        yield column, number_text(str(value), column)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(f"{column}.{key}", inner, name, depth + 1)
    elif isinstance(value, list | tuple | set | np.ndarray | pl.Series):
        for inner in sorted(value, key=str) if isinstance(value, set) else value:
            yield from _leaves(column, inner, name, depth + 1)
    else:
        yield (
            column,
            value.decode(errors="backslashreplace") if type(value) is bytes else str(value),
        )
