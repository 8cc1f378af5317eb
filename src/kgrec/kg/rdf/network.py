"""A snapshot as tables of nodes and edges: items, their values and classes, and users."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.rdf.export import graph_triples
from kgrec.kg.rdf.results import Term, python_value, text_of
from kgrec.kg.rdf.selection import node_columns
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.store import quads
from kgrec.ontology.index import TripleIndex
from kgrec.ontology.terms import KGREC, OWL, RDF, RDFS, SKOS, local_name

if TYPE_CHECKING:
    import networkx

_STANDARD = r"^<http://www\.w3\.org/(1999/02/22-rdf|2000/01/rdf|2002/07/owl|2003/11/swrl)"
_NAMING = [RDFS.label, SKOS.prefLabel]
_KEPT_STANDARD = [RDF.type, RDFS.subClassOf, OWL.sameAs]
_OWN_KEYS = {"label", "kind", "id", "item_id", "user_id"}
_TYPES = {int: "long", float: "double", bool: "boolean"}
_READERS: dict[str, Callable[[str], object]] = {
    "long": int,
    "double": float,
    "boolean": "true".__eq__,
    "string": str,
}
_EDGES_IN_PIECE = 200_000
# networkx keeps two dicts for each.
_MOST_IN_NETWORKX = 10_000_000


class Network:
    """Nodes are IRIs, with a `label` and a `kind`. Edges have a `label` and a `predicate`."""

    def __init__(self, snapshot: Snapshot, stated_only: bool = False) -> None:
        self._snapshot = snapshot
        self._users, self._items = node_columns(snapshot)
        triples = graph_triples(snapshot, stated_only)
        starts = pl.concat([self._items, self._users])
        self._links = _links_around(starts, triples).sort(pl.all())
        naming = triples.filter(
            pl.col("predicate").is_in(_NAMING), ~pl.col("subject").is_in(self._items.implode())
        )
        self._names = TripleIndex(naming.sort(pl.all()).iter_rows())
        nodes = self._nodes(starts)
        literals = _literals(triples, nodes["node"])
        self.nodes = nodes.with_columns(_name("node"))
        """`node`, `label`, `kind`, `item_id` and `user_id`."""
        self.literals = literals.with_columns(_name("node"))
        """`node`, `key` and `text`, and the `type` of that: long, double, boolean or string."""

    def _nodes(self, starts: pl.Series) -> pl.DataFrame:
        catalogue, links, predicate = self._snapshot.catalogue, self._links, pl.col("predicate")
        classes = links.filter(predicate.is_in([RDF.type, RDFS.subClassOf]))["object"].unique()
        values = links.filter(~predicate.is_in(_KEPT_STANDARD))["object"].unique()
        others = pl.concat([links["subject"], links["object"]]).unique(maintain_order=True)
        others = others.filter(~others.is_in(starts.implode()))
        is_class = others.is_in(classes.implode()) & ~others.is_in(values.implode())
        user_ids = pl.Series(list(self._snapshot.users), dtype=pl.String)
        parts: list[dict[str, Any]] = [
            {"node": self._items, "label": catalogue.titles, "kind": "item"}
            | {"item_id": list(catalogue.items)},
            {"node": self._users, "label": "user " + user_ids, "kind": "user", "user_id": user_ids},
            {
                "node": others,
                "label": [*map(self._names.label, others)],
                "kind": is_class.replace_strict({True: "class", False: "value"}),
            },
        ]
        return pl.concat((pl.DataFrame(part).cast(pl.String) for part in parts), how="diagonal")

    @property
    def edge_count(self) -> int:
        return len(self._links) + len(self._snapshot.interactions)

    def edges(self) -> Iterator[pl.DataFrame]:
        """In pieces of `source`, `target`, `label` and `predicate`, and the log's details."""
        verbs = {verb: self._names.label(verb) for verb in self._links["predicate"].unique()}
        for links in self._links.iter_slices(_EDGES_IN_PIECE):
            yield links.select(
                source=_name("subject"),
                target=_name("object"),
                label=pl.col("predicate").replace_strict(verbs),
                predicate=_name("predicate"),
            )
        log = self._snapshot.interactions
        columns = {"user": log.users, "item": log.items, "rating": log.ratings, "time": log.times}
        moment = (
            (pl.col("time").fill_nan(None) * 1e6).round().cast(pl.Int64).cast(pl.Datetime("us"))
        )
        for rows in pl.DataFrame(columns).iter_slices(_EDGES_IN_PIECE):
            yield rows.select(
                source=self._users.gather(rows["user"]).str.strip_chars("<>"),
                target=self._items.gather(rows["item"]).str.strip_chars("<>"),
                label=pl.lit("interacted with"),
                predicate=pl.lit(f"{KGREC}interactedWith"),
                # By way of text, so that a 32-bit 4.1 doesn't become 4.099999904632568.
                rating=pl.col("rating").fill_nan(None).cast(pl.String).cast(pl.Float64),
                time=moment.dt.strftime("%Y-%m-%dT%H:%M:%S%.f+00:00"),
            )


