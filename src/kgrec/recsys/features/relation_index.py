"""Relations as vectors: each value's from training, and each item's in today's catalogue."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from kgrec.arrays import Floats, Mask, Positions, best_of, row_fingerprints, unit_rows
from kgrec.kg.catalogue import Catalogue
from kgrec.recsys.features.arithmetic import entries
from kgrec.recsys.features.family import is_scanned
from kgrec.recsys.features.relations import Relation
from kgrec.recsys.settings import TrainSettings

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
