"""From a graph to its nodes' vectors."""

import numpy as np
from scipy.sparse import block_array, csr_array

from kgrec.arrays import Floats
from kgrec.recsys.node2vec.kernel import walk_and_train
from kgrec.recsys.node2vec.simd import CACHE_LINE
from kgrec.recsys.settings import TrainSettings

_NOISE_POWER = 0.75
_NOISE_SLOTS_PER_NODE = 16
# A small graph's nodes get more walks than asked for, since a few thousand steps learn nothing.
_MIN_STEPS = 20_000


def bipartite(links: csr_array) -> csr_array:
    """The undirected graph whose nodes are the rows of `links` and then its columns."""
    return csr_array(block_array([[None, links], [links.T, None]], format="csr"))


def embed(graph: csr_array, settings: TrainSettings, max_steps: int) -> tuple[Floats, Floats]:
    """Input and context vectors, nodes x dimensions, for a symmetric adjacency matrix.

    Edges are unweighted. A node without any has zero vectors.
    """
    graph = graph.sorted_indices()
    degrees = np.diff(graph.indptr)
    linked = np.flatnonzero(degrees).astype(np.int32)
    inputs, contexts = (_aligned_zeros(len(degrees), settings.dimensions) for _ in range(2))
    if not len(linked):
        return inputs, contexts

    random = np.random.default_rng(settings.seed)
    noise = random.random((len(linked), settings.dimensions), np.float32)
    inputs[linked] = (noise - 0.5) / settings.dimensions
    steps = min(max(len(linked) * settings.walks * settings.length, _MIN_STEPS), max_steps)
    starts = np.resize(random.permutation(linked), max(steps // settings.length, 1))
    weights = degrees[linked] ** _NOISE_POWER
    slots = np.ceil(weights / weights.mean() * _NOISE_SLOTS_PER_NODE).astype(np.intp)
    walk_and_train(
        graph.indptr.astype(np.int64),
        graph.indices.astype(np.uint32),
        starts,
        np.repeat(linked, slots),
        inputs,
        contexts,
        (0,) * settings.dimensions,
        settings.window,
        settings.p,
        settings.q,
        settings.learning_rate,
        state=random.integers(2**63, size=1, dtype=np.uint64),
        walk=np.empty(settings.length, np.uint32),
        draws=np.empty((settings.length, settings.negatives + 1), np.uint32),
        targets=np.empty(settings.negatives + 1, np.uint32),
        gradients=np.empty(settings.negatives + 1, np.float32),
    )
    return inputs, contexts


def _aligned_zeros(rows: int, columns: int) -> Floats:
    """Vector loads that straddle two cache lines cost double."""
    room = np.zeros(rows * columns + CACHE_LINE, np.float32)
    skip = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[skip : skip + rows * columns].reshape(rows, columns)
