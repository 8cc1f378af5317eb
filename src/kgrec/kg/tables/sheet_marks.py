"""What the workbook library reads as blanks: merged cells and failed formulas."""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from kgrec.kg.tables.workbook_size import column_number, ods_cells, part_names

NOT_CALCULATED = "#UNCALCULATED!"
"""For a formula that a program wrote, and no spreadsheet has worked out."""

_PLACE = rb"([A-Za-z]{1,9})(\d{1,12})"
_MERGED = re.compile(rb"""mergeCell\s[^<>]{0,200}?\bref=["']%b:%b""" % (_PLACE, _PLACE))
_REFERENCE = re.compile(rb"""\br=["']""" + _PLACE)
_ERROR = re.compile(rb"""t=["']e["']""")
_FORMULA = rb"<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</(?:\w+:)?f>)"
_RESULT = re.compile(rb"[^<>]{0,200}>\s*(?:%b)?\s*<(?:\w+:)?v>([^<]*)" % _FORMULA)
_NO_RESULT = re.compile(rb"f>(?:<v ?/>|<v></v>)?</c>")
_ODS_ROWS_SPANNED = re.compile(rb"""rows-spanned=["'](\d{1,12})""")
_ODS_ERROR = re.compile(rb"""value-type=["']error""")
_ODS_TEXT = re.compile(rb"\s*<text:p>([^<]*)")


@dataclass(frozen=True)
class SheetMarks:
    """Rows and columns count from 1, at A1."""

    merged: list[tuple[int, int, int]] = field(default_factory=list)
    """Column, first row and last row."""
    failed: list[tuple[int, int, str]] = field(default_factory=list)
    """Column, row, and what the spreadsheet shows."""

    def with_failures(self, cells: pl.DataFrame, margin: int) -> pl.DataFrame:
        """`cells` are the sheet's, less the `margin` of empty columns on its left."""
        for name, part in _by_column(self.failed, ("row", "text"), cells, margin):
            inside = part.filter(pl.col("row").is_between(1, len(cells)))
            if len(inside):
                cells = cells.with_columns(cells[name].scatter(inside["row"] - 1, inside["text"]))
        return cells

    def filled_down(self, cells: pl.DataFrame, margin: int, below: int = 0) -> pl.DataFrame:
        """Never across, as a title or a subheading is merged."""
        rows = pl.select(row=pl.int_range(1, len(cells) + 1))
        source = pl.when(pl.col("row") <= pl.col("last")).then("first").otherwise("row") - 1
        for name, part in _by_column(self.merged, ("first", "last"), cells, margin):
            ranges = part.filter(pl.col("first") > below).sort("first")
            found = rows.join_asof(ranges, left_on="row", right_on="first")
            cells = cells.with_columns(cells[name].gather(found.select(source).to_series()))
        return cells


def sheet_marks(data: bytes, place: int) -> SheetMarks:
    """Of the sheet at this place in an xlsx or ods workbook that has passed `check_workbook`."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = part_names(archive)
        if "content.xml" in parts:
            return _ods_marks(archive.read(parts["content.xml"]), place)
        book, links = (
            archive.read(parts[name]) for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        )
        targets = {link["Id"]: link["Target"] for link in _elements(links, b"Relationship")}
        target = targets[list(_elements(book, b"sheet"))[place]["id"]].lower().lstrip("/")
        xml = archive.read(parts.get(target) or parts[f"xl/{target}"])
    merged = [
        (column_number(letters), int(first), int(last))
        for letters, first, _, last in _MERGED.findall(xml)
    ]
    return SheetMarks(merged, list(_xlsx_failures(xml)))


def _elements(xml: bytes, tag: bytes) -> Iterator[dict[str, str]]:
    for attributes in re.findall(rb"""<(?:\w+:)?%b\s((?:[^<>"']|"[^"]*"|'[^']*')*)>""" % tag, xml):
        pairs = re.findall(r"""(\w+)=(["'])(.*?)\2""", attributes.decode(errors="replace"))
        yield {name: html.unescape(value) for name, _, value in pairs}


def _xlsx_failures(xml: bytes) -> Iterator[tuple[int, int, str]]:
    """Searching for the rare signs, and then for their cells, is far quicker than parsing."""

    def cell(start: int, text: str) -> Iterator[tuple[int, int, str]]:
        tag = xml[start : xml.find(b">", start)]
        # A formula whose result is a text may well give an empty one.
        if (place := _REFERENCE.search(tag)) and b't="str"' not in tag:
            yield column_number(place[1]), int(place[2]), text

    for sign in _ERROR.finditer(xml):
        if result := _RESULT.match(xml, sign.end()):
            yield from cell(xml.rfind(b"<", 0, sign.start()), result[1].decode(errors="replace"))
    searched = 0
    for sign in _NO_RESULT.finditer(xml):
        if (start := xml.rfind(b"<c ", searched, sign.start())) >= 0:
            yield from cell(start, NOT_CALCULATED)
        searched = sign.end()


def _ods_marks(xml: bytes, place: int) -> SheetMarks:
    marks = SheetMarks()
    if b"rows-spanned" not in xml and not _ODS_ERROR.search(xml):
        return marks
    for cell in (cell for cell in ods_cells(xml) if cell.sheet == place):
        spanned = _ODS_ROWS_SPANNED.search(cell.attributes)
        if spanned:
            marks.merged.append((cell.columns[0], cell.rows[0], cell.rows[0] + int(spanned[1]) - 1))
        if _ODS_ERROR.search(cell.attributes) and (shown := _ODS_TEXT.match(xml, cell.end)):
            text = shown[1].decode(errors="replace")
            marks.failed.extend((column, row, text) for row in cell.rows for column in cell.columns)
    return marks


def _by_column(
    marks: list[tuple[int, int, int]] | list[tuple[int, int, str]],
    fields: tuple[str, str],
    cells: pl.DataFrame,
    margin: int,
) -> Iterator[tuple[str, pl.DataFrame]]:
    frame = pl.DataFrame(marks, schema=["column", *fields], orient="row")
    for (column,), part in frame.group_by("column") if marks else ():
        if 0 < column - margin <= cells.width:
            yield cells.columns[column - margin - 1], part
