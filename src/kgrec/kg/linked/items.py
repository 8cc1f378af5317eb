"""Which resources are the items, and what their ids are."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.linked.data import LinkedData, looked_up, report
from kgrec.kg.linked.interactions import item_mentions
from kgrec.kg.linked.settings import RdfSettings
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.domain import Ontology, built_in
from kgrec.ontology.terms import KGREC, OWL, SKOS, local_name

ID_KEYS = (
    "sku",
    "hasstockkeepingunit",
    "productid",
    "identifier",
    "id",
    "vehicleidentificationnumber",
    "vin",
)
_NOT_ITEMS = (
    r"^<(http://www\.w3\.org/(1999/02|2000/01|2002/07|2003/11)/|urn:kgrec:)"
    r"|[#/](User|Customer|Buyer|Review|Rating|Offer(ing)?|Interaction|\w*Action)>$"
    r"|[#/](\w*Quantit\w+|\w+Specification|\w*Model)>$"
)


@dataclass(frozen=True, eq=False)
class FoundItems:
    ids: pl.Series
    nodes: pl.Series
    """One for each id, or null for an item that the RDF doesn't describe."""
    item_class: str | None = None
    """The class that they were found by, unless it is one that kgrec knows."""

    def names(self, data: LinkedData) -> pl.DataFrame:
        """`id` and `node`, with a further row for each node that is the same as an item's."""
        own = pl.DataFrame({"id": self.ids, "node": self.nodes}).drop_nulls()
        same = data.triples.filter(pl.col("predicate") == OWL.sameAs)
        others = own.join(same, left_on="node", right_on="subject").select("id", node="object")
        return pl.concat([own, others.sort("id")]).unique("node", keep="first")


def find_items(
    data: LinkedData,
    own: Ontology,
    settings: RdfSettings,
    logged: pl.Series | None,
    problems: Problems,
) -> FoundItems:
    """`logged` are the item ids of a log table, which show how its author names the items."""
    nodes, item_class = _item_nodes(data, own, settings, logged, problems)
    # owl:sameAs gives an item several names, of which one is enough.
    same = data.triples.filter(
        pl.col("predicate") == OWL.sameAs, pl.col("object").is_in(nodes.implode())
    )
    nodes = nodes.filter(
        ~nodes.is_in(same.filter(pl.col("object") < pl.col("subject"))["subject"].implode())
    )
    nodes = nodes.sort() if nodes.str.starts_with("<").all() else _in_order_of_files(nodes)
    schemes = [
        ids for ids in _id_schemes(data, nodes, settings) if ids.drop_nulls().n_unique() == len(ids)
    ]
    if settings.id_property and not schemes:
        raise KgrecError(
            f"Not every item has its own value for {settings.id_property!r}. Give each one, or "
            "remove id_property under [rdf] in kgrec.toml."
        )
    ids = max(schemes, key=lambda ids: 0 if logged is None else logged.is_in(ids.implode()).sum())
    ordered = pl.DataFrame({"id": ids, "node": nodes}).sort("id")
    return FoundItems(ordered["id"], ordered["node"], item_class)


def link_items(data: LinkedData, ids: pl.Series, settings: RdfSettings) -> FoundItems:
    """The resources that describe the items of a table."""
    mentioned = data.triples["object"].filter(data.triples["object"].str.starts_with("<"))
    subjects = pl.concat([data.triples["subject"], mentioned]).unique().sort()
    options = []
    for scheme in _id_schemes(data, subjects, settings, numbered=False):
        named = (
            pl.DataFrame({"id": scheme, "node": subjects}).drop_nulls().unique("id", keep="none")
        )
        options.append(looked_up(ids, named["id"], named["node"]))
    return FoundItems(ids, max(options, key=pl.Series.count))


def _item_nodes(
    data: LinkedData,
    own: Ontology,
    settings: RdfSettings,
    logged: pl.Series | None,
    problems: Problems,
) -> tuple[pl.Series, str | None]:
    if settings.item_class:
        named = data.term(settings.item_class, data.types["object"], "[rdf] item_class")
        return data.members([named]), named
    if own.item_class != KGREC.Item and len(nodes := data.members([own.item_class])):
        return nodes, own.item_class
    if len(nodes := data.members([KGREC.Item])):
        return nodes, None
    if len(nodes := _products(data, problems)):
        return nodes, None
    mentioned = item_mentions(data, settings)
    if logged is not None:
        mentioned = pl.concat(
            [mentioned, link_items(data, logged.unique(), settings).nodes.drop_nulls()]
        )
    return _largest_class(data, mentioned.unique())


