"""Columns that hold another column's unit, such as mileage_unit or currency."""

import polars as pl

from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.ingest.headers import Header
from kgrec.kg.tables.table import Table
from kgrec.ontology.domain import built_in
from kgrec.ontology.names import name_key, name_words

_CURRENCY_WORDS = ("currency", "devise", "wahrung", "moneda", "moeda", "waluta")
_UNIT_WORDS = ("unit", "units", "uom", "unite", "einheit", "unidad", *_CURRENCY_WORDS)
_BARE = r"^[\d.,'’\s]+$"


def with_units(table: Table, reading: Reading) -> pl.DataFrame:
    """The table's cells, with each such unit put behind its figure."""
    cells = table.cells
    for name in table.cells.columns:
        words = name_words(name)
        *stem, last = (words[:-1] if words[-1:] in (["code"], ["text"]) else words) or [""]
        if name_key(last) not in _UNIT_WORDS or reading.edit("items", name).role not in (
            None,
            "unit",
        ):
            continue
        others = [column for column in cells.columns if column != name]
        is_currency = name_key(last) in _CURRENCY_WORDS
        named = [c for c in others if stem and name_words(c)[: len(stem)] == stem]
        for column in named or (filter(_is_price, others) if is_currency else ()):
            is_bare = cells[column].str.contains(_BARE)
            if is_bare.any():
                joined = pl.concat_str(column, name, separator=" ").fill_null(pl.col(column))
                cells = cells.with_columns(pl.when(is_bare).then(joined).otherwise(column))
                reading.record("items", name, Column(role="unit"))
                if not is_currency:
                    break
    return cells


def _is_price(column: str) -> bool:
    """A price that names its own currency, as price_usd does, keeps it."""
    product = built_in("product")
    header, price = Header.parse(column, product.units), product.attribute("price")
    keys = name_key(column), header.inner_key, *name_words(column)[:1]
    return bool(price and not header.unit and price.keys.intersection(keys))
