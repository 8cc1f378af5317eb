"""Entity2rec's relatedness (Palumbo et al., 2017 and 2020) on a graph with feedback edges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from kgrec.arrays import Floats, Mask, Positions, row_products, unit_rows
from kgrec.kg.interactions import Interactions
from kgrec.recsys.features.arithmetic import recency_weights
from kgrec.recsys.features.family import (
    CHOSEN_NEXT,
    SIMILAR_TASTE,
    Family,
    Feature,
    Reading,
    Selection,
)
from kgrec.recsys.features.products import ItemVectors, references
from kgrec.recsys.settings import TrainSettings

_HALF_LIFE = 3
_LATEST = 60
_POPULARITY_POWER = 0.3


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
    """Whether to search the items, which gives candidates and a likelihood relative to the best."""
    prepared = ("_searched",)

    @property
    def features(self) -> tuple[Feature, ...]:
        name = f"{self.relation}: node2vec"
        features = [
            Feature(f"{name} cosine", SIMILAR_TASTE, 0.3),
            Feature(f"{name} product", SIMILAR_TASTE),
        ]
        if self.dated:
            features.append(Feature(f"{name} cosine, latest items", CHOSEN_NEXT))
        if self.retrieves:
            features.append(Feature(f"{name} likelihood", SIMILAR_TASTE, 0.5, rising=True))
        return tuple(features)

    @cached_property
    def _units(self) -> Floats:
        return unit_rows(self.inputs)

    @cached_property
    def _linked(self) -> Mask:
        return self.degrees > 0

    @cached_property
    def _searched(self) -> ItemVectors | None:
        """Negative sampling divides popularity out, so a last column puts some back."""
        if not self.retrieves:
            return None
        prior = (_POPULARITY_POWER * np.log(np.maximum(self.degrees, 1))).astype(np.float32)
        return ItemVectors.of(np.column_stack([self.contexts, prior]), references(self.degrees))

    def read(self, liked: Positions) -> Reading:
        liked = liked[self._linked[liked]]
        if not len(liked):
            return Reading(lambda items: np.full((len(items), len(self.features)), np.nan))
        units = self._units[liked]
        direction = units.sum(axis=0) / len(liked)
        centre = self.inputs[liked].sum(axis=0) / len(liked)
        logits = self._searched and self._searched.products(np.append(centre, 1), liked)

        def likelihood(items: Selection) -> Floats:
            assert logits
            # An item beyond the references may lead them, and mustn't do so by a vast factor.
            lead = logits.of(items) - (logits.best if logits.best > -np.inf else 0)
            relative: Floats = np.exp(np.minimum(lead, 0)) + np.maximum(lead, 0)
            return relative

        def columns(items: Positions) -> Floats:
            rows = self._units[items]
            found = [row_products(rows, direction), row_products(self.contexts[items], centre)]
            if self.dated:
                weights = recency_weights(min(len(liked), _LATEST), _HALF_LIFE)
                latest = weights @ units[-_LATEST:] / weights.sum()
                found.append(row_products(rows, latest))
            if logits:
                found.append(likelihood(items))
            table = np.array(found).T
            table[~self._linked[items]] = np.nan
            return table

        return Reading(columns, likelihood, logits.nearest) if logits else Reading(columns)


def fit_relatedness(
    relation: str,
    log: Interactions,
    links: csr_array | None,
    settings: TrainSettings,
    max_steps: int,
    dated: bool = False,
) -> Relatedness:
    """Embed the feedback graph, joined with a relation's items x values `links` if given."""
    from kgrec.recsys.node2vec.embed import bipartite, embed

    feedback = log.positive_matrix.T
    edges = csr_array(feedback if links is None else hstack([feedback, links]))
    inputs, contexts = embed(bipartite(edges), settings, max_steps)
    items = slice(log.item_count)
    degrees, retrieves = np.diff(edges.indptr), links is None
    return Relatedness(
        relation, inputs[items].copy(), contexts[items].copy(), degrees, dated, retrieves
    )
