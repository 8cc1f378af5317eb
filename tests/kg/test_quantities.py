import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgrec.kg.tables.quantities import parse_quantity


@pytest.mark.parametrize(
    ("text", "mark", "value", "unit"),
    [
        ("45,000 km", ".", 45_000, "km"),
        ("$19,990", ".", 19_990, "$"),
        ("12\u202f500 €", ".", 12_500, "€"),
        ("12.500,- €", ",", 12_500, "€"),
        ("1.234,5", ".", 1234.5, ""),
        ("CHF 19'990.50", ".", 19_990.5, "CHF"),
        ("Rs. 4,50,000", ".", 450_000, "Rs."),
        ("₹5.5 Lakh", ".", 550_000, "₹"),
        (" 5 Seats", ".", 5, "Seats"),
        ("20k", ".", 20_000, ""),
        ("20km", ".", 20, "km"),
        ("1.1k", ".", 1100, ""),
        ("-$3.50", ".", -3.5, "$"),
        ("1E+05", ".", 100_000, ""),
        ("8.7 L / 100 km", ".", 8.7, "L / 100 km"),
        ("0,125", ".", 0.125, ""),
        ("9.000E+03", ",", 9000, ""),
        ("1,2 Mio. €", ",", 1_200_000, "€"),
        ("5 m", ".", 5, "m"),
        ("5 miles", ".", 5, "miles"),
    ],
)
def test_figures_as_typed(text, mark, value, unit):
    quantity = parse_quantity(text)
    assert (quantity.value(mark), quantity.unit) == (value, unit)


@pytest.mark.parametrize(
    "text", ["", "POA", "A4", "nan", "inf", "1e999", "1.2.3", "12 34", "- / -"]
)
def test_what_is_no_figure(text):
    assert parse_quantity(text) is None


@given(
    cents=st.integers(0, 10**12),
    marks=st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", "."), ("", ",")]),
    shape=st.sampled_from(["{}", "${}", "{} €", "{} km", "{}km"]),
)
def test_any_way_of_writing_a_figure_reads_back(cents, marks, shape):
    grouping, mark = marks
    digits = f"{cents // 100:,}".replace(",", grouping) + f"{mark}{cents % 100:02}"
    quantity = parse_quantity(shape.format(digits))
    assert quantity.value(".") == quantity.value(",") == cents / 100
