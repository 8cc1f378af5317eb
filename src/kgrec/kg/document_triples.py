"""Documents and their topics as triples, for queries and exports."""

from collections.abc import Sequence

import polars as pl

from kgrec.arrays import Positions
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.triples import literals, nodes, number_literals, triples
from kgrec.ontology.terms import KGREC, RDF, RDFS


def document_triples(snapshot: Snapshot, topics: Positions, labels: Sequence[str]) -> pl.DataFrame:
    """`topics` has each document's place in `labels`. Topics are numbered from 1 in the graph."""
    documents = snapshot.documents
    own, items = nodes("document", documents["id"]), pl.Series(snapshot.catalogue.nodes)
    every_topic = nodes("topic", pl.int_range(1, len(labels) + 1, eager=True).cast(pl.String))
    owners, about = items.gather(documents["item"]), every_topic.gather(topics)
    parts = [
        triples(own, RDF.type, KGREC.Document),
        triples(own, KGREC.documentId, literals(documents["id"])),
        triples(own, RDFS.label, literals(documents["label"])),
        triples(own, KGREC.published, number_literals(documents["year"].cast(pl.Float64))),
        triples(own, KGREC.documentOf, owners),
        triples(own, KGREC.topic, about),
        triples(owners, KGREC.covers, about),
        triples(every_topic, RDF.type, KGREC.Topic),
        triples(every_topic, RDFS.label, literals(pl.Series(labels))),
    ]
    return pl.concat(parts).drop_nulls().unique(maintain_order=True)
