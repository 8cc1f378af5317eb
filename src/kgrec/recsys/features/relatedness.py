"""Entity2rec's relatedness (Palumbo et al., 2017 and 2020) on a graph with feedback edges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from kgrec.arrays import Floats, Mask, Positions
from kgrec.kg.interactions import Interactions
from kgrec.recsys.features.family import (
    CHOSEN_NEXT,
    SIMILAR_TASTE,
    Family,
    Feature,
    Reading,
    recency_weights,
    row_products,
    unit_rows,
)
from kgrec.recsys.settings import TrainSettings

_HALF_LIFE = 3
_SCAN_POPULARITY = 0.5


@dataclass(frozen=True, eq=False)
class Relatedness(Family):
    """Mean cosine, and mean input-context product, between the history's items and an item.

    The product estimates how much more often than chance a walk meets both. Cosine alone
    favours rare items. Such a graph is mostly feedback, so its driver is never an attribute.
    """

    relation: str
    inputs: Floats
    contexts: Floats
    degrees: Positions
    dated: bool
    retrieves: bool

    @property
    def features(self) -> tuple[Feature, ...]:
        features = (
            Feature(f"{self.relation}: node2vec cosine", SIMILAR_TASTE, 0.3),
            Feature(f"{self.relation}: node2vec product", SIMILAR_TASTE),
            Feature(f"{self.relation}: node2vec cosine, latest items", CHOSEN_NEXT),
        )
        return features if self.dated else features[:2]

    @cached_property
    def _units(self) -> Floats:
        return unit_rows(self.inputs)

    @cached_property
    def _linked(self) -> Mask:
        return self.degrees > 0

    @cached_property
    def _prior(self) -> Floats:
        prior: Floats = _SCAN_POPULARITY * np.log1p(self.degrees)
        return prior

    def read(self, liked: Positions) -> Reading:
        liked = liked[self._linked[liked]]
        if not len(liked):
            return Reading(lambda items: np.full((len(items), len(self.features)), np.nan))
        units = self._units[liked]
        direction = units.sum(axis=0) / len(liked)
        centre = self.inputs[liked].sum(axis=0) / len(liked)

        def columns(items: Positions) -> Floats:
            rows = self._units[items]
            found = [row_products(rows, direction), row_products(self.contexts[items], centre)]
            if self.dated:
                weights = recency_weights(len(liked), _HALF_LIFE)
                latest = (weights @ units / weights.sum()).astype(np.float32)
                found.append(row_products(rows, latest))
            table = np.array(found).T
            table[~self._linked[items]] = np.nan
            return table

        def scan() -> Floats:
            promise: Floats = np.where(self._linked, self.contexts @ centre + self._prior, 0)
            return promise

        return Reading(columns, scan if self.retrieves else None)


def fit_relatedness(
    relation: str,
    log: Interactions,
    links: csr_array | None,
    settings: TrainSettings,
    max_steps: int,
    *,
    dated: bool = False,
    retrieves: bool = False,
) -> Relatedness:
    """Embed the feedback graph, joined with a relation's items x values `links` if given."""
    from kgrec.recsys.node2vec.embed import bipartite, embed

    feedback = log.positive_matrix.T
    edges = csr_array(feedback if links is None else hstack([feedback, links]))
    inputs, contexts = embed(bipartite(edges), settings, max_steps)
    items = slice(log.item_count)
    degrees = np.diff(edges.indptr)
    return Relatedness(
        relation, inputs[items].copy(), contexts[items].copy(), degrees, dated, retrieves
    )
