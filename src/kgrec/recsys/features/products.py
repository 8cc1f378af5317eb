"""Items' dot products with a person's vector: all at once, or by index where they are many."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kgrec.arrays import Floats, Mask, Positions, best_of, row_products
from kgrec.recsys.features.family import is_scanned
from kgrec.recsys.vector_index import VectorIndex

_REFERENCES = 2000
# Reading so many rows is as quick as having the index pass over all the others.
_READ_DIRECTLY = 10_000


@dataclass(frozen=True, eq=False)
class Products:
    of: Callable[[Any], Floats]
    """Of some items or, where they are few enough to scan, of `EVERY` one."""
    best: float
    """Among the reference items that are not in the history. -inf if there are none."""
    nearest: Callable[[Mask, int], Positions]


@dataclass(frozen=True, eq=False)
class ItemVectors:
    vectors: Floats
    references: Positions
    """The items whose best product scales the others', in ascending order."""
    reference_vectors: Floats | None
    """None where all the items are scanned."""
    index: VectorIndex | None

    @classmethod
    def of(cls, vectors: Floats, references: Positions, indexed: bool = True) -> "ItemVectors":
        if is_scanned(len(vectors)):
            return cls(vectors, references, None, None)
        index = VectorIndex.of(vectors) if indexed else None
        return cls(vectors, references, vectors[references], index)

    def products(self, query: Floats, liked: Positions, may_grow: bool = False) -> Products:
        """`may_grow`: rows come with new stock, which mustn't change how others' are rounded."""
        query = query.astype(np.float32, copy=False)

        def nearest(allowed: Mask, count: int) -> Positions:
            return self.nearest(query, allowed, count)

        if self.reference_vectors is None:
            every = row_products(self.vectors, query) if may_grow else self.vectors @ query
            unseen = every.copy()
            unseen[liked] = -np.inf
            if len(self.references) < len(unseen):
                unseen = unseen[self.references]
            return Products(every.__getitem__, float(unseen.max()), nearest)
        unseen = self.reference_vectors @ query
        places = self.references.searchsorted(liked).clip(max=len(unseen) - 1)
        unseen[places[self.references[places] == liked]] = -np.inf
        return Products(
            lambda items: row_products(self.vectors.take(items, axis=0), query),
            float(unseen.max()),
            nearest,
        )

    def nearest(self, query: Floats, allowed: Mask, count: int) -> Positions:
        allowed_count = int(np.count_nonzero(allowed))
        if self.index and allowed_count > _READ_DIRECTLY:
            return self.index.nearest(query, allowed, allowed_count, count)
        items = np.flatnonzero(allowed)
        return best_of(items, self.vectors.take(items, axis=0) @ query, count)


def references(standing: Floats | Positions) -> Positions:
    """All the items or, where they are too many to scan, those that stand highest."""
    if is_scanned(len(standing)):
        return np.arange(len(standing))
    return np.sort(np.argsort(-standing, kind="stable")[:_REFERENCES])
