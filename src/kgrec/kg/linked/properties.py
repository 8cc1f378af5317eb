"""The items' properties as cells, so that they are understood just as a table's columns are."""

import polars as pl

from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.numbers import graph_factor
from kgrec.kg.linked.data import (
    IS_LITERAL,
    LABEL_NAMES,
    LinkedData,
    foreignness,
    same_schema_org,
)
from kgrec.kg.linked.items import ID_KEYS
from kgrec.kg.linked.people import REVIEW_KEYS
from kgrec.kg.tables.placeholders import without_placeholders
from kgrec.kg.tables.quantities import tidy
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.domain import Ontology, built_in
from kgrec.ontology.terms import KGREC, SKOS, XSD, lexical_form, local_name

TITLE = "title"
_VALUE_KEYS = ("value", "hasvalue", "hasvaluefloat", "hasvalueinteger", "numericvalue")
_UNIT_KEYS = (
    "unitcode",
    "hasunitofmeasurement",
    "unittext",
    "hasunit",
    "unit",
    "pricecurrency",
    "hascurrency",
    "currency",
)
_NOT_ATTRIBUTES = r"^<(http://www\.w3\.org/(1999/02|2000/01|2002/07|2004/02)/|urn:kgrec:core#)"
_NOT_ATTRIBUTE_KEYS = (
    *LABEL_NAMES,
    *ID_KEYS,
    *REVIEW_KEYS,
    *_UNIT_KEYS,
    "image",
    "url",
    "sameas",
    "additionalproperty",
)
_FIGURE = rf'^"[^"]*"\^\^<{XSD}(decimal|double|float|\w*[iI]nt(eger)?|long|short)>$'
_DETAIL_DEPTH = 3


def property_cells(data: LinkedData, nodes: pl.Series, own: Ontology) -> list[Cells]:
    """One for the titles and one for each property. `nodes` has each item's resource, or null."""
    known = _KnownProperties(own)
    owners = (
        pl.DataFrame({"subject": nodes})
        .with_row_index("item")
        .drop_nulls()
        .cast({"item": pl.Int32})
    )
    rows = _statements(data, owners, known)
    names = data.texts(rows["predicate"].unique().sort())
    own_names = _distinct_names(rows["predicate"].unique().sort(), names)
    rows = rows.with_columns(
        name=pl.col("name").fill_null(pl.col("predicate").replace(own_names)),
    )
    rows = pl.concat([rows, _additional_properties(data, owners)], how="diagonal")
    # Of several ways to give one attribute, the nearest and the most exact counts.
    rows = rows.with_columns(
        place=pl.col("place").fill_null(0) * 3
        + foreignness().replace(0, 1)
        + 1000 * pl.col("depth")
    ).filter(pl.col("place") == pl.col("place").min().over("item", "name"))
    rows = _with_texts(data, rows, known)
    titles = owners.with_columns(text=data.texts(data.first(owners["subject"], LABEL_NAMES)))
    parts = {(TITLE,): titles.with_columns(node=pl.lit(""))} | rows.partition_by(
        "name", as_dict=True
    )
    return [_cells(name, part) for (name,), part in sorted(parts.items())]


class _KnownProperties:
    """The ontologies' attributes, under their own terms and those that they are aligned to."""

    def __init__(self, own: Ontology) -> None:
        self.units = built_in("none").units
        self.attributes: dict[str, AttributeDefinition] = {}
        self.table: list[tuple[str, str, int]] = []
        for ontology in (own, built_in("product"), built_in("vehicle")):
            for attribute in ontology.attributes:
                self.attributes[attribute.node] = attribute
                aligned = ontology.index.objects(attribute.node, SKOS.exactMatch, SKOS.closeMatch)
                self.table += [
                    (term, attribute.name, n) for n, term in enumerate([attribute.node, *aligned])
                ]
        index = built_in("vehicle").index
        self.via, self.back = (
            [o for s in index.having(p) for o in index.objects(s, p)]
            for p in (KGREC.detailsVia, KGREC.detailsFrom)
        )

    def frame(self) -> pl.DataFrame:
        frame = pl.DataFrame(self.table, schema=["aligned", "name", "place"], orient="row")
        return frame.with_columns(same_schema_org(pl.col("aligned"))).unique(
            "aligned", keep="first"
        )


def _statements(data: LinkedData, owners: pl.DataFrame, known: _KnownProperties) -> pl.DataFrame:
    """What is said of each item, and what its offers, engines and the like add to it."""
    triples = data.triples.with_columns(aligned=same_schema_org(pl.col("predicate")))
    forward = triples.filter(
        pl.col("aligned").is_in(known.via) | pl.col("key").is_in(_keys(known.via))
    )
    backward = triples.filter(pl.col("aligned").is_in(known.back))
    links = pl.concat(
        [
            forward.select("subject", detail="object"),
            backward.select(subject="object", detail="subject"),
        ]
    ).filter(
        ~pl.col("detail").is_in(_rentals(data).implode()), ~pl.col("detail").str.starts_with('"')
    )
    levels = [owners.with_columns(depth=0)]
    for depth in range(1, _DETAIL_DEPTH + 1):
        levels.append(
            levels[-1].join(links, on="subject").select("item", subject="detail", depth=depth)
        )
    rows = (
        pl.concat(levels)
        .unique()
        .join(triples, on="subject")
        .join(known.frame(), on="aligned", how="left")
    )
    is_link = pl.col("key").is_in(_keys(known.via)) & ~IS_LITERAL
    is_own = (
        (pl.col("depth") == 0)
        & ~pl.col("predicate").str.contains(_NOT_ATTRIBUTES)
        & ~pl.col("key").is_in(_NOT_ATTRIBUTE_KEYS)
        & ~is_link
    )
    # A detail may use another vocabulary's term for a known attribute, as AUTO's engines do.
    by_key = dict(
        zip(_keys([term for term, *_ in known.table]), (n for _, n, _ in known.table), strict=True)
    )
    lookalike = pl.when(pl.col("depth") > 0).then(
        pl.col("key").replace_strict(by_key, default=None)
    )
    rows = rows.with_columns(name=pl.col("name").fill_null(lookalike))
    # An offer's description or category is the offer's, and not the item's.
    borrowed = (pl.col("depth") > 0) & pl.col("name").is_in(["description", "category"])
    return rows.filter(is_own | (pl.col("name").is_not_null() & ~borrowed))


