"""From a dataset to a snapshot's contents: graph, inferred graph, arrays."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kgrec.kg.graph import nodes, stated_triples
from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.ingest.items import positions
from kgrec.kg.interactions import Interactions
from kgrec.kg.reasoning import reason
from kgrec.kg.snapshot import Contents
from kgrec.kg.store import GraphStore
from kgrec.kg.subgraphs import extract_catalogue, extract_users
from kgrec.kg.vocabulary import Vocabulary
from kgrec.ontology.terms import RDFS
from kgrec.progress import Progress


@dataclass(frozen=True)
class Built:
    contents: Contents
    stated: int
    inferred: int


def build_graph(dataset: Dataset, progress: Progress) -> Built:
    with progress.stage("Building the graph and reasoning"):
        items = nodes("item", dataset.ids)
        closure = reason(stated_triples(dataset, items))
        triples = closure.triples()
    with progress.stage("Extracting subgraphs"):
        store = GraphStore(triples)
        catalogue = extract_catalogue(store, dataset, items)
        users, wishes = extract_users(store)
    index = dataset.ontology.index
    contents = Contents(
        catalogue=catalogue,
        interactions=_interactions(dataset.log, users, len(catalogue)),
        users=Vocabulary(users.to_list(), "user"),
        wishes=wishes,
        labels={node: index.label(node) for node in index.having(RDFS.label)},
        kinds=[value.node for a in dataset.ontology.attributes for value in a.values],
        closure=closure,
    )
    inferred = int(triples["inferred"].sum())
    return Built(contents, len(triples) - inferred, inferred)


def _interactions(log: pl.DataFrame, users: pl.Series, item_count: int) -> Interactions:
    return Interactions(
        users=positions(log["user"], users).to_numpy(),
        items=log["item"].to_numpy(),
        ratings=log["rating"].fill_null(np.nan).to_numpy(),
        times=log["time"].fill_null(np.nan).to_numpy(),
        positive=log["positive"].to_numpy(),
        user_count=len(users),
        item_count=item_count,
    )