def _products(data: LinkedData, problems: Problems) -> pl.Series:
    """The vehicles where most are, and else all the products."""
    vehicles, others = (
        data.members(item_class_and_aliases(built_in(name))) for name in ("vehicle", "product")
    )
    nodes = pl.concat([vehicles, others]).unique().sort()
    # A model or a related product that is only mentioned is not itself on offer.
    offered = pl.concat(
        [data.pairs(("offers",))["subject"], data.pairs(("itemoffered", "includes"))["object"]]
    )
    links = data.triples.filter(pl.col("subject").is_in(nodes.implode()), ~pl.col("inferred"))
    is_model = pl.col("key").is_in(("hasmakeandmodel", "model", "isvariantof"))
    mentioned = links.filter(is_model | pl.col("object").str.starts_with("_:"))["object"]
    nodes = nodes.filter(~nodes.is_in(mentioned.implode()) | nodes.is_in(offered.implode()))
    is_vehicle = nodes.is_in(vehicles.implode())
    if 2 * is_vehicle.sum() <= len(nodes):
        return nodes
    problem = "a product among vehicles, so left out: set item_class under [rdf] to list it"
    report(problems, nodes.filter(~is_vehicle), problem)
    return nodes.filter(is_vehicle)


def item_class_and_aliases(ontology: Ontology) -> list[str]:
    return [ontology.item_class, *ontology.index.objects(ontology.item_class, SKOS.closeMatch)]


def _largest_class(data: LinkedData, mentioned: pl.Series) -> tuple[pl.Series, str | None]:
    """The largest class that holds the most of what users took to.

    One that is only ever inferred, such as Thing or Work, counts only if it holds more of that.
    """
    sizes = (
        data.types.filter(~pl.col("object").str.contains(_NOT_ITEMS))
        .group_by("object")
        .agg(
            taken=pl.col("subject").is_in(mentioned.implode()).sum(),
            is_stated=~pl.col("inferred").all() | (len(mentioned) == 0),
            size=pl.len(),
        )
        .with_columns(
            fit=pl.col("size").cast(pl.Int64) * pl.when("is_stated").then(1).otherwise(-1)
        )
        .sort("taken", "fit", "object", descending=[True, True, False])
    )
    if len(sizes) and (sizes["taken"][0] or not len(mentioned)):
        return data.members([sizes["object"][0]]), sizes["object"][0]
    if len(mentioned):
        return mentioned, None
    raise KgrecError(
        "The RDF has no items: nothing in it has a class, and no user likes anything. Give the "
        "items a class, such as schema:Product, or add a table with --items."
    )


def _in_order_of_files(nodes: pl.Series) -> pl.Series:
    """Blank nodes are numbered as they are read."""
    number = pl.col("node").str.extract(r"^_:.*?(\d+)$").cast(pl.Int64, strict=False)
    scope = pl.col("node").str.replace(r"^(_:.*?)\d+$", "${1}")
    return nodes.to_frame("node").sort(scope, number)["node"]


def _id_schemes(
    data: LinkedData, nodes: pl.Series, settings: RdfSettings, numbered: bool = True
) -> Iterator[pl.Series]:
    """Ways to name the nodes, best first. Null where one gives a node no name."""

    def by_property(property_: str) -> pl.Series:
        pairs = data.triples.filter(pl.col("predicate") == property_).unique("subject", keep="none")
        return data.texts(looked_up(nodes, pairs["subject"], pairs["object"]))

    if settings.id_property:
        yield by_property(
            data.term(settings.id_property, data.triples["predicate"], "[rdf] id_property")
        )
        return
    iris = nodes.str.extract("^<(.*)>$")
    yield by_property(KGREC.id)
    yield iris
    yield from (data.texts(data.first(nodes, [key])) for key in ID_KEYS if len(data.pairs([key])))
    yield map_distinct(iris, lambda iri: unquote(local_name(iri)))
    if numbered:
        yield iris.fill_null(pl.int_range(1, len(nodes) + 1, eager=True).cast(pl.String))
