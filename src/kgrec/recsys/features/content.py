"""How an item's attributes resemble a history's. No feedback enters these features."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions, row_products
from kgrec.kg.catalogue import Catalogue
from kgrec.recsys.features.arithmetic import entries, relative_to_best
from kgrec.recsys.features.family import Family, Feature, Reading, is_scanned
from kgrec.recsys.features.relation_index import EmbeddedRelation, RelationIndex
from kgrec.recsys.scorer import DriverName, Signal

OVERLAP = "overlap"
COSINE = "node2vec cosine"
_SHARES = {OVERLAP: 0.8, COSINE: 0.2}
_PROMISE_WEIGHT = 0.3
_ADDITIVE_WEIGHT = 2.0


@dataclass(frozen=True, eq=False)
class Content(Family):
    """For each relation, the mean over the history's items that have a value of two cosines.

    Overlap is between TF-IDF rows of values. The other is between node2vec vectors, so it
    also credits values that are only related.
    """

    catalogue: Catalogue
    relations: tuple[EmbeddedRelation, ...]
    measures: tuple[str, ...]
    prepared = ("_index",)

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        weight = _ADDITIVE_WEIGHT / len(self.relations)
        return tuple(
            Feature(
                f"{each.relation.attribute}: {measure}",
                DriverName(each.relation.label, Signal.CONTENT),
                weight * _SHARES[measure],
                rising=True,
            )
            for measure in self.measures
            for each in self.relations
        )

    @cached_property
    def _index(self) -> RelationIndex:
        return RelationIndex.of(self.catalogue, self.relations)

    def item_vectors(self) -> dict[str, Floats]:
        """By attribute: items x dimensions, of length 1, or 0 for an item that has no vector."""
        index, names = self._index, (each.relation.attribute for each in self.relations)
        return {name: index.units[index.unit_of[:, at]] for at, name in enumerate(names)}

    def read(self, liked: Positions) -> Reading:
        index, relations = self._index, len(self.relations)
        owners, values, weights = entries(index.matrix, liked)
        counts = index.known[liked].sum(axis=0)
        profile = np.bincount(values, weights, index.matrix.shape[1]).astype(np.float32)
        direction = index.units.take(index.unit_of[liked], axis=0).sum(axis=0)
        divisors = np.where(counts > 0, counts, np.nan)
        wanted = np.repeat([measure in self.measures for measure in _SHARES], relations)

        def columns(items: Positions) -> Floats:
            rows, values, weights = entries(index.matrix, items)
            cells = rows * relations + index.relation_of[values]
            overlap = np.bincount(cells, weights * profile[values], len(items) * relations)
            cosine = row_products(index.units.take(index.unit_of[items], axis=0), direction)
            totals = np.concatenate([overlap.reshape(cosine.shape), cosine], axis=1)
            table: Floats = totals / divisors
            table[~index.known[items]] = np.nan
            return table[:, wanted]

        if OVERLAP not in self.measures:
            return Reading(columns)
        if is_scanned(len(self.catalogue)):
            return Reading(
                columns,
                lambda items: (
                    _PROMISE_WEIGHT * relative_to_best(index.matrix @ profile, liked)[items]
                ),
            )
        # Among so many items, some are as like the history as its own.
        best = np.bincount(owners, weights * profile[values]).max(initial=1e-9)
        query = np.float32(_PROMISE_WEIGHT / best) * profile
        return Reading(
            columns,
            lambda items: index.matrix[items] @ query,
            partial(index.sharing_rare_values, profile),
            lambda: query,
        )

    def rows(self) -> csr_array | None:
        return self._index.matrix if OVERLAP in self.measures else None
