"""TransE (Bordes et al., 2013), TransH (Wang et al., 2014) and TransR (Lin et al., 2015).

As in Palumbo et al. (2018), the graph has a feedback relation from users to items beside the
catalogue's, and a user's best items are the nearest to the user's translation by it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions, row_products, unit_rows
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import History, Interactions
from kgrec.recsys.baselines.scorer import Baseline
from kgrec.recsys.features.relations import choose_relations
from kgrec.recsys.scorer import DriverName, Signal
from kgrec.recsys.settings import TrainSettings

Variant = Literal["transe", "transh", "transr"]

_INITIAL_LENGTH = 0.1
# TransR's second stage is short, as a step costs dimensions ** 2, and slow, or it undoes the first.
_TRANSR_STEPS = 0.2
_TRANSR_RATE = 0.02


@dataclass(frozen=True, eq=False)
class Translation(Baseline):
    """The score is minus the squared distance from the mean of the history's items.

    That mean is where the translation of the user with the least total distance to them lands.
    """

    # Choices and attributes both place an item, so no attribute may lend its name.
    drivers = (DriverName("nearness in the graph of choices and attributes", Signal.PEERS),)

    points: Floats
    """The items under the feedback relation's projection, about their mean. NaN without triples."""

    @cached_property
    def _lengths(self) -> Floats:
        return row_products(self.points, self.points)

    def terms(self, history: History) -> tuple[float, Floats]:
        liked = history.positives
        liked = liked[~np.isnan(self._lengths[liked])]
        if not len(liked):
            return 0.0, np.zeros((len(self.points), 1))
        user = self.points[liked].mean(axis=0)
        usual = np.nanmean(self._lengths)
        nearness = 2 * (self.points @ user) + usual - self._lengths
        return -float(user @ user + usual), np.nan_to_num(nearness)[:, None]


def fit_translation(
    variant: Variant, catalogue: Catalogue, log: Interactions, settings: TrainSettings
) -> Translation:
    from kgrec.recsys.baselines.translation_kernel import train_triples

    own, random = settings.baselines.translation, np.random.default_rng(settings.seed)
    triples = graph_triples(catalogue, log)
    entity_count, relation_count, _ = triples.max(axis=0) + 1
    size = own.dimensions

    def directions(*shape: int) -> Floats:
        return unit_rows(random.standard_normal((*shape, size), np.float32))

    entities = _INITIAL_LENGTH * directions(entity_count)
    shifts = _INITIAL_LENGTH * directions(relation_count)
    steps = min(own.epochs * len(triples), own.max_steps)
    stages = [(directions(relation_count, int(variant == "transh")), steps, own.learning_rate)]
    if variant == "transr":  # which starts from TransE's result, as in its paper
        identities = np.tile(np.eye(size, dtype=np.float32), (relation_count, 1, 1))
        stages.append((identities, int(steps * _TRANSR_STEPS), own.learning_rate * _TRANSR_RATE))
    graph = triples, log.item_count, np.flatnonzero(log.popularity)
    state = random.integers(2**63, size=1, dtype=np.uint64)
    work = np.empty((2, 3, size), np.float32)
    for projections, steps, rate in stages:
        vectors = entities, shifts, projections
        train_triples(*graph, *vectors, steps, own.margin, rate, state, work)

    points = project(entities[: log.item_count], projections[0])
    points[np.bincount(triples[:, 2], minlength=log.item_count) == 0] = np.nan
    return Translation(points - np.nanmean(points, axis=0))


def project(vectors: Floats, rows: Floats) -> Floats:
    """By a relation's projection, in the form that the kernel takes."""
    products = vectors @ rows.T
    return products if len(rows) > 1 else vectors - products @ rows


def graph_triples(catalogue: Catalogue, log: Interactions) -> Positions:
    """(user or value, relation, item), with feedback as relation 0 and the items as first entities.

    An attribute's links are reversed, which only turns its translation round.
    """
    blocks = [csr_array(log.positive_matrix.T)]
    for relation in choose_relations(catalogue):
        links = relation.links(catalogue)
        blocks.append(links[:, links.sum(axis=0) > 1])  # a value of one item joins nothing
    triples, first = [], log.item_count
    for number, block in enumerate(blocks):
        items, heads = block.nonzero()
        triples.append(np.column_stack([first + heads, np.full(len(items), number), items]))
        first += block.shape[1]
    return np.concatenate(triples).astype(np.int32)
