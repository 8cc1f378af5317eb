"""From a dataset to a snapshot's contents: graph, inferred graph, arrays."""

import zlib
from dataclasses import dataclass, replace

import polars as pl

from kgrec.arrays import Mask
from kgrec.kg.graph import stated_triples
from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.linked.properties import without_echoes
from kgrec.kg.merging import merge_catalogues
from kgrec.kg.reasoning import reason
from kgrec.kg.snapshot import Contents, Snapshot
from kgrec.kg.subgraphs import extract_catalogue, select_subgraphs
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
    digests: pl.DataFrame
    changed: Mask
    """By position, the items whose subgraph is new or differs from the earlier one."""


def build_graph(
    dataset: Dataset, progress: Progress, base: tuple[Snapshot, pl.DataFrame] | None
) -> Built:
    """On an earlier snapshot and its digests, only the subgraphs that changed are extracted."""
    with progress.stage("Building the graph and reasoning"):
        closure = reason(stated_triples(dataset), dataset.source.rules)
        triples = closure.triples()
    with progress.stage("Extracting subgraphs"):
        dataset = replace(
            dataset, attributes=dataset.attributes + _derived_attributes(dataset, triples)
        )
        digests = _digests(dataset, triples)
        same = (
            digests.join(base[1], on=["node", "digest"])["node"]
            if base
            else digests["node"].clear()
        )
        changed = ~dataset.nodes.is_in(same.implode())
        subgraphs = select_subgraphs(triples.filter(~pl.col("subject").is_in(same.implode())))
        catalogue = extract_catalogue(subgraphs, dataset, changed)
        if base:
            catalogue = merge_catalogues(base[0].catalogue, catalogue, dataset.all_ids.to_list())

    def by_position(marks: pl.Series) -> Mask:
        return dataset.all_ids.is_in(dataset.ids.filter(marks).implode()).to_numpy()

    index = dataset.ontology.index
    contents = Contents(
        catalogue=catalogue.with_availability(by_position(dataset.available)),
        interactions=dataset.interactions,
        users=dataset.users,
        wishes=subgraphs.wishes,
        reviews=dataset.reviews,
        documents=dataset.documents,
        traits=dataset.user_facts.drop_nulls(),
        labels={node: index.label(node) for node in index.having(RDFS.label)},
        kinds=[value.node for a in dataset.ontology.attributes for value in a.values],
        item_classes=sorted(dataset.item_classes),
        aliases=dataset.aliases,
        prefixes=PREFIXES | dict(dataset.source.prefixes),
        ontology=pl.DataFrame(index.triples, schema=triples.columns[:3], orient="row"),
        closure=closure,
        lineage=base[0].stages if base else (),
    )
    inferred = int(triples["inferred"].sum())
    return Built(contents, len(triples) - inferred, inferred, digests, by_position(changed))


def _digests(dataset: Dataset, triples: pl.DataFrame) -> pl.DataFrame:
    """For each item, a hash of its triples and of all else that decides how they are read."""
    described = [
        (values.attribute.name, values.attribute.kind, values.unit) for values in dataset.attributes
    ]
    salt = zlib.crc32(repr((dataset.ontology.index.triples, described)).encode())
    digest = pl.struct("predicate", "object").hash(salt).bitwise_xor()
    digests = triples.group_by(node="subject").agg(digest=digest)
    return digests.filter(pl.col("node").is_in(dataset.nodes.implode()))


def _derived_attributes(dataset: Dataset, triples: pl.DataFrame) -> list[AttributeValues]:
    """The properties that only rules give to items, such as a price for each seat."""
    if not (len(dataset.source.triples) or dataset.source.rules):
        return []
    about_items = triples.filter(pl.col("subject").is_in(dataset.nodes.implode()))
    about_items = without_echoes(about_items, about_items.filter(~pl.col("inferred")))
    # An attribute's values are shown, and no explanation may name another user.
    personal = about_items.filter(pl.col("object").is_in(dataset.users["node"].implode()))[
        "predicate"
    ]
    about_items = about_items.filter(~pl.col("predicate").is_in(personal.implode()))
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
