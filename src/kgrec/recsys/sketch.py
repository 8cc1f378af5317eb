"""A short vector for each item, by which one index searches for several families at once.

An item that does fairly well for two families may be near the top for neither, so searching
for each apart would miss it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from kgrec.arrays import Floats
from kgrec.recsys.features.products import ItemVectors

_DIMENSIONS = 64
_SAMPLE_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Sketch:
    """The leading singular directions of the families' rows, side by side."""

    projections: tuple[Floats, ...]
    """For each family's query: its columns x dimensions."""
    items: ItemVectors

    @classmethod
    def of(cls, blocks: Sequence[Floats | csr_array]) -> "Sketch":
        from sklearn.utils.extmath import randomized_svd

        samples = [csr_array(each[:: each.shape[0] // _SAMPLE_ROWS + 1]) for each in blocks]
        sizes = [max(float(np.linalg.norm(each.data)), 1e-9) for each in samples]
        sample = hstack([each / size for each, size in zip(samples, sizes, strict=True)])
        _, _, directions = randomized_svd(sample, min(_DIMENSIONS, *sample.shape), random_state=0)
        ends = np.cumsum([each.shape[1] for each in blocks])
        parts = np.split(np.ascontiguousarray(directions.T, np.float32), ends[:-1])
        vectors = np.zeros((blocks[0].shape[0], len(directions)), np.float32)
        for block, part, size in zip(blocks, parts, sizes, strict=True):
            vectors += block @ (part / size)
        vectors -= vectors.mean(axis=0, dtype=np.float64)  # no order changes, and lists part better
        projections = tuple(part * size for part, size in zip(parts, sizes, strict=True))
        return cls(projections, ItemVectors.of(vectors, np.empty(0, int)))

    def query(self, parts: Sequence[Floats]) -> Floats:
        """From each family's own."""
        query = np.zeros(self.items.vectors.shape[1], np.float32)
        for part, projection in zip(parts, self.projections, strict=True):
            used = np.flatnonzero(part)
            query += part[used] @ projection[used]
        return query
