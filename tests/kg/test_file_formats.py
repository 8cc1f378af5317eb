"""One table in each format, and the limits."""

import gzip
import io
import json
import zipfile
from datetime import date, datetime, time
from decimal import Decimal

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from kgrec import KgrecError, Project
from kgrec.kg.tables import delimited, limits
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.reader import read_table
from kgrec.kg.tables.settings import TableSettings
from tests.support import ids, snapshot_of, values, write

HEADER = ["id", "title", "depth", "listed"]
TYPED = [["007", "Citroën", 1.25, date(2024, 2, 1)], ["NA", "null", 8.0, None]]
ROWS = [("007", "Citroën", "1.25", "2024-02-01"), ("NA", "null", "8", None)]
RECORDS = json.loads(json.dumps([dict(zip(HEADER, r, strict=True)) for r in TYPED], default=str))
FRAME = pl.DataFrame(TYPED, schema=HEADER, orient="row")


@pytest.fixture
def read(tmp_path):
    def table(content, problems=None, **settings):
        content = content if isinstance(content, bytes) else content.encode()
        file = write(tmp_path / "export.dat", content)
        return read_table(file, "items", problems or Problems(), {"all": TableSettings(**settings)})

    return table


def xlsx(**sheets):
    """Each sheet is a list of rows, or the values of some cells by name."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for place, value in cells.items() if isinstance(cells, dict) else enumerate(cells):
                sheet.write(place, value) if isinstance(cells, dict) else sheet.write_row(
                    place, 0, value
                )
    return data.getvalue()


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def ods(rows, more=""):
    def cell(value):
        if isinstance(value, str):
            return f'office:value-type="string"><text:p>{value}</text:p>'
        if isinstance(value, date):
            return f'office:value-type="date" office:date-value="{value}">'
        return ">" if value is None else f'office:value-type="float" office:value="{value}">'

    cells = ("".join(f"<table:table-cell {cell(v)}</table:table-cell>" for v in r) for r in rows)
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells) + more
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:body><table:table table:name="A">{body}</table:table>'
            "</office:body>",
        }
    )


def parquet(frame):
    data = io.BytesIO()
    frame.write_parquet(data)
    return data.getvalue()


FORMATS = {
    "xlsx": xlsx(Cover=[["Read me"]], Stock=[["Stock list"], [], HEADER, *TYPED, ["Total", "", 9]]),
    "ods": ods([HEADER, *TYPED]),
    "parquet": parquet(FRAME),
    "records": json.dumps(RECORDS).encode("utf-16"),
    "wrapped": json.dumps({"page": 1, "data": {"cars": RECORDS}}).encode(),
    "beside a list": json.dumps({"errors": [], "cars": RECORDS}).encode(),
    "columns": json.dumps(FRAME.to_dict(as_series=False), default=str).encode(),
    "pandas": pd.DataFrame(RECORDS).to_json().encode(),
    "split": pd.DataFrame(RECORDS).to_json(orient="split").encode(),
    "arrays": json.dumps([HEADER, *TYPED], default=str).encode(),
    "lines": ("// exported today\n" + "\r\n".join(map(json.dumps, RECORDS))).encode(),
    "fenced": f"```json\n{json.dumps(RECORDS)}\n```\n".encode(),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("format_", FORMATS)
def test_every_format_is_known_by_its_content(read, format_, pack):
    table = read(pack(FORMATS[format_]))
    assert (table.cells.columns, table.cells.rows()) == (HEADER, ROWS)


def test_lines_are_a_sheets_rows_and_a_json_lines_files_lines(read):
    problems = Problems()
    assert read(FORMATS["xlsx"], problems).lines.to_list() == [4, 5]
    assert problems.table()["line"].to_list() == [1, 6]
    assert "only the sheet 'Stock' was read" in problems.notes[0]
    assert read(FORMATS["lines"]).lines.to_list() == [2, 3]


def test_several_sheets(read):
    book = xlsx(Old=[["id", "a"], [1, 2]], New=[["id", "at"], [3, time(13, 30)]])
    with pytest.raises(KgrecError, match=r"'Old', 'New'.*\[tables.items\], set sheet ="):
        read(book)
    assert read(book, sheet="New").cells.rows() == [("3", "13:30:00")]
    with pytest.raises(KgrecError, match="Did you mean 'New'"):
        read(book, sheet="new")
    assert read(xlsx(Users=[["a", "b"], [1, 2]], Items=[["id"], [9]])).cells.rows() == [("9",)]


@pytest.mark.parametrize(
    "content",
    [
        xlsx(A=[["id", "price"], ["a", 1.459], ["b", 1300]]),
        parquet(pl.DataFrame({"id": ["a", "b"], "price": [1.459, 1300]})),
        parquet(pl.DataFrame({"id": ["a", "b"], "price": [Decimal("1.459"), Decimal("1300.000")]})),
        b'[{"id": "a", "price": 1.459}, {"id": "b", "price": "1.300"}]',
        xlsx(A=[["id", "price"], ["a", 1.459], ["b", "1.300"]]),
    ],
    ids=["xlsx", "float", "decimal", "json beside text", "xlsx beside text"],
)
def test_a_stored_number_is_never_taken_for_thousands(build, content):
    assert values(build(items=content), "price")["a"] == 1.459


def test_typed_frames_and_nested_json_agree(read):
    records = [
        {"id": 7.0, "tags": ["a", "b"], "size": {"w": 2, "ok": True}, "kind": "x", "big": 2**62},
        {"id": None, "tags": [], "size": {"w": None, "ok": False}, "kind": None, "big": 1},
    ]
    for table in (
        read(json.dumps(records)),
        read_table(pl.DataFrame(records).cast({"kind": pl.Categorical}), "items", Problems()),
        read_table(pd.DataFrame(records).astype({"kind": "category"}), "items", Problems()),
    ):
        assert table.cells.columns == ["id", "tags", "size.w", "size.ok", "kind", "big"]
        assert table.cells.rows() == [
            ("7", "a|b", "2", "true", "x", str(2**62)),
            (None, None, None, "false", None, "1"),
        ]


def test_one_record_is_a_table_and_half_a_character_is_refused(read):
    assert read('{"user_id": "u", "item_id": 7}').cells.rows() == [("u", "7")]
    with pytest.raises(KgrecError, match="half of a Unicode character"):
        read_table(
            pd.DataFrame({"id": pd.array(["\ud800"], "string[python]")}), "items", Problems()
        )


def test_frames_times_keep_their_zone(tmp_path):
    log = {"user_id": ["u", "u"], "item_id": ["a", "b"], "time": [datetime(2020, 5, 14, 15), None]}
    frames = (
        pl.DataFrame(log).with_columns(pl.col("time").dt.replace_time_zone("Europe/Paris")),
        pd.DataFrame(log).assign(time=lambda f: f["time"].dt.tz_localize("Europe/Paris")),
    )
    for frame in frames:
        project = Project(tmp_path / "project", progress=False)
        assert not project.build_kg(interactions=frame).problems
        assert snapshot_of(project).interactions.times[1] == 1_589_461_200


def test_csv_spectrum(outside_data, read):
    folder = outside_data("conformance/csv-spectrum")
    files = sorted((folder / "csvs").glob("*.csv"))
    assert len(files) >= 11
    for file in files:
        expected = json.loads((folder / "json" / f"{file.stem}.json").read_bytes())
        content = file.read_bytes()
        if "crlf" in file.name:  # which a checkout may have turned to LF, but not in the answers
            content = content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
        assert read(content).cells.fill_null("").to_dicts() == expected, file.name


def test_quick_and_careful_splitting_join_up(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_LENGTH", 8)
    table = read('"id","note"\r\n1,"a"\r\n\r\n2,\r\n3,"b,\nc"\r\n4,"Heroes" (live)\r\n5,"d" \r\n')
    assert table.cells["note"].to_list() == ["a", None, "b,\nc", '"Heroes" (live)', "d"]
    assert table.lines.to_list() == [2, 4, 5, 7, 8]


def test_an_unclear_delimiter_names_the_setting(read):
    with pytest.raises(KgrecError, match=r'set delimiter = ";" or "\|"'):
        read("a;b|c\n1;2|3\n")
    assert read("a;b|c\n1;2|3\n", delimiter="|").cells.rows() == [("1;2", "3")]
    assert read("id;Preis, netto\na;9,50\n").cells.rows() == [("a", "9,50")]
    assert read('id;note\na;"b,\nc,\nd,e"\n').cells.rows() == [("a", "b,\nc,\nd,e")]


def test_a_file_that_may_lack_a_header_is_noted(read):
    problems = Problems()
    read("a,Golf,9000\nb,Polo,7000\n", problems)
    assert "Line 1 of export.dat was taken for the header" in problems.notes[0]


def test_kgrec_toml_names_an_encoding_for_every_commands_tables(tmp_path):
    items = write(tmp_path / "i.csv", "id,price\nŁódź,5\nb,6\n".encode("cp1250"))
    items_as_1252 = write(tmp_path / "j.csv", "id,price\nŁ,5\n".encode("cp1250"))
    project = Project(tmp_path / "project", progress=False)
    assert "read as Windows-1252" in repr(project.build_kg(items=items_as_1252))
    with (project.path / "kgrec.toml").open("a") as settings:
        settings.write('\n[tables.all]\nencoding = "windows-1250"\n')
    project.build_kg(items=items)
    candidates = write(tmp_path / "c.csv", "item_id\nŁódź\n".encode("cp1250"))
    assert ids(project.recommend(wish="price<=9", candidates=candidates)) == ["Łódź"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_large_file(read, encoding):
    text = "id,title\n" + f"1,{'x' * 1000}\n" * 10_100 + "2,Coupé\n"
    assert read(text.encode(encoding)).cells.row(-1) == ("2", "Coupé")


FAR_ODS_CELL = (
    '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
    '<table:table-row><table:table-cell table:number-columns-repeated="900"/>'
    '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
)
REFUSED = {
    "gzip bomb": (lambda: gzip.compress(b"a,b\n" * 1_000_000), "unpacks to more"),
    "xlsx bomb": (lambda: zipped({"xl/workbook.xml": " " * 4_000_000}), "unpacks to more"),
    "far xlsx cell": (lambda: xlsx(A={"A1": "id", "XFD1048576": 1}), "row 1,048,576 and column"),
    "far ods cell": (lambda: ods([HEADER], FAR_ODS_CELL), "row 900,002 and column 901"),
    "shared text": (lambda: xlsx(A=[["x" * 30_000]] * 400), "the limit is 10 MB"),
    "large file": (lambda: b"a\n" * 5_000_001, "the limit is 10 MB"),
    "columns": (lambda: "a," * 10_000 + "a\n1\n", "more than 10,000 columns"),
    "keys": (lambda: json.dumps([{n: 1} for n in range(10_001)]), "more than 10,000 columns"),
    "cells": (lambda: "a," * 9000 + "\n" + "1\n" * 30_000, "200,000,000 cells"),
    "bare cell": (lambda: "id\n1\n" + "x" * 2_000_001, "line 3: a cell is longer"),
    "quoted cell": (lambda: 'id,a\n1,",' + "x" * 2_000_001 + '"', "line 2: a cell is longer"),
    "nesting": (lambda: "[" + '{"a":' * 40 + "1" + "}" * 40 + "]", "more than 32 levels"),
    "brackets": (lambda: "[" * 100_000, "more than 32 levels"),
    "zip": (lambda: zipped({"cars.csv": "id\n1"}), "Unpack it first"),
    "cut xlsx": (lambda: FORMATS["xlsx"][:-40], "damaged"),
    "xls header": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    "html": (lambda: "<html><table>", "HTML or XML"),
    "no mark": (lambda: "id\n1\n".encode("utf-16-le"), "set encoding"),
    "cut json": (lambda: '[{"id": 1},\n{"id"', "line 2, character 6"),
    "two lists": (lambda: '{"a": [{"id": 1}], "b": [{"id": 2}]}', "several lists"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_their_cause(read, monkeypatch, case):
    monkeypatch.setattr(limits, "HARMLESS_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000_000)
    content, message = REFUSED[case]
    with pytest.raises(KgrecError, match=message):
        read(content())


def test_predicates_are_limited_like_columns(build):
    facts = "subject,predicate,object\n" + "".join(f"a,p{n},x\n" for n in range(10_001))
    with pytest.raises(KgrecError, match="more than 10,000 predicates"):
        build(facts=facts)


def test_a_whole_paper_fits_in_a_cell(read):
    paper = "A sentence, and another.\n" * 40_000 + "End"
    assert read(f'id,text\n1,"{paper}"\n').cells.rows() == [("1", paper)]
