import gzip
from datetime import UTC, datetime

import pandas as pd
import polars as pl
import pytest

from kgrec import KgrecError
from kgrec.kg.tables.dates import read_times
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.reader import read_table
from tests.support import write

CLEAN = "id,title,price\n007,Citroën C3,9000\nNA,Škoda Fabia,8000\n"
ROWS = [("007", "Citroën C3", "9000"), ("NA", "Škoda Fabia", "8000")]


def read(tmp_path, content, name="t.csv"):
    problems = Problems()
    return read_table(write(tmp_path / name, content), "items", problems), problems.table()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " , ").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("cp1252"),
        ("Stock list,,\n\n" + CLEAN + ",,\nTotal,,17000\n").encode(),
        (CLEAN + "id,title,price\n").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, content):
    table, _ = read(tmp_path, content)
    assert (table.cells.columns, table.cells.rows()) == (["id", "title", "price"], ROWS)


def test_gzip_and_frames(tmp_path):
    assert read(tmp_path, gzip.compress(CLEAN.encode()), "t.csv.gz")[0].cells.rows() == ROWS
    columns = {"id": [7, None], "title": ["a", "b"]}
    for frame in (pd.DataFrame(columns), pl.DataFrame(columns)):
        assert read_table(frame, "items", Problems()).cells.rows() == [("7", "a"), (None, "b")]


def test_lines_count_breaks_inside_cells_and_shifted_rows_are_reported(tmp_path):
    table, problems = read(tmp_path, 'id,note\n1,"two\nlines"\n\n2,a,b\n3,c\n4,d\n')
    assert table.lines.to_list() == [2, 6, 7]
    assert problems["line"].to_list() == [5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("id,title\n", "no rows"),
        ('id,title\n1,"never closed\n2,b\n', "line 2: a quoted cell"),
    ],
)
def test_unusable_files(tmp_path, content, message):
    with pytest.raises(KgrecError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "text",
    [
        "2020-05-14 13:30", "2020-05-14T13:30:00Z", "2020-05-14T15:30:00+02:00", "14/05/2020 13:30",
        "5/14/2020 1:30 PM", "14.05.20 13:30", "14 May 2020 13:30", "May 14, 2020 13:30:00",
        "1589463000", "1589463000000", "43965.5625", "14 mai 2020 à 13h30",
        "14. Mai 2020, 13:30 Uhr", "14 de mayo de 2020 13:30", "Thu, 14th May 2020 13:30:00 GMT",
    ],
)  # fmt: skip
def test_spellings_of_one_moment(text):
    seconds = read_times(pl.Series([text]), None, "", "")
    assert seconds[0] == datetime(2020, 5, 14, 13, 30, tzinfo=UTC).timestamp()


def test_an_ambiguous_date_is_not_guessed():
    dates = pl.Series(["01/02/2024", "03/02/2024"])
    with pytest.raises(KgrecError, match=r"'01/02/2024' could have.*dates = \"day-first\""):
        read_times(dates, None, "log.csv", "Set SETTING.")
    first, second = read_times(dates, "day-first", "", "")
    assert second - first == 2 * 86_400
