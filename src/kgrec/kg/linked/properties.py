"""The items' properties as cells, so that they are understood just as a table's columns are."""

import polars as pl

from kgrec.kg.ingest.cells import Cells
from kgrec.kg.linked.alignment import Alignment
from kgrec.kg.linked.data import (
    LABEL_NAMES,
    SOURCE,
    LinkedData,
    foreignness,
    report,
    same_schema_org,
)
from kgrec.kg.linked.details import leads_to_details, with_details
from kgrec.kg.linked.interactions import REVIEW_KEYS
from kgrec.kg.linked.items import ID_KEYS
from kgrec.kg.linked.texts import CURRENCY_KEYS, UNIT_KEYS, with_texts
from kgrec.kg.tables.placeholders import without_placeholders
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.domain import Ontology
from kgrec.ontology.terms import local_name

TITLE = "title"
_NOT_ATTRIBUTES = r"^<(http://www\.w3\.org/(1999/02|2000/01|2002/07|2004/02)/|urn:kgrec:core#)"
_NOT_ATTRIBUTE_KEYS = (
    *LABEL_NAMES, *ID_KEYS, *REVIEW_KEYS, *UNIT_KEYS, *CURRENCY_KEYS,
    "image", "url", "sameas", "additionalproperty",
)  # fmt: skip


def property_cells(
    data: LinkedData, nodes: pl.Series, users: pl.Series, own: Ontology, problems: Problems
) -> list[Cells]:
    """One for the titles and one for each property. `nodes` has each item's resource, or null."""
    alignment = Alignment(own)
    owners = nodes.to_frame("subject").with_row_index("item").drop_nulls().cast({"item": pl.Int32})

    def dropping(rows: pl.DataFrame, unwanted: pl.Expr, problem: str) -> pl.DataFrame:
        for (name,), found in (
            rows.filter(unwanted).sort("name", "item").partition_by("name", as_dict=True).items()
        ):
            report(problems, nodes.gather(found["item"]), problem, name)
        return rows.filter(~unwanted)

    rows = _statements(data, owners, alignment)
    rows = rows.filter(~pl.col("is_aside") | (pl.col("name") == "price"))
    rows = dropping(rows, pl.col("is_aside"), "not a plain sale price, so left out")
    rows = dropping(
        rows, pl.col("object").is_in(users.implode()), "names a user, so kept out of explanations"
    )
    rows = pl.concat([rows, _additional_properties(data, owners)], how="diagonal")
    # Of several ways to give one attribute, the nearest and the most exact counts.
    place = 1000 * pl.col("depth") + 3 * pl.col("place").fill_null(0) + foreignness().replace(0, 1)
    rows = with_texts(data, rows.filter(place == place.min().over("item", "name")), alignment)
    rows = dropping(rows, pl.col("text").is_null(), "has no one value or label, so unknown")
    titles = owners.with_columns(
        text=data.texts(data.first(owners["subject"], LABEL_NAMES)), node=pl.lit("")
    )
    parts = {(TITLE,): titles} | rows.partition_by("name", as_dict=True)
    return [_cells(name, part) for (name,), part in sorted(parts.items())]


def without_echoes(rows: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Less the inferences that repeat a known link under a wider or an equivalent property."""
    pairs = ["subject", "object"]
    echoed = rows.filter("inferred").join(known.select(pairs), on=pairs, how="anti")["predicate"]
    return rows.filter(~pl.col("inferred") | pl.col("predicate").is_in(echoed.implode()))


def _statements(data: LinkedData, owners: pl.DataFrame, alignment: Alignment) -> pl.DataFrame:
    """What is said of each item, and what its details add to it, with a `name` for each."""
    rows = with_details(data, owners, alignment).join(data.triples, on="subject")
    rows = rows.with_columns(aligned=same_schema_org(pl.col("predicate")))
    rows = rows.join(alignment.table, on="aligned", how="left")
    # Another vocabulary may copy a known term. On the item itself, one plain word could be chance.
    local = pl.lit(map_distinct(rows["predicate"], local_name))
    copied = pl.when((pl.col("depth") > 0) | local.str.contains("[a-z][A-Z]")).then(local)
    known = alignment.by_local_name
    rows = rows.with_columns(
        pl.col("name").fill_null(
            copied.replace_strict({k: name for k, (name, _) in known.items()}, default=None)
        ),
        pl.col("place").fill_null(
            copied.replace_strict({k: n for k, (_, n) in known.items()}, default=None)
        ),
    )
    # An offer's description or category is the offer's, and not the item's.
    named = rows.drop_nulls("name").filter(
        (pl.col("depth") == 0) | ~pl.col("name").is_in(["description", "category"])
    )
    direct = rows.filter(pl.col("depth") == 0)
    own = without_echoes(direct, direct.filter(~pl.col("inferred"))).filter(
        pl.col("name").is_null(),
        ~pl.col("predicate").str.contains(_NOT_ATTRIBUTES),
        ~pl.col("key").is_in(_NOT_ATTRIBUTE_KEYS),
        ~leads_to_details(alignment),
    )
    predicates = own["predicate"].unique().sort()
    names = _distinct_names(predicates, data.texts(predicates))
    return pl.concat([named, own.with_columns(name=pl.col("predicate").replace(names))])


def _distinct_names(predicates: pl.Series, labels: pl.Series) -> dict[str, str]:
    names: dict[str, str] = {}
    taken = {TITLE}
    for predicate, label in zip(predicates, labels, strict=True):
        names[predicate] = label if label and label not in taken else f"{label} {len(names)}"
        taken.add(names[predicate])
    return names


def _additional_properties(data: LinkedData, owners: pl.DataFrame) -> pl.DataFrame:
    """schema.org's way to give any other attribute: a node with a name and a value."""
    rows = owners.join(data.pairs(["additionalproperty"]), on="subject")
    names = data.texts(data.first(rows["object"], ("name", "propertyid")))
    return rows.with_columns(name=names, depth=0).drop_nulls("name")


def _cells(name: str, rows: pl.DataFrame) -> Cells:
    texts = rows["text"] if name == TITLE else without_placeholders(rows["text"])
    rows = rows.select("item", texts, line=pl.lit(0, pl.Int64), node="node").drop_nulls()
    return Cells("properties", SOURCE, name, rows.unique().sort("item", "text"))
