"""One timed run of one node2vec implementation, in whichever environment has it.

python -m benchmarks.node2vec_contenders NAME FOLDER SETTINGS_AS_JSON
Each goes from an array of edges to a vector for every node, on one thread. A peer's options
stay at their defaults, apart from those in the settings.
"""

import json
import sys
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from numba.core import event
from scipy.sparse import csr_array

_TRIANGLE = np.array([(0, 1), (1, 2), (0, 2)])


def adjacency(edges):
    size = edges.max() + 1
    one_way = csr_array((np.ones(len(edges), np.float32), tuple(edges.T)), shape=(size, size))
    return (one_way + one_way.T).sorted_indices()


def by_kgrec(edges, settings):
    from kgrec.recsys.node2vec.embed import embed
    from kgrec.recsys.settings import TrainSettings

    return embed(adjacency(edges), TrainSettings(**vars(settings)), max_steps=sys.maxsize)[0]


def by_pecanpy(mode, edges, settings):
    from pecanpy import pecanpy

    matrix = adjacency(edges)
    graph = getattr(pecanpy, mode)(settings.p, settings.q, workers=1, random_state=0)
    graph.set_node_ids([str(node) for node in range(matrix.shape[0])])
    graph.indptr, graph.indices = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
    graph.data = matrix.data
    steps = settings.length - 1  # the others count a walk's nodes
    return graph.embed(settings.dimensions, settings.walks, steps, settings.window)


def by_fastnode2vec(edges, settings):
    from fastnode2vec import Graph, Node2Vec

    graph = Graph(edges.tolist(), directed=False, weighted=False, verbose=False)
    sizes = settings.dimensions, settings.length, settings.window
    model = Node2Vec(graph, *sizes, settings.p, settings.q, workers=1)
    model.train(settings.walks, verbose=False)
    return model.wv.vectors[[model.wv.key_to_index[node] for node in range(edges.max() + 1)]]


def by_node2vec(edges, settings):
    import networkx
    from node2vec import Node2Vec

    sizes = settings.dimensions, settings.length, settings.walks
    graph = networkx.Graph(edges.tolist())
    walker = Node2Vec(graph, *sizes, settings.p, settings.q, workers=1, quiet=True, seed=0)
    model = walker.fit(window=settings.window, min_count=1, epochs=1)  # gensim's default is 5
    return model.wv[[str(node) for node in range(edges.max() + 1)]]


CONTENDERS = {
    "kgrec": by_kgrec,
    "fastnode2vec": by_fastnode2vec,
    "node2vec": by_node2vec,
    **{
        f"PecanPy {mode}": partial(by_pecanpy, mode)
        for mode in ("FirstOrderUnweighted", "PreComp", "SparseOTF")
    },
}


def clocks():
    return np.array([time.process_time(), time.perf_counter()])


class Compiling(event.Listener):
    """Adds up the time in numba's compiler, since PecanPy compiles again for every graph."""

    def __init__(self):
        self.depth, self.seconds = 0, np.zeros(2)

    def on_start(self, _):
        if not self.depth:
            self.seconds -= clocks()
        self.depth += 1

    def on_end(self, _):
        self.depth -= 1
        if not self.depth:
            self.seconds += clocks()


def main():
    name, folder, settings = sys.argv[1:]
    folder, settings = Path(folder), SimpleNamespace(**json.loads(settings))
    edges, contender = np.load(folder / "edges.npy"), CONTENDERS[name]
    contender(_TRIANGLE, settings)  # imports and compiles
    with event.install_listener("numba:compiler_lock", Compiling()) as compiling:
        start = clocks()
        vectors = contender(edges, settings)
        seconds = clocks() - start - compiling.seconds
    np.savez(folder / "result.npz", vectors=vectors, seconds=seconds)


if __name__ == "__main__":
    main()
