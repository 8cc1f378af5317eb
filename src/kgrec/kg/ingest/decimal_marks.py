"""Deciding whether 1.250 is a little over one, or over a thousand."""

from collections.abc import Mapping
from statistics import median

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.tables.quantities import DecimalMark, Quantity, evident_mark

# Where most figures are below this, even a price may have three decimals, as fuel's does.
_SMALL = 100


def decimal_mark(
    cells: Cells,
    quantities: Mapping[str, Quantity],
    coarse: bool,
    mark_of_file: DecimalMark | None,
    reading: Reading,
) -> DecimalMark | None:
    """The column's mark, or None where a sign before three digits always groups thousands."""
    unclear = next((text for text, q in quantities.items() if q.is_ambiguous), None)
    evident = evident_mark(quantities.values())
    if unclear is None:
        return "."
    whole = [int(t) for t in cells.sample if t.isascii() and t.isdigit() and len(t) < 16]
    if coarse:
        clear = [q.value(".") for q in quantities.values() if not q.is_ambiguous]
        return evident if evident and median(clear + whole) < _SMALL else None
    if evident:
        return evident
    # 1.200 beside a plain 950 is more likely a thousand and two hundred.
    may_be_small = not whole or median(whole) < 50 * abs(quantities[unclear].value("."))
    is_grouped_by_point = quantities[unclear].grouping_mark == ","
    if mark_of_file and (may_be_small or mark_of_file == quantities[unclear].grouping_mark):
        return mark_of_file
    # Those who write decimal commas don't separate their cells with commas.
    if cells.delimiter in (",", None) and (may_be_small or not is_grouped_by_point):
        return "."
    line = cells.rows.filter(pl.col("text") == unclear)["line"][0]
    raise KgrecError(
        f"{cells.file}, line {line}: {unclear!r} in {cells.name!r} could be "
        f"{quantities[unclear].with_point:g} or {quantities[unclear].with_comma:g}. "
        + reading.remedy(cells.section, cells.name, 'decimal = "."')
        + ' Or use ",".'
    )


def shown_mark(quantities: list[Quantity], coarse: bool) -> DecimalMark | None:
    """The mark that a column's figures give away, which other columns of its file share."""
    grouped = {q.grouping_mark for q in quantities if coarse and q.is_ambiguous}
    return evident_mark(quantities) or (grouped.pop() if len(grouped) == 1 else None)
