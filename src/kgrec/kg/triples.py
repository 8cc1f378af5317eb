"""Columns of terms, and tables of triples made from them."""

from urllib.parse import quote

import numpy as np
import polars as pl

from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.terms import TRIPLE_SCHEMA, XSD, literal

_Terms = str | pl.Series


def nodes(kind: str, names: pl.Series) -> pl.Series:
    """Each kind has its own namespace, so item 7, user 7 and the value 7 stay apart."""
    odd = names.set(names.str.contains(r"^[A-Za-z0-9_.~-]*$").fill_null(True), None)
    quoted = map_distinct(odd, lambda name: quote(name, safe="")).fill_null(names)
    return f"<urn:kgrec:{kind}:" + quoted + ">"


def literals(texts: pl.Series) -> pl.Series:
    return map_distinct(texts, literal)


def number_literals(figures: pl.Series) -> pl.Series:
    def term(value: float) -> str:
        digits = np.format_float_positional(value, trim="-")
        return f'"{digits}"^^{XSD.decimal if "." in digits else XSD.integer}'

    return map_distinct(figures, term)


def triples(subject: _Terms, predicate: _Terms, object_: _Terms) -> pl.DataFrame:
    """At least one of the three is a column."""
    parts = dict(zip(TRIPLE_SCHEMA, (subject, predicate, object_), strict=True))
    columns = pl.DataFrame({name: p for name, p in parts.items() if isinstance(p, pl.Series)})
    constants = {name: pl.lit(p) for name, p in parts.items() if isinstance(p, str)}
    return columns.with_columns(**constants).select(*TRIPLE_SCHEMA).cast(pl.String)
