"""Sizing up a zipped workbook before it is loaded, since loading fills in every blank cell."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from kgrec.errors import KgrecError
from kgrec.kg.tables import limits

_XLSX_CELL = re.compile(
    rb"""<(?:\w+:)?c\s([^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})[^<>]*)(?<!/)>"""
    rb"(?:<(?:\w+:)?v>(\d{1,9})<)?"
)
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*|/)?>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,12})""")
# A sheet may span this many cells however few are filled, and beyond that a hundred for each.
_HARMLESS_CELLS = 5_000_000
_SPARSENESS = 100


class _Extent(NamedTuple):
    rows: int
    columns: int
    written_cells: int
    text_bytes: int
    """Of the texts that are stored once and shown many times."""


class OdsCell(NamedTuple):
    sheet: int
    rows: range
    columns: range
    attributes: bytes
    end: int
    """Where its content starts."""


def check_workbook(data: bytes, name: str) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_unpacked(name, len(data), sum(m.file_size for m in archive.infolist()))
            extents = list(_extents(archive, name))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise KgrecError(f"{name} is a damaged workbook. Save it again as xlsx or CSV.") from None
    limits.check_size(name, sum(extent.text_bytes for extent in extents))
    for rows, columns, written, _ in extents:
        if rows * columns > max(_HARMLESS_CELLS, _SPARSENESS * written):
            raise KgrecError(
                f"{name} has a sheet that reaches row {rows:,} and column {columns:,}, but only "
                f"{written:,} cells in it. Delete the far-off cells, or save the table as CSV."
            )
    limits.check_shape(name, sum(extent.rows * extent.columns for extent in extents), 1)


def part_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """From each part's usual name to the one that it has here."""
    return {part.lower().replace("\\", "/"): part for part in archive.namelist()}


def _extents(archive: zipfile.ZipFile, name: str) -> Iterator[_Extent]:
    parts = part_names(archive)
    if "content.xml" in parts:
        yield from _ods_extents(archive.read(parts["content.xml"]))
        return
    if "xl/workbook.xml" not in parts:
        raise KgrecError(f"{name} is a zip archive, and no xlsx or ods workbook. Unpack it first.")
    shared = parts.get("xl/sharedstrings.xml")
    lengths = list(map(len, _SHARED_TEXT.split(archive.read(shared))))[1:] if shared else []
    # Reading a part also proves that it is no larger than the archive says.
    for part in parts.values():
        yield _xlsx_extent(archive.read(part), lengths)


def _xlsx_extent(xml: bytes, shared_lengths: list[int]) -> _Extent:
    letters: set[bytes] = set()
    rows = written = text_bytes = 0
    for cell in _XLSX_CELL.finditer(xml):
        attributes, column, row, value = cell.groups()
        letters.add(column)
        rows = max(rows, int(row))
        written += 1
        if value and b't="s"' in attributes and int(value) < len(shared_lengths):
            text_bytes += shared_lengths[int(value)]
    columns = max(map(column_number, letters), default=0)
    return _Extent(rows, columns, written, text_bytes)


def column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters.upper())))


def _ods_extents(xml: bytes) -> Iterator[_Extent]:
    for _, cells in groupby(ods_cells(xml), key=attrgetter("sheet")):
        rows = columns = written = copied = 0
        for cell in cells:
            length = xml.find(b"<table:", cell.end) - cell.end
            copied += max(length, 0) * (len(cell.rows) * len(cell.columns) - 1)
            rows, columns = cell.rows.stop - 1, max(columns, cell.columns.stop - 1)
            written += 1
        yield _Extent(rows, columns, written, copied)


def ods_cells(xml: bytes) -> Iterator[OdsCell]:
    """Those with a value. Here one element may stand for any number of equal rows or cells."""
    sheet, rows, column = -1, range(1, 1), 1
    for part in _ODS_PART.finditer(xml):
        tag, attributes = part[1], part[2] or b""
        repeats = max(int(found[1]), 1) if (found := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            sheet, rows = sheet + 1, range(1, 1)
        elif tag == b"table-row":
            rows, column = range(rows.stop, rows.stop + repeats), 1
        else:
            if b"office:" in attributes:
                yield OdsCell(sheet, rows, range(column, column + repeats), attributes, part.end())
            column += repeats