def to_networkx(snapshot: Snapshot, stated_only: bool = False) -> "networkx.MultiDiGraph":
    import networkx

    network, graph = Network(snapshot, stated_only), networkx.MultiDiGraph()
    if network.edge_count > _MOST_IN_NETWORKX:
        raise KgrecError(
            f"The graph has {network.edge_count:,} edges, and more than {_MOST_IN_NETWORKX:,} are "
            "too many for networkx. Use `export` to write a .graphml file."
        )
    for node in _records(network.nodes):
        graph.add_node(node.pop("node"), **node)
    for name, key, text, type_ in network.literals.iter_rows():
        graph.nodes[name][key] = _READERS[type_](text)
    for piece in network.edges():
        for edge in _records(piece):
            graph.add_edge(edge.pop("source"), edge.pop("target"), **edge)
    return graph


def _records(table: pl.DataFrame) -> Iterator[dict[str, object]]:
    for row in table.iter_rows(named=True):
        yield {key: value for key, value in row.items() if value is not None}


def _name(column: str) -> pl.Expr:
    return pl.col(column).str.strip_chars("<>")


def _links_around(starts: pl.Series, triples: pl.DataFrame) -> pl.DataFrame:
    """What points at a start, and all that can be reached from either. Axioms are left out."""
    subject, predicate, object_ = pl.col("subject"), pl.col("predicate"), pl.col("object")
    is_classing = predicate.is_in([RDF.type, RDFS.subClassOf])
    links = triples.filter(
        ~object_.str.starts_with('"'),
        subject != object_,
        ~object_.str.contains(_STANDARD),
        ~predicate.str.contains(_STANDARD) | predicate.is_in(_KEPT_STANDARD),
        ~predicate.str.starts_with(f"<{SKOS}") | (predicate == SKOS.broader),
        ~(is_classing & object_.str.starts_with("_:")),
    )
    reached = pl.concat([starts, links.filter(object_.is_in(starts.implode()))["subject"]]).unique()
    while True:
        near = links.filter(subject.is_in(reached.implode()))
        further = pl.concat([reached, near["object"]]).unique()
        if len(further) == len(reached):
            return near
        reached = further


def _literals(triples: pl.DataFrame, nodes: pl.Series) -> pl.DataFrame:
    """Under the property's local name. Several values become one text, as GraphML has no lists."""
    literals = triples.filter(
        pl.col("object").str.starts_with('"'),
        pl.col("subject").is_in(nodes.implode()),
        ~pl.col("predicate").is_in([*_NAMING, KGREC.id, SKOS.altLabel, SKOS.hiddenLabel]),
    ).sort(pl.all())
    keys = {predicate: local_name(predicate) for predicate in literals["predicate"].unique()}
    keys |= {predicate: f"stated_{key}" for predicate, key in keys.items() if key in _OWN_KEYS}
    distinct = literals.unique("object")
    read = pl.DataFrame(
        [_read(quad.object) for quad in quads(distinct)],
        dict.fromkeys(("text", "plain", "type"), pl.String),
        orient="row",
    ).with_columns(distinct["object"])
    key = pl.col("predicate").replace_strict(keys, return_dtype=pl.String)
    joined = pl.col("text").list.unique(maintain_order=True).list.join(" | ")
    return (
        literals.join(read, on="object", maintain_order="left")
        .group_by(node="subject", key=key, maintain_order=True)
        .agg("text", pl.col("plain", "type").first(), count=pl.len())
        .select(
            "node",
            "key",
            text=pl.when(count=1).then("plain").otherwise(joined),
            type=pl.when(count=1).then("type").otherwise(pl.lit("string")),
        )
    )


def _read(term: Term) -> tuple[str | None, str | None, str]:
    """Its text, its value as GraphML writes it, and the type of that."""
    value, text = python_value(term), text_of(term)
    type_ = _TYPES.get(type(value))
    return text, str(value).lower() if type_ else text, type_ or "string"
