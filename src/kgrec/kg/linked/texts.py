"""An RDF value as the text that a cell would hold: "45000 KMT", "18000 USD", a label."""

import polars as pl

from kgrec.kg.ingest.numbers import graph_factor
from kgrec.kg.linked.alignment import Alignment
from kgrec.kg.linked.data import LinkedData
from kgrec.kg.tables.quantities import tidy
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.terms import KGREC, XSD, lexical_form, local_name

CURRENCY_KEYS = ("pricecurrency", "hascurrency", "currency")
UNIT_KEYS = ("unitcode", "hasunitofmeasurement", "unittext", "hasunit", "unit")
_VALUE_KEYS = ("value", "hasvalue", "hasvaluefloat", "hasvalueinteger", "numericvalue")
_IS_FIGURE = pl.col("value").str.contains(
    rf'^"[^"]*"\^\^<{XSD}(decimal|double|float|\w*[iI]nt(eger)?|long|short)>$'
)


def with_texts(data: LinkedData, rows: pl.DataFrame, alignment: Alignment) -> pl.DataFrame:
    """Adds `text`, null where there is no one value, and `node`, the resource or else ""."""
    nested = data.first(rows["object"], _VALUE_KEYS)
    values = nested.fill_null(rows["object"])
    rows = rows.with_columns(value=values, text=data.texts(values), is_nested=nested.is_not_null())
    # A typed 12.345 has a decimal point for certain. One more digit says so.
    text = (
        pl.when(_IS_FIGURE)
        .then(pl.col("text").str.replace(r"^(-?\d+\.\d{3})$", "${1}0"))
        .otherwise("text")
    )
    # "https://schema.org/UsedCondition" is often written as a string.
    text = text.str.replace(r"^https?://(schema\.org/|purl\.org/goodrelations/v1#)(\w+)$", "${2}")
    unit = pl.when(pl.col("text").str.contains(r"\d$") & (pl.col("unit") != "C62")).then("unit")
    rows = rows.with_columns(unit=_units(data, rows, alignment)).with_columns(
        text=pl.when(text.is_not_null()).then(
            pl.concat_str(text, unit, separator=" ", ignore_nulls=True)
        ),
        node=pl.when(pl.col("value").str.starts_with("<")).then("value").otherwise(pl.lit("")),
    )
    return _in_shown_units(data, _told_apart(rows, alignment), alignment)


def _units(data: LinkedData, rows: pl.DataFrame, alignment: Alignment) -> pl.Series:
    """From the quantity, the datatype, or a unit or currency nearby that can measure the value."""
    of_quantity = data.texts(
        data.first(rows["object"].set(~rows["is_nested"], None), (*UNIT_KEYS, *CURRENCY_KEYS))
    )
    datatypes = rows["value"].str.extract(r'"\^\^(<.*>)$')
    datatypes = map_distinct(
        datatypes.set(datatypes.str.contains("w3.org/").fill_null(False), None), local_name
    )
    currency = data.first(rows["subject"], CURRENCY_KEYS).fill_null(
        data.first(rows["parent"], CURRENCY_KEYS)
    )
    nearby = rows.select(
        "name",
        unit=data.texts(data.first(rows["subject"], UNIT_KEYS)),
        currency=data.texts(currency),
    )

    def fitting(row: dict[str, str | None]) -> str | None:
        attribute = alignment.named(row["name"] or "")
        if attribute and attribute.dimension == "money":
            return row["currency"]
        unit = alignment.units.find(row["unit"] or "")
        return row["unit"] if attribute and unit and unit.dimension == attribute.dimension else None

    distinct = nearby.unique()
    distinct = distinct.with_columns(
        found=pl.Series(list(map(fitting, distinct.iter_rows(named=True))), dtype=pl.String)
    )
    found = nearby.join(
        distinct, on=nearby.columns, how="left", nulls_equal=True, maintain_order="left"
    )["found"]
    return of_quantity.fill_null(datatypes).fill_null(found)


def _told_apart(rows: pl.DataFrame, alignment: Alignment) -> pl.DataFrame:
    """Two authors called John Smith are two values. Two IRIs for diesel are one."""
    closed = [attribute.name for attribute in alignment.attributes.values() if attribute.values]
    is_open = (pl.col("node") != "") & ~pl.col("name").is_in(closed)
    shared = is_open & (
        pl.col("node").filter(is_open).n_unique().over("name", pl.col("text").str.to_lowercase())
        > 1
    )
    ending = pl.col("node").str.extract(r"([^/#:<]*)>$")
    is_telling = ending.n_unique().over("name", "text") == pl.col("node").n_unique().over(
        "name", "text"
    )
    mark = pl.when(is_telling).then(ending).otherwise(pl.col("node").str.strip_chars("<>"))
    return rows.with_columns(
        text=pl.when(shared).then(pl.format("{} ({})", "text", mark)).otherwise("text")
    )


def _in_shown_units(data: LinkedData, rows: pl.DataFrame, alignment: Alignment) -> pl.DataFrame:
    """An ontology's own property is in the ontology's unit, and an export says what to show."""
    shown = data.triples.filter(pl.col("predicate") == KGREC.shownIn)
    symbols = {node: a.unit.symbol for node, a in alignment.attributes.items() if a.unit}
    symbols |= {node: lexical_form(term) for node, term in shown.select("subject", "object").rows()}
    is_bare = _IS_FIGURE & pl.col("unit").is_null()
    texts = rows["text"].clone()
    for node, symbol in symbols.items():
        chosen = rows.select((pl.col("predicate") == node) & is_bare).to_series().arg_true()
        if symbol and len(chosen):
            attribute = alignment.attributes.get(node)
            factor = graph_factor(alignment.units.named(symbol), attribute) if attribute else 1
            figures = texts.gather(chosen).cast(pl.Float64, strict=False) / factor
            texts.scatter(
                chosen, map_distinct(figures, lambda figure: f"{tidy(figure):.12e} ") + symbol
            )
    return rows.with_columns(texts)
