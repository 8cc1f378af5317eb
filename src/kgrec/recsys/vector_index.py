"""Finding the vectors with the largest dot products, without reading them all."""

from dataclasses import dataclass
from math import ceil, isqrt
from types import ModuleType
from typing import Any

import numpy as np

from kgrec.arrays import Floats, Mask, Positions

_TRAINING_ROWS_PER_LIST = 40
# A search opens enough lists to meet about this many allowed vectors.
_COMPARED = 4000
_REGISTER = 16


@dataclass(frozen=True, eq=False)
class VectorIndex:
    """An inverted file of faiss's, with a byte for each coordinate."""

    lists: Any

    @classmethod
    def of(cls, vectors: Floats) -> "VectorIndex":
        faiss, count = _import_faiss(), isqrt(len(vectors))
        vectors = _padded(vectors)
        lists = faiss.index_factory(vectors.shape[1], f"IVF{count},SQ8", faiss.METRIC_INNER_PRODUCT)
        lists.by_residual = False
        lists.cp.min_points_per_centroid = 1  # or faiss prints a warning
        lists.train(vectors[:: max(count // _TRAINING_ROWS_PER_LIST, 1)])
        lists.add(vectors)
        return cls(lists)

    @classmethod
    def from_array(cls, array: Positions) -> "VectorIndex":
        return cls(_import_faiss().deserialize_index(array))

    def to_array(self) -> Positions:
        return np.asarray(_import_faiss().serialize_index(self.lists))

    def nearest(self, query: Floats, allowed: Mask, allowed_count: int, count: int) -> Positions:
        """Up to `count` allowed rows. Where few are allowed near the query, it looks further."""
        faiss, total = _import_faiss(), self.lists.nlist
        bits = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(bits)
        opened = ceil(total * _COMPARED / allowed_count)
        while True:
            search = faiss.SearchParametersIVF(sel=selector, nprobe=min(opened, total))
            found: Positions = self.lists.search(_padded(query[None]), count, params=search)[1][0]
            if found[-1] >= 0 or opened >= total:
                return found[found >= 0]
            opened *= 4


def _padded(rows: Floats) -> Floats:
    """faiss uses vector instructions only for whole registers."""
    width = rows.shape[1]
    if not width % _REGISTER:
        return rows
    padded = np.zeros((len(rows), width + -width % _REGISTER), np.float32)
    padded[:, :width] = rows
    return padded


def _import_faiss() -> ModuleType:
    import faiss

    # One query gains nothing from threads, and a second pool of them can clash with LightGBM's.
    faiss.omp_set_num_threads(1)
    return faiss
