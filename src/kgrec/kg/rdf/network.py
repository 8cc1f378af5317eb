"""A snapshot as a networkx graph of items, their values and classes, and users."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from math import isnan
from pathlib import Path
from typing import Any

import networkx as nx
import polars as pl
import pyoxigraph as ox

from kgrec.kg.rdf.export import graph_triples
from kgrec.kg.rdf.results import python_value
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.store import quads
from kgrec.ontology.index import TripleIndex
from kgrec.ontology.terms import KGREC, OWL, RDF, RDFS, SKOS, local_name

_STANDARD = r"^<http://www\.w3\.org/(1999/02/22-rdf|2000/01/rdf|2002/07/owl|2003/11/swrl)"
_NAMING = [RDFS.label, SKOS.prefLabel]
_KEPT_STANDARD = [RDF.type, RDFS.subClassOf, OWL.sameAs]
_OWN_KEYS = {"label", "kind", "id", "item_id", "user_id"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_networkx(snapshot: Snapshot, stated_only: bool = False) -> nx.MultiDiGraph:
    """Nodes are IRIs, with a `label` and a `kind`. Edges have a `label` and a `predicate`."""
    triples = graph_triples(snapshot, stated_only).sort(pl.all())
    names = TripleIndex(triples.filter(pl.col("predicate").is_in(_NAMING)).iter_rows())
    catalogue = snapshot.catalogue
    starts = pl.Series([*catalogue.nodes, *snapshot.user_nodes], dtype=pl.String)
    links = _links_around(starts, triples)
    classes = set(links.filter(pl.col("predicate").is_in([RDF.type, RDFS.subClassOf]))["object"])
    values = set(links.filter(~pl.col("predicate").is_in(_KEPT_STANDARD))["object"])

    graph = nx.MultiDiGraph()
    for node, id_, title in zip(catalogue.nodes, catalogue.items, catalogue.titles, strict=True):
        graph.add_node(_name(node), label=title, kind="item", item_id=id_)
    for node, id_ in zip(snapshot.user_nodes, snapshot.users, strict=True):
        graph.add_node(_name(node), label=f"user {id_}", kind="user", user_id=id_)
    others = pl.concat([links["subject"], links["object"]]).unique(maintain_order=True)
    for node in others.filter(~others.is_in(starts.implode())):
        kind = "class" if node in classes and node not in values else "value"
        graph.add_node(_name(node), label=names.label(node), kind=kind)
    verbs = {predicate: names.label(predicate) for predicate in links["predicate"].unique()}
    for subject, predicate, object_ in links.iter_rows():
        edge = {"label": verbs[predicate], "predicate": _name(predicate)}
        graph.add_edge(_name(subject), _name(object_), **edge)
    _add_literals(graph, triples)
    _add_interactions(graph, snapshot)
    return graph


def write_graphml(snapshot: Snapshot, file: Path, stated_only: bool = False) -> None:
    graph = to_networkx(snapshot, stated_only)
    edges = [attributes for *_, attributes in graph.edges(data=True)]
    for attributes in (*graph.nodes.values(), *edges):
        texts = {key: value for key, value in attributes.items() if isinstance(value, str)}
        attributes.update({key: _NOT_IN_XML.sub(" ", text) for key, text in texts.items()})
    # networkx numbers edges within each pair of nodes, and GraphML wants ids that never repeat.
    for number, attributes in enumerate(edges):
        attributes["id"] = number
    with file.open("wb") as stream:
        nx.write_graphml(graph, stream, infer_numeric_types=True, edge_id_from_attribute="id")


def _name(term: str) -> str:
    return term.strip("<>")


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


def _add_literals(graph: nx.MultiDiGraph, triples: pl.DataFrame) -> None:
    """Under the property's local name. Several values become one text, as GraphML has no lists."""
    literals = triples.filter(
        pl.col("object").str.starts_with('"'),
        pl.col("subject").str.strip_chars("<>").is_in(list(graph)),
        ~pl.col("predicate").is_in([*_NAMING, KGREC.id, SKOS.altLabel, SKOS.hiddenLabel]),
    )
    keys = {predicate: local_name(predicate) for predicate in literals["predicate"].unique()}
    found: dict[tuple[str, str], list[ox.Literal]] = defaultdict(list)
    for quad in quads(literals):
        assert isinstance(quad.object, ox.Literal)
        found[_name(str(quad.subject)), keys[str(quad.predicate)]].append(quad.object)
    for (node, key), terms in found.items():
        value = python_value(terms[0])
        if len(terms) > 1 or not isinstance(value, int | float):
            value = " | ".join(dict.fromkeys(term.value for term in terms))
        graph.nodes[node][f"stated_{key}" if key in _OWN_KEYS else key] = value


def _add_interactions(graph: nx.MultiDiGraph, snapshot: Snapshot) -> None:
    log, items = snapshot.interactions, snapshot.catalogue.nodes
    columns = log.users, log.items, log.ratings, log.times
    for user, item, rating, time in zip(*(column.tolist() for column in columns), strict=True):
        edge: dict[str, Any] = {"label": "interacted with", "predicate": f"{KGREC}interactedWith"}
        if not isnan(rating):
            edge["rating"] = rating
        if not isnan(time):
            edge["time"] = datetime.fromtimestamp(time, UTC).isoformat()
        graph.add_edge(_name(snapshot.user_nodes[user]), _name(items[item]), **edge)
