"""From a dataset to a snapshot's contents: graph, inferred graph, arrays."""

from dataclasses import dataclass, replace

import polars as pl

from kgrec.kg.graph import stated_triples
from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.reasoning import reason
from kgrec.kg.snapshot import Contents
from kgrec.kg.store import GraphStore
from kgrec.kg.subgraphs import extract_catalogue, extract_wishes
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.names import name_words
from kgrec.ontology.terms import PREFIXES, RDFS, XSD, local_name
from kgrec.progress import Progress

_NO_VALUES = pl.DataFrame(schema={"item": pl.Int32, "value": pl.String, "node": pl.String})


@dataclass(frozen=True)
class Built:
    contents: Contents
    stated: int
    inferred: int


def build_graph(dataset: Dataset, progress: Progress) -> Built:
    with progress.stage("Building the graph and reasoning"):
        closure = reason(stated_triples(dataset), dataset.source.rules)
        triples = closure.triples()
    with progress.stage("Extracting subgraphs"):
        store = GraphStore(triples)
        derived = _derived_attributes(dataset, triples)
        catalogue = extract_catalogue(
            store, replace(dataset, attributes=dataset.attributes + derived)
        )
        wishes = extract_wishes(store)
    index = dataset.ontology.index
    contents = Contents(
        catalogue=catalogue,
        interactions=dataset.interactions,
        users=dataset.users,
        wishes=wishes,
        labels={node: index.label(node) for node in index.having(RDFS.label)},
        kinds=[value.node for a in dataset.ontology.attributes for value in a.values],
        item_classes=sorted(dataset.item_classes),
        aliases=dataset.aliases,
        prefixes=PREFIXES | dict(dataset.source.prefixes),
        ontology=pl.DataFrame(index.triples, schema=triples.columns[:3], orient="row"),
        closure=closure,
    )
    inferred = int(triples["inferred"].sum())
    return Built(contents, len(triples) - inferred, inferred)


def _derived_attributes(dataset: Dataset, triples: pl.DataFrame) -> list[AttributeValues]:
    """The properties that only rules give to items, such as a price for each seat."""
    if not (len(dataset.source.triples) or dataset.source.rules):
        return []
    about_items = triples.filter(pl.col("subject").is_in(dataset.nodes.implode()))
    is_figure = pl.col("object").str.contains(rf"\^\^<{XSD}(decimal|integer|double|float)>$")
    properties = (
        about_items.filter(
            ~pl.col("predicate").str.contains(r"^<(http://www\.w3\.org/|urn:kgrec:core)")
        )
        .group_by("predicate")
        .agg(pl.col("inferred").all(), is_figure=is_figure.all())
        .filter("inferred")
        .sort("predicate")
    )
    taken = {"title", *(values.attribute.name for values in dataset.attributes)}
    if dataset.described_as.count():  # these were read as columns already
        seen = dataset.source.inferred.triples["predicate"].unique()
        properties = properties.filter(~pl.col("predicate").is_in(seen.implode()))
    defined = {attribute.node: attribute for attribute in dataset.ontology.attributes}
    derived = []
    for node, _, is_number in properties.iter_rows():
        name = "_".join(name_words(local_name(node)))
        label = dataset.ontology.index.label(node)
        own = AttributeDefinition(
            node, name, label, "number" if is_number else "category", (label,)
        )
        attribute = defined.get(node, own)
        if attribute.name not in taken:
            taken.add(attribute.name)
            derived.append(AttributeValues(attribute, attribute.unit, _NO_VALUES))
    return derived
