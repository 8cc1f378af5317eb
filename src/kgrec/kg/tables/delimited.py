"""Splitting CSV and its relatives into rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables import limits
from kgrec.kg.tables.layout import ROWS_SCHEMA, table_from_rows
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.settings import remedy
from kgrec.kg.tables.table import Table

_DELIMITERS = ",;\t|"
_UNSPLIT = False, 0, 0
_BLOCK_LENGTH = 4_000_000
_CHUNK_ROWS = 50_000


def delimited_table(
    text: str, name: str, kind: str, delimiter: str | None, problems: Problems
) -> Table:
    # The limit is the whole process's, so never lower it.
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_LENGTH))
    text = text.removesuffix("\x1a")  # DOS's end of file
    delimiter = delimiter or _evident_delimiter(text[:500_000], name, kind)
    return table_from_rows(_rows(text, delimiter, name), name, problems, delimiter)


def _evident_delimiter(opening: str, name: str, kind: str) -> str:
    scores = {candidate: _regularity(opening, candidate) for candidate in _DELIMITERS}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if scores[best] == scores[second] != _UNSPLIT:
        # Commas are at home inside cells, as in "Preis, netto" over 9,50. The others are not.
        if best == ",":
            return second
        raise KgrecError(
            f"{name} splits into columns as well at {best!r} as at {second!r}. "
            + remedy(kind, f'delimiter = "{best}" or "{second}"'.replace("\t", r"\t"))
        )
    return best


def _regularity(opening: str, delimiter: str) -> tuple[bool, int, int]:
    """Whether all of the first rows split alike, how many do, and into how many cells."""
    widths: list[int] = []
    with suppress(csv.Error):
        lines = io.StringIO(opening, newline="")
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths.extend(len(row) for row in islice(filter(None, rows), 200))
    split = Counter(width for width in widths if width > 1)
    # A sign in a few cells of a one-column file is no delimiter.
    if not split or (widths[0] == 1 and 2 * split.total() < len(widths)):
        return _UNSPLIT
    return max((count == len(widths), count, width) for width, count in split.items())


def _rows(text: str, delimiter: str, name: str) -> Iterator[pl.DataFrame]:
    """Polars splits lines at speed, until one comes whose quotes need parsing."""
    sign = f"\\x{{{ord(delimiter):x}}}"
    cell = f'(?:"[^"\r{sign}]*"|[^"\r{sign}]*)'
    plain_line = f"^{cell}(?:{sign}{cell})*\r?$"
    blocks, first_line = _blocks(text), 1
    for block in blocks:
        lines = pl.Series([block.removesuffix("\n")]).str.split("\n").explode()
        if not lines.str.contains(plain_line).all():
            parsed = _parsed(chain([block], blocks), delimiter, name, first_line)
            while chunk := list(islice(parsed, _CHUNK_ROWS)):
                numbers, cells = zip(*chunk, strict=True)
                yield pl.DataFrame({"line": numbers, "cells": cells}, schema=ROWS_SCHEMA)
            return
        yield pl.select(
            line=pl.int_range(first_line, first_line + len(lines)),
            cells=lines.str.replace_all('"', "", literal=True).str.split(delimiter),
        )
        first_line += len(lines)


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK_LENGTH) + 1 or len(text)
        yield text[start:end]
        start = end


def _parsed(
    blocks: Iterable[str], delimiter: str, name: str, line: int
) -> Iterator[tuple[int, list[str]]]:
    row_lines: list[str] = []

    def lines() -> Iterator[str]:
        for block in blocks:
            for text in io.StringIO(block, newline=""):
                row_lines.append(text)
                yield text

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.cell_too_long(name, line) from None
            if len(row_lines) > 1 or "expected after" not in str(error):
                raise KgrecError(
                    f"{name}, line {line}: a quoted cell does not end where it should. "
                    'Put quotes around the whole cell, and write a quote inside it as "".'
                ) from None
            yield line, _with_stray_quotes(row_lines[0].rstrip("\r\n"), delimiter)
        line += len(row_lines)
        row_lines.clear()


def _with_stray_quotes(line: str, delimiter: str) -> list[str]:
    """Quotes that don't enclose their whole cell are part of it: "Heroes" (live)."""
    sign = re.escape(delimiter)
    cells = re.findall(f' *"((?:[^"]|"")*+)" *{sign}|([^{sign}]*){sign}', line + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]
