"""Reading a column of figures into one unit."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from statistics import median

import polars as pl

from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.ingest.decimal_marks import decimal_mark
from kgrec.kg.ingest.mentions import mentioned_year
from kgrec.kg.tables.quantities import LOCAL_CURRENCIES, DecimalMark, Quantity, parse_quantity, tidy
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.names import name_key
from kgrec.ontology.units import Unit, Units

# No real figure is as large, and squares of larger ones overflow 32-bit floats.
_ABSURD = 1e18
# What a spreadsheet makes of 03/2018: Mar-18, Mrz 18 or mars-18.
_MONTH_AND_YEAR = re.compile(
    r"(?i)(?:ja|en|f[eé]|m[aär]|a[pvbugo]|ju|se|o[ck]|no|d[eéi])[^\W\d_]{1,3}\.?[- ]([0-9]{2})"
)
_UNIT_SIGNS = str.maketrans("", "", "/²³°")


def quantity_of(text: str, attribute: AttributeDefinition, units: Units) -> Quantity | None:
    """The figure in a cell, unless it measures something other than the attribute."""
    if attribute.is_year and (year := mentioned_year(text)):
        return Quantity(year, year, "")
    if attribute.is_year and (short := _MONTH_AND_YEAR.fullmatch(text)):
        next_year = date.today().year + 1
        year = next_year - (next_year - int(short[1])) % 100
        return Quantity(year, year, "")
    quantity = parse_quantity(text)
    if quantity is None or not quantity.unit:
        return quantity
    unit = units.find(quantity.unit, attribute.dimension)
    if unit and (unit.dimension == attribute.dimension or not attribute.curated):
        return quantity._replace(unit=unit.symbol)
    if quantity.unit == "R" and attribute.dimension != "money":  # a tyre's R 16 is no rand
        return None
    may_be_money = attribute.dimension == "money" or not attribute.curated
    if may_be_money and quantity.unit.rstrip(".") in LOCAL_CURRENCIES:
        return quantity._replace(unit=quantity.unit.rstrip("."))
    if name_key(quantity.unit) in attribute.keys:  # " 5 Seats"
        return quantity._replace(unit="")
    is_word = quantity.unit == "%" or quantity.unit.translate(_UNIT_SIGNS).isalpha()
    return quantity if is_word and not attribute.curated else None


def sampled_quantities(
    cells: Cells, attribute: AttributeDefinition, units: Units
) -> list[Quantity]:
    return [q for text in cells.sample if (q := quantity_of(text, attribute, units))]


def is_coarse(attribute: AttributeDefinition, unit: str | None, units: Units) -> bool:
    """Whether its figures never have three decimals."""
    return attribute.coarse or units.named(unit or "").coarse


def numeric_share(cells: Cells, attribute: AttributeDefinition, units: Units) -> float:
    """The share of cells that hold a figure of this attribute, or 0 if they are implausible."""
    found = sampled_quantities(cells, attribute, units)
    if not found:
        return 0
    usual = median(q.value(q.grouping_mark if attribute.coarse else ".") for q in found)
    if not attribute.minimum <= usual <= attribute.maximum:
        return 0
    # Units that the ontology doesn't know must agree: "2 bed" and "3 Musketeers" don't.
    unknown = Counter(q.unit.lower() for q in found if q.unit and not units.find(q.unit))
    return (len(found) - unknown.total() + max(unknown.values(), default=0)) / len(cells.sample)


def usual_unit(cells: Cells, attribute: AttributeDefinition, units: Units) -> str | None:
    spelled = Counter(q.unit for q in sampled_quantities(cells, attribute, units) if q.unit)
    return spelled.most_common(1)[0][0] if spelled else None


def read_numbers(
    cells: Cells,
    column: Column,
    attribute: AttributeDefinition,
    units: Units,
    mark_of_file: DecimalMark | None,
    reading: Reading,
) -> pl.DataFrame:
    """The cells' rows with a `value` in the column's unit, less those that are reported."""
    texts = cells.rows["text"]
    is_plain = texts.str.contains(r"^[0-9]{1,15}$")
    typed = texts.filter(~is_plain).unique(maintain_order=True).to_list()
    quantities = {text: q for text in typed if (q := quantity_of(text, attribute, units))}
    coarse = is_coarse(attribute, column.unit, units) and not column.multiple
    mark = column.decimal or decimal_mark(cells, quantities, coarse, mark_of_file, reading)
    factors = _factors(quantities.values(), column.unit, units)

    def convert(text: str) -> float | None:
        quantity = quantities.get(text)
        if quantity is None or (factor := factors[quantity.unit]) is None:
            return None
        if column.multiple and not quantity.is_scaled:
            factor *= column.multiple
        value = quantity.value(mark or quantity.grouping_mark)
        return value if factor == 1 else tidy(value * factor)

    plain = texts.set(~is_plain, None).cast(pl.Float64) * (column.multiple or 1)
    converted = map_distinct(texts.set(is_plain, None), convert, pl.Float64)
    rows = cells.rows.with_columns(value=plain.fill_null(converted))
    wanted = f"a figure in {column.unit}" if column.unit else f"a figure for {attribute.label}"
    cells.report(reading, rows.filter(pl.col("value").is_null()), f"not {wanted}, so unknown")
    scale = graph_factor(units.named(column.unit) if column.unit else None, attribute)
    possible = (pl.col("value") * scale).is_between(attribute.minimum, attribute.maximum)
    possible &= ~pl.col("value").is_in(attribute.placeholders) & (pl.col("value").abs() < _ABSURD)
    cells.report(reading, rows.filter(~possible), f"not a possible {attribute.label}, so unknown")
    return rows.filter(possible)


def graph_factor(unit: Unit | None, attribute: AttributeDefinition) -> float:
    """From the catalogue's unit to the ontology's. Figures with no unit are taken as they are."""
    return (unit.factor_to(attribute.unit) if unit and attribute.unit else None) or 1.0


def _factors(
    quantities: Iterable[Quantity], target: str | None, units: Units
) -> dict[str, float | None]:
    def factor(spelling: str) -> float | None:
        if not spelling or spelling.lower().rstrip("s") == (target or "").lower().rstrip("s"):
            return 1.0
        unit = units.named(spelling)
        # $ may stand for the column's USD, but in a column of $, A$ may be another dollar.
        return unit.factor_to(units.named(target)) if target and unit.sign != target else None

    return {spelling: factor(spelling) for spelling in {q.unit for q in quantities}}
