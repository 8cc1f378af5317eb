"""The nodes that describe an item from outside it: offers, price specifications, engines."""

import polars as pl

from kgrec.kg.linked.alignment import Alignment
from kgrec.kg.linked.data import IS_LITERAL, LinkedData, same_schema_org
from kgrec.ontology.terms import local_name

_DEPTH = 3
_PER_SOMETHING = (
    "unitcode", "hasunitofmeasurement", "referencequantity", "billingduration", "billingincrement",
    "pricecomponenttype", "leaselength", "eligibleduration",
)  # fmt: skip
_OTHER_CHARGES = r"[#/](\w+ChargeSpecification|Demand)>$"


def leads_to_details(alignment: Alignment) -> pl.Expr:
    """By local name, since other vocabularies copy schema.org's."""
    return pl.col("key").is_in([local_name(term).lower() for term in alignment.via]) & ~IS_LITERAL


def with_details(data: LinkedData, owners: pl.DataFrame, alignment: Alignment) -> pl.DataFrame:
    """`item`, `subject`, its `depth` and `parent`, and whether it `is_aside` from a plain sale."""
    backward = data.triples.filter(same_schema_org(pl.col("predicate")).is_in(alignment.back))
    links = pl.concat(
        [
            data.triples.filter(leads_to_details(alignment)).select("subject", detail="object"),
            backward.select(subject="object", detail="subject"),
        ]
    )
    aside = _not_for_sale(data).implode()
    levels = [owners.with_columns(depth=0, parent=pl.lit(None, pl.String), is_aside=False)]
    for depth in range(1, _DEPTH + 1):
        level = levels[-1].join(links, on="subject")
        is_aside = pl.col("is_aside") | pl.col("detail").is_in(aside)
        levels.append(
            level.select("item", subject="detail", depth=depth, parent="subject", is_aside=is_aside)
        )
    return pl.concat(levels).unique()


def _not_for_sale(data: LinkedData) -> pl.Series:
    """Hire, bids, deposits, delivery charges, former prices and prices by the month or the kilo."""
    object_ = pl.col("object")
    one_piece = data.pairs(("value",)).filter(object_.str.contains(r'^"1(\.0+)?"'))["subject"]
    counted = data.pairs(_PER_SOMETHING[:2]).filter(~object_.str.contains('^"(C62|EA|H87)"'))
    one_piece = one_piece.filter(~one_piece.is_in(counted["subject"].implode()))
    found = [
        data.pairs(("businessfunction", "hasbusinessfunction")).filter(
            ~object_.str.contains('Sell[>"]')
        ),
        data.pairs(("pricetype",)).filter(~object_.str.contains('(Sale|Regular|Invoice)Price[>"]')),
        counted,
        data.pairs(_PER_SOMETHING[2:]).filter(~object_.is_in(one_piece.implode())),
        data.types.filter(object_.str.contains(_OTHER_CHARGES)),
    ]
    return pl.concat([*(rows["subject"] for rows in found), data.pairs(("seeks",))["object"]])
