"""Merged cells and failed formulas."""

import io

import pytest
import xlsxwriter

from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.reader import read_table
from tests.kg.test_file_formats import ods
from tests.support import CARS, problems, values, write

FAILED = "a failed formula, so taken as blank"


def workbook(fill):
    """The table is on the second sheet, and the first has marks of its own."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        cover = book.add_worksheet("Cover & notes")
        cover.merge_range("C1:C9", "Read me")
        cover.write_formula("C10", "=NA()", None, "#N/A")
        fill(book.add_worksheet("Items"))
    return data.getvalue()


def read(tmp_path, data):
    found = Problems()
    table = read_table(write(tmp_path / "book", data), "items", found)
    failures = found.table().filter(problem=FAILED).select("line", "column", "value")
    return table.cells.rows(), failures.rows()


def test_a_merged_cell_fills_each_of_its_rows(tmp_path):
    def fill(sheet):
        sheet.merge_range("B2:D2", "Stock list")
        sheet.write_row("B3", ["id", "make", "seats"])
        sheet.write_column("B4", ["a", "b", "c", "d", "e"])
        sheet.merge_range("C4:C6", "Kia")
        sheet.write("C8", "Fiat")
        sheet.write("D4", 5)
        sheet.merge_range("D7:D9", "")
        sheet.write("D7", 7)

    assert read(tmp_path, workbook(fill))[0] == [
        ("a", "Kia", "5"),
        ("b", "Kia", None),
        ("c", "Kia", None),
        ("d", None, "7"),
        ("e", "Fiat", "7"),
    ]


def test_a_header_merged_downwards_is_no_value(tmp_path):
    def fill(sheet):
        sheet.write_column("A1", ["id", "a", "b"])
        sheet.merge_range("B1:B2", "make")
        sheet.write("B3", "Kia")

    assert read(tmp_path, workbook(fill))[0] == [("a", None), ("b", "Kia")]


def test_failed_formulas_are_listed_with_their_place(tmp_path):
    def fill(sheet):
        sheet.write_row("B2", ["id", "price"])
        sheet.write_column("B3", ["a", "b", "c", "d"])
        sheet.write_formula("C3", "=1/0", None, "#DIV/0!")
        sheet.write_formula("C4", "=2*3", None, 6)
        sheet.write_formula("C5", "=NA()", None, "#N/A")
        sheet.write_formula("C6", "=2*4", None, "")

    assert read(tmp_path, workbook(fill)) == (
        [("a", None), ("b", "6"), ("c", None), ("d", None)],
        [(3, "price", "#DIV/0!"), (5, "price", "#N/A"), (6, "price", "#UNCALCULATED!")],
    )


def test_an_ods_sheets_merged_cells_and_failures(tmp_path):
    def row(id_, rest):
        first = f'office:value-type="string"><text:p>{id_}</text:p></table:table-cell>'
        return f"<table:table-row><table:table-cell {first}{rest}</table:table-row>"

    merged = (
        '<table:table-cell office:value-type="string" table:number-rows-spanned="2">'
        "<text:p>Kia</text:p></table:table-cell>"
    )
    failed = (
        '<table:table-cell office:value-type="string" office:string-value="" '
        'calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>'
    )
    more = row("a", merged) + row("b", "<table:covered-table-cell/>") + row("c", failed)
    assert read(tmp_path, ods([["id", "make"]], more)) == (
        [("a", "Kia"), ("b", "Kia"), ("c", None)],
        [(4, "make", "#DIV/0!")],
    )


@pytest.mark.parametrize("failure", ["#N/A", "#REF!", "#BEZUG!", "Err:502"])
def test_a_failure_saved_as_csv_is_no_user(build, failure):
    project = build(items=CARS, interactions=f"user,item\n#1,golf\n{failure},juke\nNA,kuga\n")
    assert project.users == ["#1", "NA"]
    assert problems(project)["user", FAILED] == 1


def test_a_build_counts_them_in_its_problems_file(build):
    def fill(sheet):
        sheet.write_column("A1", ["id", "a", "b"])
        sheet.write_column("B1", ["price", 900])
        sheet.write_formula("B3", "=NA()", None, "#N/A")

    project = build(items=workbook(fill))
    assert values(project, "price") == {"a": 900, "b": None}
    assert f'items.csv,3,price,#N/A,"{FAILED}"' in (project.path / "problems.csv").read_text()
