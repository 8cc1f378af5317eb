"""Excel and OpenDocument workbooks."""

from typing import TYPE_CHECKING, Literal

import polars as pl

from kgrec.errors import KgrecError, suggest
from kgrec.kg.tables import limits
from kgrec.kg.tables.layout import header_line, table_from_rows
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.records import LOOKS_GROUPED, number_text
from kgrec.kg.tables.settings import remedy
from kgrec.kg.tables.sheet_marks import SheetMarks, sheet_marks
from kgrec.kg.tables.table import Table, map_distinct
from kgrec.kg.tables.workbook_size import check_workbook
from kgrec.ontology.names import name_key

if TYPE_CHECKING:
    from fastexcel import ExcelReader, ExcelSheet

_ZIP = b"PK\x03\x04"
WORKBOOK_STARTS = _ZIP, b"\xd0\xcf\x11\xe0"
# A date is printed with a midnight, and a time of day with the day before Excel's first.
_FILLER = r"^(?:1899-12-3[01] (\d\d:\d\d:\d\d)|(\d{4}-\d\d-\d\d)[ T]00:00:00)$"


def workbook_table(
    data: bytes, name: str, kind: str, sheet_name: str | None, problems: Problems
) -> Table:
    import fastexcel

    if data.startswith(_ZIP):
        check_workbook(data, name)
    try:
        book = fastexcel.read_excel(data)
        sheet = _chosen_sheet(book, name, kind, sheet_name, problems)
        limits.check_shape(name, sheet.height, sheet.width)
        cells = _cells(book, sheet)
    except BaseException as error:
        # The library's panics have no class that can be imported.
        is_panic = type(error).__name__ == "PanicException"
        if not (is_panic or isinstance(error, fastexcel.FastExcelError)):
            raise
        raise KgrecError(
            f"{name} is damaged, has a password or is no workbook. Save it again as xlsx or CSV."
        ) from None
    marks = _marks(data, book.sheet_names.index(sheet.name))
    if marks and sheet.width:
        cells = _with_marks(cells, marks, sheet.selected_columns[0].absolute_index)
    table = table_from_rows([_rows(cells)] if sheet.width else [], name, problems, None)
    if not marks and any((column == "").any() for column in table.cells):
        problems.notes.append(
            f"{name} has blank cells. In its format, merged cells and failed formulas are read as "
            "blanks too. If it has any, save it as xlsx."
        )
    return table


def _marks(data: bytes, place: int) -> SheetMarks | None:
    """None for xls, and for a workbook whose parts aren't where they usually are."""
    try:
        return sheet_marks(data, place) if data.startswith(_ZIP) else None
    except LookupError:
        return None


def _with_marks(cells: pl.DataFrame, marks: SheetMarks, margin: int) -> pl.DataFrame:
    cells = marks.with_failures(cells, margin)
    if not marks.merged:
        return cells
    # Merged cells count when the header is looked for, but a tall header's names are no values.
    header = header_line(_rows(marks.filled_down(cells, margin)))
    return marks.filled_down(cells, margin, below=header)


def _load(book: "ExcelReader", sheet: str, type_: Literal["string", "boolean"]) -> "ExcelSheet":
    return book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=type_)


def _chosen_sheet(
    book: "ExcelReader", name: str, kind: str, wanted: str | None, problems: Problems
) -> "ExcelSheet":
    titles = book.sheet_names
    if wanted and wanted not in titles:
        raise KgrecError(f"{name} has no sheet {wanted!r}. {suggest(wanted, titles)}")
    if wanted := wanted or next((t for t in titles if name_key(t) == kind), None):
        return _load(book, wanted, "string")
    sheets = [sheet for t in titles if (sheet := _load(book, t, "string")).width]
    if not sheets:
        raise KgrecError(f"{name} is empty. It needs a header line and at least one row.")
    shown = [sheet for sheet in sheets if sheet.visible == "visible"] or sheets
    # A cover or a page of notes is one column or one row.
    chosen, *rivals = [sheet for sheet in shown if min(sheet.width, sheet.height) > 1] or shown
    name_sheet = remedy(kind, f'sheet = "{chosen.name}" or another')
    if rivals:
        listed = ", ".join(repr(sheet.name) for sheet in [chosen, *rivals][:12])
        raise KgrecError(f"{name} has several sheets that hold a table: {listed}. {name_sheet}")
    if len(sheets) > 1:
        problems.notes.append(f"Of {name}, only the sheet {chosen.name!r} was read. {name_sheet}")
    return chosen


def _cells(book: "ExcelReader", sheet: "ExcelSheet") -> pl.DataFrame:
    cells = sheet.to_polars()
    unclear = [column for column in cells if column.str.contains(LOOKS_GROUPED).any()]
    if unclear:
        # Read as truth values, numbers give one and text gives none, whatever it spells.
        numbers = _load(book, sheet.name, "boolean").to_polars()
        cells = cells.with_columns(
            map_distinct(column, number_text).zip_with(numbers[column.name].is_not_null(), column)
            for column in unclear
        )
    return cells


def _rows(cells: pl.DataFrame) -> pl.DataFrame:
    texts = pl.all().str.replace(_FILLER, "${1}${2}").fill_null("")
    return cells.select(line=pl.int_range(1, pl.len() + 1), cells=pl.concat_list(texts))
