"""How an item's attributes resemble a history's. No feedback enters these features."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from kgrec.arrays import Floats, Mask, Positions, best_of, row_fingerprints, row_products, unit_rows
from kgrec.kg.catalogue import Catalogue
from kgrec.recsys.features.family import (
    Family,
    Feature,
    Reading,
    entries,
    is_scanned,
    relative_to_best,
)
from kgrec.recsys.features.relations import Relation
from kgrec.recsys.scorer import DriverName, Signal
from kgrec.recsys.settings import TrainSettings

OVERLAP = "overlap"
COSINE = "node2vec cosine"
_SHARES = {OVERLAP: 0.8, COSINE: 0.2}
_PROMISE_WEIGHT = 0.3
_ADDITIVE_WEIGHT = 2.0
# A value of at most so many items is rare, and so many of a history's are followed.
_RARE, _RARE_FOLLOWED = 200, 50


@dataclass(frozen=True, eq=False)
class EmbeddedRelation:
    relation: Relation
    rarity: Floats
    """Each value's inverse document frequency."""
    vectors: Floats
    """Values x dimensions. An item's vector is the sum of its values', so a new item has one."""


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
    def _index(self) -> "RelationIndex":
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


@dataclass(frozen=True, eq=False)
class RelationIndex:
    """All relations side by side, for the items of today's catalogue."""

    matrix: csr_array
    relation_of: Positions
    """For each column of `matrix`."""
    units: Floats
    """The vector of each set of values that some item has in a relation."""
    unit_of: Positions
    """Items x relations."""
    known: Mask
    """Items x features."""
    rare: csr_array
    """The transpose of `matrix`, with only the rare values, which a sketch is too short to hold."""

    def sharing_rare_values(self, profile: Floats, allowed: Mask, count: int) -> Positions:
        values: Positions = np.flatnonzero(profile)
        values = values[self.rare.indptr[values + 1] > self.rare.indptr[values]]
        if not len(values):
            return np.empty(0, int)
        values = best_of(values, profile[values], _RARE_FOLLOWED)
        rows, items, weights = entries(self.rare, values)
        kept = allowed[items]
        found, places = np.unique(items[kept], return_inverse=True)
        overlaps: Any = np.bincount(places, (weights * profile[values[rows]])[kept])
        return best_of(found, overlaps, count)

    @classmethod
    def of(cls, catalogue: Catalogue, relations: tuple[EmbeddedRelation, ...]) -> "RelationIndex":
        blocks = [_unit_tfidf(each.relation.links(catalogue), each.rarity) for each in relations]
        parts: list[Floats] = []
        unit_of = np.empty((len(catalogue), len(relations)), np.int32)
        for at, (block, each) in enumerate(zip(blocks, relations, strict=True)):
            _, firsts, sets = np.unique(row_fingerprints(block), True, True)
            unit_of[:, at] = sets + sum(map(len, parts))
            parts.append(unit_rows(block[firsts] @ each.vectors))
        units = np.concatenate(parts, dtype=np.float32)
        valued = np.column_stack([each.relation.known(catalogue) for each in relations])
        matrix = csr_array(hstack(blocks, format="csr"))
        is_rare = np.bincount(matrix.indices, minlength=matrix.shape[1]) <= _RARE
        is_rare &= not is_scanned(len(catalogue))
        return cls(
            matrix,
            np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks]),
            units,
            unit_of,
            np.hstack([valued, np.take(units.any(axis=1), unit_of)]),
            csr_array((matrix @ diags_array(is_rare, dtype=np.float32)).T),
        )


def embed_relation(
    relation: Relation, catalogue: Catalogue, settings: TrainSettings, max_steps: int
) -> EmbeddedRelation:
    """node2vec on the relation's own subgraph, where items with the same values are one node."""
    from kgrec.recsys.node2vec.embed import bipartite, embed

    links = relation.links(catalogue)
    counts = np.bincount(links.indices, minlength=relation.value_count)
    rarity = np.log1p(len(catalogue) / np.maximum(counts, 1)).astype(np.float32)
    shared = np.flatnonzero(counts > 1)  # a value of one item is a dead end
    links = links[:, shared]
    distinct = links[np.unique(row_fingerprints(links), return_index=True)[1]]
    inputs, _ = embed(bipartite(distinct), settings, max_steps)
    vectors = np.zeros((relation.value_count, settings.dimensions), np.float32)
    vectors[shared] = unit_rows(inputs[distinct.shape[0] :])
    return EmbeddedRelation(relation, rarity, vectors)


def _unit_tfidf(links: csr_array, rarity: Floats) -> csr_array:
    lengths = np.sqrt(links @ rarity**2)
    return csr_array(diags_array(1 / np.maximum(lengths, 1e-12)) @ links @ diags_array(rarity))
