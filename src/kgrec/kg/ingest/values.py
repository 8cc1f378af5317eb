"""Reading planned columns into each attribute's values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.decimal_marks import shown_mark
from kgrec.kg.ingest.guessing import Plan
from kgrec.kg.ingest.mentions import MentionFinder
from kgrec.kg.ingest.numbers import is_coarse, read_numbers, sampled_quantities
from kgrec.kg.tables.dates import iso_dates, looks_like_date
from kgrec.kg.tables.quantities import DecimalMark
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.attributes import AttributeDefinition, KnownValue
from kgrec.ontology.domain import Ontology
from kgrec.ontology.names import name_key
from kgrec.ontology.units import Unit, Units


@dataclass(frozen=True, eq=False)
class AttributeValues:
    attribute: AttributeDefinition
    unit: Unit | None
    rows: pl.DataFrame
    """`item` and `value`. A category also has `node`, null where the ontology has none, and
    `may_be_item`, true for the object of a fact."""


def read_values(
    plans: Sequence[Plan], ontology: Ontology, reading: Reading
) -> list[AttributeValues]:
    found: dict[str, AttributeValues] = {}
    marks = _marks_of_files(plans, ontology.units)
    for values in (v for plan in plans for v in _read_plan(plan, ontology, marks, reading)):
        name = values.attribute.name
        if earlier := found.get(name):
            if values.attribute.kind != "category" or earlier.attribute.kind != "category":
                raise KgrecError(
                    f"{reading.settings_file} gives the attribute {name!r} to two columns, which "
                    "only categories can share. Rename one, or give it the role ignore."
                )
            values = AttributeValues(values.attribute, None, pl.concat([earlier.rows, values.rows]))
        found[name] = values
    # In the ontology's order and then by name, so that the order of columns changes no result.
    places = {attribute.name: place for place, attribute in enumerate(ontology.attributes)}
    names = sorted(found, key=lambda name: (places.get(name, len(places)), name))
    return [found[name] for name in names if len(found[name].rows)]


def _marks_of_files(plans: Sequence[Plan], units: Units) -> dict[str, DecimalMark]:
    """The decimal mark of each text file whose columns agree on one."""
    shown: dict[str, set[DecimalMark]] = {}
    for plan in plans:
        cells, attribute = plan.cells, plan.attribute
        if attribute and attribute.kind == "number" and cells.delimiter:
            coarse = is_coarse(attribute, plan.column.unit, units)
            if mark := shown_mark(sampled_quantities(cells, attribute, units), coarse):
                shown.setdefault(cells.file, set()).add(mark)
    return {file: marks.pop() for file, marks in shown.items() if len(marks) == 1}


def _read_plan(
    plan: Plan, ontology: Ontology, marks: dict[str, DecimalMark], reading: Reading
) -> Iterator[AttributeValues]:
    cells, column, attribute = plan.cells, plan.column, plan.attribute
    if column.role != "ignore" or not cells.sample:
        cells.report_placeholders(reading)
    if attribute and attribute.kind == "number":
        rows = read_numbers(
            cells, column, attribute, ontology.units, marks.get(cells.file), reading
        )
        unit = ontology.units.named(column.unit) if column.unit else None
        yield AttributeValues(attribute, unit, _one_per_item(cells, rows, reading))
    elif attribute and attribute.kind == "category":
        cells = _with_iso_dates(cells, column.dates)
        yield _categories(cells.split(column.separator), attribute, ontology, keep_unknown=True)
    elif attribute:
        joined = cells.rows.group_by("item").agg(value=pl.col("text").unique().sort().str.join(" "))
        yield AttributeValues(attribute, None, joined)
    for picked in (a for a in ontology.attributes if a.name in (column.picks or ())):
        if picked.is_year:
            find = MentionFinder(picked, ontology.negations).find_year
            years = map_distinct(cells.rows["text"], find, pl.Float64)
            rows = cells.rows.with_columns(value=years).drop_nulls()
            yield AttributeValues(picked, None, _one_per_item(cells, rows, reading))
        else:
            yield _categories(cells, picked, ontology, keep_unknown=False)


def _with_iso_dates(cells: Cells, order: str | None) -> Cells:
    """One spelling for a column of dates. Where the day can't be told from the month, as given."""
    if not (cells.sample and all(map(looks_like_date, cells.sample))):
        return cells
    return replace(cells, rows=cells.rows.with_columns(iso_dates(cells.rows["text"], order)))


def _one_per_item(cells: Cells, rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    if rows["item"].is_duplicated().any():
        rival = pl.col("value").n_unique().over("item") > 1
        cells.report(reading, rows.filter(rival), "one of several figures for an item, so unknown")
        rows = rows.filter(~rival).unique("item")
    return rows.select("item", "value")


def _categories(
    cells: Cells, attribute: AttributeDefinition, ontology: Ontology, keep_unknown: bool
) -> AttributeValues:
    finder = MentionFinder(attribute, ontology.negations)

    contrasts = [pair.split("/") for value in attribute.values for pair in value.contrasts]
    spelled = set(map(name_key, cells.sample)) if contrasts else set()
    misleading = {name_key(label) for label, beside in contrasts if name_key(beside) in spelled}

    def known_node(text: str) -> str | None:
        if misleading and name_key(text) in misleading:
            return None
        value = attribute.known_value(text) if keep_unknown else None
        if keep_unknown and not value and text.count("/") == 1:
            pair = [known.label for known in map(attribute.known_value, text.split("/")) if known]
            value = _joined_value(attribute, "/".join(pair)) if len(pair) == 2 else None
        # "6-speed automatic" is an automatic, but "Mini Moke" need not be a Mini.
        if not value and (not keep_unknown or attribute.found_in_text == "anywhere"):
            value = finder.find(text)
        return value.node if value else None

    nowhere = pl.lit(None, pl.String)
    known = pl.lit(map_distinct(cells.rows["text"], known_node)) if attribute.values else nowhere
    given = (
        pl.col("node").replace("", None)
        if keep_unknown and "node" in cells.rows.columns
        else nowhere
    )
    rows = cells.rows.select(
        "item",
        value="text",
        node=known.fill_null(given),
        may_be_item=pl.lit(cells.section == "predicates"),
    )
    if not keep_unknown:
        return AttributeValues(attribute, None, rows.drop_nulls("node"))
    return AttributeValues(attribute, None, _with_pairs_joined(rows, attribute))


def _joined_value(attribute: AttributeDefinition, pair: str) -> KnownValue | None:
    spellings = (pair, "/".join(reversed(pair.split("/"))))
    return next(filter(None, map(attribute.known_value, spellings)), None)


def _with_pairs_joined(rows: pl.DataFrame, attribute: AttributeDefinition) -> pl.DataFrame:
    """Two values that the ontology knows as one: petrol and electric make a petrol hybrid."""
    if not (attribute.values and rows["item"].is_duplicated().any()):
        return rows
    labels = {value.node: value.label for value in attribute.values}

    def joined_node(pair: str) -> str | None:
        value = _joined_value(attribute, pair)
        return value.node if value else None

    pairs = (
        rows.group_by("item")
        .agg(label=pl.col("node").unique().replace_strict(labels, default=None))
        .filter(pl.col("label").list.len() == 2)
        .select("item", pair=pl.col("label").list.join("/", ignore_nulls=False))
        .drop_nulls()
    )
    joined = pairs.select("item", joined=map_distinct(pairs["pair"], joined_node))
    rows = rows.join(joined, on="item", how="left", maintain_order="left")
    return rows.with_columns(node=pl.coalesce("joined", "node")).drop("joined")
