"""Reading a column of figures into one unit."""

from collections import Counter
from collections.abc import Iterable
from statistics import median

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.ingest.mentions import mentioned_year
from kgrec.kg.tables.quantities import DecimalMark, Quantity, evident_mark, parse_quantity, tidy
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.names import name_key
from kgrec.ontology.units import Unit, Units


def quantity_of(text: str, attribute: AttributeDefinition, units: Units) -> Quantity | None:
    """The figure in a cell, unless it measures something other than the attribute."""
    if attribute.is_year and (year := mentioned_year(text)):
        return Quantity(year, year, "")
    quantity = parse_quantity(text)
    if quantity is None or not quantity.unit:
        return quantity
    unit = units.find(quantity.unit)
    if unit and (unit.dimension == attribute.dimension or not attribute.curated):
        return quantity._replace(unit=unit.symbol)
    if name_key(quantity.unit) in attribute.keys:  # " 5 Seats"
        return quantity._replace(unit="")
    is_word = quantity.unit == "%" or quantity.unit.replace("/", "").replace("²", "").isalpha()
    return quantity if is_word and not attribute.curated else None


def numeric_share(cells: Cells, attribute: AttributeDefinition, units: Units) -> float:
    """The share of cells that hold a figure of this attribute, or 0 if they are implausible."""
    found = [q for text in cells.sample if (q := quantity_of(text, attribute, units))]
    if not found:
        return 0
    usual = median(q.value(q.grouping_mark if attribute.coarse else ".") for q in found)
    if not attribute.minimum <= usual <= attribute.maximum:
        return 0
    # Units that the ontology doesn't know must agree: "2 bed" and "3 Musketeers" don't.
    unknown = Counter(q.unit.lower() for q in found if q.unit and not units.find(q.unit))
    return (len(found) - unknown.total() + max(unknown.values(), default=0)) / len(cells.sample)


def usual_unit(cells: Cells, attribute: AttributeDefinition, units: Units) -> str | None:
    found = (quantity_of(text, attribute, units) for text in cells.sample)
    spelled = Counter(quantity.unit for quantity in found if quantity and quantity.unit)
    return spelled.most_common(1)[0][0] if spelled else None


def read_numbers(
    cells: Cells, column: Column, attribute: AttributeDefinition, units: Units, reading: Reading
) -> pl.DataFrame:
    """The cells' rows with a `value` in the column's unit, less those that are reported."""
    texts = cells.rows["text"]
    is_plain = texts.str.contains(r"^[0-9]{1,15}$")
    typed = texts.filter(~is_plain).unique(maintain_order=True).to_list()
    quantities = {text: q for text in typed if (q := quantity_of(text, attribute, units))}
    mark = column.decimal or _decimal_mark(cells, quantities, attribute, reading)
    factors = _factors(quantities.values(), column.unit, units)

    def convert(text: str) -> float | None:
        quantity = quantities.get(text)
        if quantity is None or (factor := factors[quantity.unit]) is None:
            return None
        return quantity.value(mark) if factor == 1 else tidy(quantity.value(mark) * factor)

    plain = texts.set(~is_plain, None).cast(pl.Float64)
    converted = map_distinct(texts.set(is_plain, None), convert, pl.Float64)
    rows = cells.rows.with_columns(value=plain.fill_null(converted))
    wanted = f"a figure in {column.unit}" if column.unit else f"a figure for {attribute.label}"
    cells.report(reading, rows.filter(pl.col("value").is_null()), f"not {wanted}, so unknown")
    scale = graph_factor(units.named(column.unit) if column.unit else None, attribute)
    possible = (pl.col("value") * scale).is_between(attribute.minimum, attribute.maximum)
    possible &= ~pl.col("value").is_in(attribute.placeholders)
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


def _decimal_mark(
    cells: Cells, quantities: dict[str, Quantity], attribute: AttributeDefinition, reading: Reading
) -> DecimalMark:
    unclear = next((text for text, q in quantities.items() if q.is_ambiguous), None)
    if mark := evident_mark(quantities.values()):
        return mark
    if unclear is None:
        return "."
    if attribute.coarse:
        return quantities[unclear].grouping_mark
    # Those who write decimal commas don't separate their cells with commas.
    # Yet 1.200 beside a plain 950 is more likely a thousand and two hundred.
    whole = [int(text) for text in cells.sample if text.isascii() and text.isdigit()]
    small = abs(quantities[unclear].value("."))
    if cells.delimiter == "," and ("," in unclear or not whole or median(whole) < 50 * small):
        return "."
    line = cells.rows.filter(pl.col("text") == unclear)["line"][0]
    raise KgrecError(
        f"{cells.file}, line {line}: {unclear!r} in {cells.name!r} could be "
        f"{quantities[unclear].with_point:g} or {quantities[unclear].with_comma:g}. "
        + reading.remedy(cells.section, cells.name, 'decimal = "."')
        + ' Or use ",".'
    )
