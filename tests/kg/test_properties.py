"""Seeded properties of the parsers. For a fuzzing run, raise KGREC_EXAMPLES."""

import csv
import io
import json
import math
import os
from contextlib import suppress
from datetime import UTC, datetime

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kgrec import KgrecError
from kgrec.kg.assembly import read_dataset
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.dataset import Earlier
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.tables.dates import read_times
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.quantities import parse_quantity
from kgrec.kg.tables.reader import read_table
from kgrec.kg.tables.records import number_text
from kgrec.match.expressions import WishParser, combine
from tests.kg.test_file_formats import FORMATS
from tests.support import snapshot_of, write


def examples(share=1.0):
    count = int(share * int(os.environ.get("KGREC_EXAMPLES", 100)))
    return settings(max_examples=count, suppress_health_check=list(HealthCheck))


def jumble(*pieces, most=7):
    piece = st.sampled_from(pieces)
    return st.lists(
        st.one_of(piece, piece, piece, st.characters(codec="utf-8", min_codepoint=1)), max_size=most
    ).map("".join)


FIGURE_PIECES = (
    "0", "1", "12", "000", "250", "9" * 20, ".", ",", " ", "-", "+", "e", "e308", "k", "M", "km",
    "€", "$", "lakh", "mil", "K", "ſ", "²", "٣", "５", "..", "/", "(", ")", "inf", "nan", "%",
)  # fmt: skip
FIGURES = jumble(*FIGURE_PIECES)
DATES = jumble(
    "2024", "01", "1", "13", "31", "00", "-", "/", ".", " ", ":", "T", "Z", "+02:00", "May", "PM",
    "2024-01-31", "1/2/", "23:59:60", "9" * 19, "e300", "٣", most=9,
)  # fmt: skip
WISHES = st.tuples(
    st.sampled_from(["price", "mileage", "year", "fuel", "title", "eco-friendly", "budget", ""]),
    st.sampled_from(["<=", ">=", "=", "!=", "<", ">", "≤", ""]),
    jumble(*FIGURE_PIECES, "diesel", "|", ";", " or ", "'", " to ", "under ", "mi"),
).map("".join)
NAMES = "id", "title", "price", "year", "fuel", "km", "currency", "a", "A", "*", "^a$", "", "line"
LOG_NAMES = "rating", "date", "time", "event", "item", "user", "price_max", "wish", "max", "(", "km"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "a", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*NAMES[-7:], "0", "data", "columns"]), inner, max_size=3)
    ),
    max_leaves=10,
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("fuzz") / "table"
    return lambda content: read_table(write(file, content), "items", Problems())


@examples(3)
@given(FIGURES)
def test_a_figure_is_finite_or_none(text):
    if quantity := parse_quantity(text):
        assert math.isfinite(quantity.value(".")) and math.isfinite(quantity.value(","))


@examples()
@given(
    st.floats(allow_nan=False, allow_infinity=False) | st.integers(0, 10**6).map(lambda n: n / 1000)
)
def test_a_stored_number_has_one_reading(number):
    quantity = parse_quantity(number_text(repr(number)))
    assert quantity.value(".") == quantity.value(",") == number


@examples()
@given(
    st.datetimes(datetime(1971, 1, 1), datetime(2068, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%d %B %Y", "%a, %b %d, %Y", "%d-%b-%Y"]),
    st.sampled_from([" %H:%M", " %H:%M:00", " %I:%M %p", " %H:%M:00 +0000", ", %H:%M"]),
)
def test_any_way_of_writing_a_time_reads_back(moment, day, time):
    moment = moment.replace(second=0, microsecond=0, tzinfo=UTC)
    texts = pl.Series([moment.strftime(day + time)])
    assert read_times(texts, "day-first", "", "")[0] == moment.timestamp()


@examples(0.5)
@given(st.lists(DATES, min_size=1, max_size=3))
def test_a_time_is_within_the_calendar_or_none(texts):
    with suppress(KgrecError):
        assert (read_times(pl.Series(texts), None, "", "").abs() < 3e11).all()


@pytest.fixture(scope="module")
def parser(cars):
    return WishParser(snapshot_of(cars).catalogue)


@examples(3)
@given(st.lists(WISHES, min_size=1, max_size=2))
def test_a_wish_is_satisfiable_or_refused(parser, wishes):
    with suppress(KgrecError):
        for wish in combine(map(parser.parse, wishes)):
            assert getattr(wish, "low", 0) <= getattr(wish, "high", 0)


@examples()
@given(st.integers(1, 999), st.integers(0, 999), st.sampled_from(["..", "-", " to ", " – "]))
def test_a_range_reads_back(parser, low, width, dash):
    wish = parser.parse(f"mileage={low},000{dash}{low + width}k km")
    assert (wish.low, wish.high) == (1000 * low, 1000 * (low + width))


CELLS = jumble("a", "é", "€", ",", ";", "\t", '"', "\n", "\r\n", " ", "1").map(lambda t: f"<{t}>")


@examples()
@given(
    st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_csv_writer_wrote_reads_back(read, rows, delimiter, quoting, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("id", "b", "c"), *rows])
    assert read(text.getvalue().encode(encoding)).cells.rows() == rows


@examples()
@given(st.lists(JSON, min_size=1, max_size=2))
def test_any_json_is_read_or_refused(read, documents):
    with suppress(KgrecError):
        table = read("\n".join(map(json.dumps, documents)).encode())
        assert len(table.cells) == len(table.lines) > 0


@examples()
@given(st.sampled_from([*FORMATS.values(), b'id,a\n1,"b"\n2,3\n']), st.data())
def test_a_damaged_file_is_read_or_refused(read, content, data):
    at = data.draw(st.integers(0, len(content)))
    damage, length = data.draw(st.binary(max_size=3)), data.draw(st.sampled_from([0, 1, 3, 999]))
    with suppress(KgrecError):
        table = read(content[:at] + damage + content[at + length :])
        assert len(table.cells) == len(table.lines) > 0


def frames(names, **fixed):
    column = st.lists(FIGURES | DATES | st.sampled_from(["5", "diesel"]), min_size=2, max_size=2)
    columns = st.dictionaries(st.sampled_from(names), column, min_size=1, max_size=3)
    return columns.map(lambda drawn: pl.DataFrame(fixed | drawn))


@examples(0.3)
@given(
    frames(NAMES),
    st.sampled_from(["interactions", "wishes", "users"]),
    frames(LOG_NAMES, user_id=["u", "v"], item_id=["1", "2"]),
)
def test_any_cells_give_finite_figures_or_a_refusal(items, kind, people):
    reading = Reading()
    with suppress(KgrecError):
        sources = {"items": items, kind: people}
        tables = {k: read_table(source, k, reading.problems) for k, source in sources.items()}
        dataset = read_dataset(tables, LinkedSource(), None, reading, Earlier())
        for found in dataset.attributes:
            assert found.attribute.kind != "number" or found.rows["value"].is_finite().all()
