"""JSON and JSON Lines, in the shapes that exports and APIs give them."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Any

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables import limits
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.records import flattened
from kgrec.kg.tables.table import Table
from kgrec.ontology.names import name_words

Record = dict[str, Any]

_GAP = re.compile(r"(?:[\s\ufeff]|(?://|#)[^\n]*+)*+")
_START = re.compile(_GAP.pattern + r'(\{\s*["}]|\[\s*([\[\]{"]|\d+\s*[,\]]))')
_SHAPE = 'Give a list of records, such as [{"id": "a", "price": 5}].'


def looks_like_json(text: str) -> bool:
    return bool(_START.match(text))


def json_table(text: str, name: str, kind: str, problems: Problems) -> Table:
    """A record's line is its place in the list, unless each has a line of its own."""
    lines: list[int] = []
    documents = _documents(text, name, lines)
    first, second = next(documents), next(documents, None)
    if len(lines) > 1:
        records = (
            _record(document, name, lines[place])
            for place, document in enumerate(chain([first, second], documents))
        )
        columns = flattened(records, name)
        return Table.of_columns(name, list(columns.items()), pl.Series("line", lines))
    is_one_line = name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))
    rows = (
        [first] if is_one_line and isinstance(first, dict) else _rows(first, name, kind, problems)
    )
    columns = flattened((_record(row, name, n) for n, row in enumerate(rows, 1)), name)
    return Table.of_columns(name, list(columns.items()))


def _documents(text: str, name: str, lines: list[int]) -> Iterator[Any]:
    """Each value in the text. The line that it starts on is added to `lines`."""
    decoder = json.JSONDecoder(
        parse_float=Decimal, parse_int=str, object_pairs_hook=_keeping_repeats, strict=False
    )
    line, start, end = 1, 0, 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise KgrecError(
                f"{name}, line {error.lineno}, character {error.colno}: this is not valid JSON "
                f"({error.msg}). Mend it, or export the file again."
            ) from None
        except ArithmeticError:
            raise KgrecError(f"{name}, from line {line}: a number is too large. Mend it.") from None
        except RecursionError:
            raise limits.nested_too_deep(name) from None
        lines.append(line)
        yield document


def _keeping_repeats(pairs: list[tuple[str, Any]]) -> Record:
    """A key that comes twice gives two columns, as it would in a header."""
    record = dict(pairs)
    if len(record) < len(pairs):
        record = {}
        for place, (key, value) in enumerate(pairs, 1):
            record[f"{key} ({place})" if key in record else key] = value
    return record


def _record(row: Any, name: str, line: int) -> Record:
    if row is None or isinstance(row, dict):
        return row or {}
    raise KgrecError(f"{name}, record {line}: this is no object. {_SHAPE}")


def _rows(document: Any, name: str, kind: str, problems: Problems) -> list[Any]:
    if isinstance(document, list):
        if document and all(isinstance(row, list) for row in document):
            return _under_header(document[0], document[1:], name)
        is_ids = all(isinstance(row, str) for row in document)
        return [{"id": row} for row in document] if is_ids else document
    values = list(document.values())
    header, rows = document.get("columns"), document.get("data")
    if _is_list_of(header, str) and _is_list_of(rows, list):
        return _under_header(header, rows, name)
    if _are_columns(values):
        if len(set(map(len, values))) > 1:
            raise KgrecError(f"{name} has columns of different lengths. Fill gaps with null.")
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if _is_list_of(values, dict) and len(values) > 1 and (keyed := _keyed_rows(document)):
        return keyed
    return _wrapped_list(document, name, kind, problems)


def _is_list_of(value: Any, type_: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, type_) for v in value)


def _are_columns(values: list[Any]) -> bool:
    """A list of objects is the table itself, unless it lines up with a column before it."""
    if not _is_list_of(values, list):
        return False
    nested = [_is_list_of(value, dict) for value in values]
    lengths = set(map(len, values))
    return not any(nested) or (not nested[0] and len(lengths) == 1 and min(lengths) > 1)


def _under_header(header: list[Any], rows: list[list[Any]], name: str) -> list[Record]:
    for place, row in enumerate(rows, 1):
        if len(row) > len(header):
            raise KgrecError(f"{name}, record {place}: more values than names. {_SHAPE}")
    return [_keeping_repeats(list(zip(map(str, header), row, strict=False))) for row in rows]


def _keyed_rows(document: dict[str, Record]) -> list[Record] | None:
    """pandas writes each column's cells by row number. Others write each record by its id."""
    inner = dict.fromkeys(key for part in document.values() for key in part)
    if all(key.isdigit() for key in inner):
        rows: dict[str, Record] = {key: {} for key in inner}
        for column, part in document.items():
            for key, value in part.items():
                rows[key][column] = value
        return list(rows.values())
    if all(any(map(str.isdigit, key)) for key in document):
        return [{"id": key} | record for key, record in document.items()]
    return None


def _wrapped_list(document: Record, name: str, kind: str, problems: Problems) -> list[Record]:
    lists = dict(_record_lists(document, "", name))
    named = [path for path in lists if path.rpartition(".")[2] == kind]
    if not lists and any(name_words(key)[-1:] == ["id"] for key in document):
        return [document]
    if not lists:
        raise KgrecError(f"{name} holds no list of records. {_SHAPE}")
    if len(chosen := named or list(lists)) > 1:
        paths = ", ".join(map(repr, chosen[:5]))
        raise KgrecError(
            f"{name} holds several lists of records: {paths}. Keep one, or name it {kind!r}."
        )
    if len(document) > 1:
        problems.notes.append(f"Of {name}, only the list {chosen[0]!r} was read.")
    return lists[chosen[0]]


def _record_lists(
    document: Record, path: str, name: str, depth: int = 1
) -> Iterator[tuple[str, list[Record]]]:
    if depth > limits.NESTING:
        raise limits.nested_too_deep(name)
    for key, value in document.items():
        if isinstance(value, list) and any(isinstance(row, dict) for row in value):
            yield path + key, value
        elif isinstance(value, dict):
            yield from _record_lists(value, f"{path}{key}.", name, depth + 1)