def _keys(terms: list[str]) -> list[str]:
    return [local_name(term).lower() for term in terms]


def _rentals(data: LinkedData) -> pl.Series:
    """Offers and prices for hire, or by the day or the mile, which are not what the item costs."""
    functions = data.pairs(("businessfunction", "hasbusinessfunction"))
    hired = functions.filter(~pl.col("object").str.contains(r'Sell[>"]'))["subject"]
    per_unit = data.pairs(
        ("unitcode", "hasunitofmeasurement", "billingduration", "billingincrement")
    )
    return pl.concat(
        [hired, per_unit.filter(~pl.col("object").str.starts_with('"C62"'))["subject"]]
    )


def _distinct_names(predicates: pl.Series, labels: pl.Series) -> dict[str, str]:
    names: dict[str, str] = {}
    for predicate, label in zip(predicates, labels, strict=True):
        is_free = label and label != TITLE and label not in names.values()
        names[predicate] = label if is_free else f"{label} {len(names)}"
    return names


def _additional_properties(data: LinkedData, owners: pl.DataFrame) -> pl.DataFrame:
    """schema.org's way to give any other attribute: a node with a name and a value."""
    rows = owners.join(data.pairs(["additionalproperty"]), on="subject")
    names = data.texts(data.first(rows["object"], ("name", "propertyid")))
    return rows.with_columns(name=names, depth=0).drop_nulls("name")


def _with_texts(data: LinkedData, rows: pl.DataFrame, known: _KnownProperties) -> pl.DataFrame:
    """A quantity becomes "45000 KMT", a price "18000 USD", and a resource its label."""
    nested = data.first(rows["object"], _VALUE_KEYS)
    values = nested.fill_null(rows["object"])
    holders = rows["object"].zip_with(nested.is_not_null(), rows["subject"])
    units = data.texts(data.first(holders, _UNIT_KEYS))
    rows = rows.with_columns(
        value=values, text=data.texts(values), unit=units, is_nested=nested.is_not_null()
    )
    is_figure = pl.col("value").str.contains(_FIGURE)
    # A typed 12.345 has a decimal point for certain. One more digit says so.
    text = (
        pl.when(is_figure)
        .then(pl.col("text").str.replace(r"^(-?\d+\.\d{3})$", "${1}0"))
        .otherwise("text")
    )
    # "https://schema.org/UsedCondition" is often written as a string.
    text = text.str.replace(r"^https?://(schema\.org/|purl\.org/goodrelations/v1#)(\w+)$", "${2}")
    takes_unit = (pl.col("is_nested") | (pl.col("name") == "price")) & pl.col("text").str.contains(
        r"\d$"
    )
    unit = pl.when(takes_unit & (pl.col("unit") != "C62")).then("unit")
    rows = rows.with_columns(
        text=pl.when(text.is_not_null()).then(
            pl.concat_str(text, unit, separator=" ", ignore_nulls=True)
        ),
        node=pl.when(pl.col("value").str.starts_with("<")).then("value").otherwise(pl.lit("")),
    )
    return _in_shown_units(data, rows, known, is_figure)


def _in_shown_units(
    data: LinkedData, rows: pl.DataFrame, known: _KnownProperties, is_figure: pl.Expr
) -> pl.DataFrame:
    """An ontology's own property is in the ontology's unit, and an export says what to show."""
    shown = data.triples.filter(pl.col("predicate") == KGREC.shownIn)
    symbols = {node: a.unit.symbol for node, a in known.attributes.items() if a.unit}
    symbols |= {node: lexical_form(term) for node, term in shown.select("subject", "object").rows()}
    for node, symbol in symbols.items():
        chosen = (
            rows.select((pl.col("predicate") == node) & is_figure & ~pl.col("is_nested"))
            .to_series()
            .fill_null(False)
        )
        if symbol and chosen.any():
            attribute = known.attributes.get(node)
            factor = graph_factor(known.units.named(symbol), attribute) if attribute else 1
            texts = map_distinct(
                rows["text"].filter(chosen),
                lambda text, f=factor, s=symbol: f"{tidy(float(text) / f):.12e} {s}",  # type: ignore[misc]
            )
            rows = rows.with_columns(rows["text"].clone().scatter(chosen.arg_true(), texts))
    return rows


def _cells(name: str, rows: pl.DataFrame) -> Cells:
    rows = rows.select("item", without_placeholders(rows["text"]), line=0, node="node").drop_nulls()
    return Cells(
        "properties", "the RDF", name, rows.unique().sort("item", "text").cast({"line": pl.Int64})
    )
