"""Giving every item a title, from the best source that has one for it."""

from urllib.parse import unquote

import polars as pl

from kgrec.kg.ingest.guessing import Plan
from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.linked.data import looked_up
from kgrec.kg.linked.items import FoundItems
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.terms import local_name


def item_titles(
    items: FoundItems,
    plans: list[Plan],
    attributes: list[AttributeValues],
    reviewed: pl.DataFrame | None,
) -> pl.Series:
    """The title column; else the attributes that the ontology names, the reviews' or the id."""
    ids = items.ids

    def by_item(rows: pl.DataFrame, column: str) -> pl.Series:
        texts = rows[column].cast(pl.Int64) if rows[column].dtype.is_float() else rows[column]
        blank = pl.repeat(None, len(ids), dtype=pl.String, eager=True)
        return blank.scatter(rows["item"], texts.cast(pl.String)) if len(rows) else blank

    options = [by_item(plan.cells.rows, "text") for plan in plans if plan.column.role == "title"]
    placed = [values for values in attributes if values.attribute.title_place]
    placed.sort(key=lambda values: values.attribute.title_place or 0)
    if len(placed) > 1:
        parts = [by_item(values.rows, "value").alias(str(n)) for n, values in enumerate(placed)]
        joined = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True).replace("", None)
        options.append(pl.DataFrame(parts).select(joined).to_series())
    if reviewed is not None:
        options.append(looked_up(ids, reviewed["item"], reviewed["title"]))
    last_parts = map_distinct(
        ids.set(ids != items.nodes.str.strip_chars("<>").fill_null(""), None), local_name
    )
    titles = map_distinct(last_parts, unquote).fill_null(ids)
    for option in reversed(options):
        titles = option.fill_null(titles)
    return titles
