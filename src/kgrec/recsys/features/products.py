"""Items' dot products with a person's vector: all at once, or by index where they are many."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kgrec.arrays import Floats, Mask, Positions, row_products
from kgrec.recsys.features import family
from kgrec.recsys.vector_index import VectorIndex

_REFERENCES = 2000


@dataclass(frozen=True, eq=False)
class Products:
    of: Callable[[Any], Floats]
    """Of some items or, where they are few enough to scan, of `EVERY` one."""
    best: float
    """Among the reference items that are not in the history. -inf if there are none."""
    nearest: Callable[[Mask, int], Positions] | None


@dataclass(frozen=True, eq=False)
class ItemVectors:
    vectors: Floats
    references: Positions
    """The items whose best product scales the others', in ascending order."""
    reference_vectors: Floats | None
    index: VectorIndex | None

    @classmethod
    def of(cls, vectors: Floats, references: Positions) -> "ItemVectors":
        if family.is_scanned(len(vectors)):
            return cls(vectors, references, None, None)
        return cls(vectors, references, vectors[references], VectorIndex.of(vectors))

    def products(self, query: Floats, liked: Positions, may_grow: bool = False) -> Products:
        """`may_grow`: rows come with new stock, which must not change how others' are rounded."""
        query = query.astype(np.float32, copy=False)
        if self.index is None or self.reference_vectors is None:
            every = row_products(self.vectors, query) if may_grow else self.vectors @ query
            unseen = every.copy()
            unseen[liked] = -np.inf
            if len(self.references) < len(unseen):
                unseen = unseen[self.references]
            return Products(every.__getitem__, float(unseen.max()), None)
        index, unseen = self.index, self.reference_vectors @ query
        places = self.references.searchsorted(liked).clip(max=len(unseen) - 1)
        unseen[places[self.references[places] == liked]] = -np.inf
        return Products(
            lambda items: row_products(self.vectors.take(items, axis=0), query),
            float(unseen.max()),
            lambda allowed, count: index.nearest(query, allowed, count),
        )


def references(standing: Floats | Positions) -> Positions:
    """All the items or, where they are too many to scan, those that stand highest."""
    if family.is_scanned(len(standing)):
        return np.arange(len(standing))
    return np.sort(np.argsort(-standing, kind="stable")[:_REFERENCES])
