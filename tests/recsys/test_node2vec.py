import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array

from kgrec.recsys.node2vec.embed import bipartite, embed
from kgrec.recsys.node2vec.kernel import fill_walk
from kgrec.recsys.settings import TrainSettings
from tests.recsys.planted import CHOSEN, market_log

# Triangles, a hub and a leaf, so that steps of distance 0, 1 and 2 all occur.
EDGES = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5)]


def walk_on(graph, start, length, p=1.0, q=1.0):
    walk = np.full(length, start, np.uint32)
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.uint32)
    fill_walk(*arrays, walk, p, q, np.array([start], np.uint64))
    return walk


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (4, 0.25), (0.1, 0.5), (3, 2), (1, 3)])
def test_transitions_follow_the_definition(p, q):
    linked = np.zeros((6, 6), bool)
    linked[tuple(np.transpose(EDGES))] = True
    linked |= linked.T
    walk = walk_on(csr_array(linked), 0, 400_000, float(p), float(q))
    counts = np.zeros((6, 6, 6))
    np.add.at(counts, (walk[:-2], walk[1:-1], walk[2:]), 1)
    for previous, current in np.argwhere(linked):
        weights = np.where(linked[previous], 1, 1 / q)
        weights[previous] = 1 / p
        expected = weights * linked[current] / (weights @ linked[current])
        total = counts[previous, current].sum()
        error = np.sqrt(expected * (1 - expected) / total)
        assert (np.abs(counts[previous, current] / total - expected) <= 4.5 * error).all()


def test_vectors_agree_with_gensim_on_the_same_graph():
    from gensim.models import Word2Vec

    graph = bipartite(csr_array(market_log().positive_matrix.T[:CHOSEN])).sorted_indices()
    nodes = np.flatnonzero(np.diff(graph.indptr))
    walks = [walk_on(graph, node, 400).reshape(10, 40).tolist() for node in nodes]
    sentences = [piece for pieces in zip(*walks, strict=True) for piece in pieces]
    reference = Word2Vec(sentences, vector_size=32, window=10, sg=1, sample=0, epochs=1, workers=1)
    ours, _ = embed(graph, TrainSettings(), 10**6)
    similarities = [np.corrcoef(each).ravel() for each in (ours[nodes], reference.wv[nodes])]
    assert np.corrcoef(similarities)[0, 1] > 0.9


@pytest.mark.parametrize("dimensions", [32, 7])
def test_a_node_without_edges_has_no_vector(dimensions):
    graph = bipartite(csr_array(np.array([[1.0], [0.0], [1.0]])))
    for vectors in embed(graph, TrainSettings(dimensions=dimensions), 10_000):
        assert list(vectors.any(axis=1)) == [True, False, True, True]


def test_a_hub_of_twenty_thousand_takes_linear_memory():
    graph, settings = bipartite(csr_array(np.ones((20_000, 1)))), TrainSettings(p=0.5, q=2)
    embed(graph, settings, 1000)  # compiles
    tracemalloc.start()
    inputs, _ = embed(graph, settings, 200_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # second-order tables would take 1.6 GB
    assert np.abs(inputs).max() < 10
