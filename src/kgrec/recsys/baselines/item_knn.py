"""Item-based nearest neighbours (Deshpande and Karypis, 2004)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from kgrec.arrays import Floats, Positions
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import History, Interactions
from kgrec.recsys.baselines.scorer import Baseline
from kgrec.recsys.features.family import SIMILAR_TASTE
from kgrec.recsys.settings import TrainSettings


@dataclass(frozen=True, eq=False)
class ItemKnn(Baseline):
    """An item's score is the sum of its similarities in the rows of the history's items."""

    drivers = (SIMILAR_TASTE,)

    neighbours: Positions
    similarities: Floats

    def terms(self, history: History) -> tuple[float, Floats]:
        liked, size = history.positives, len(self.neighbours)
        totals = np.bincount(self.neighbours[liked].ravel(), self.similarities[liked].ravel(), size)
        return 0.0, totals.astype(np.float64, copy=False)[:, None]


def fit_item_knn(catalogue: Catalogue, log: Interactions, settings: TrainSettings) -> ItemKnn:
    """From i to j: their users in common, over users(i) ** (1 - damping) * users(j) ** damping."""
    from implicit.nearest_neighbours import ItemItemRecommender

    own = settings.baselines.item_knn
    popularity = np.maximum(log.popularity, 1)
    width = min(own.neighbours + 1, log.item_count)  # an item is a neighbour of itself
    model = ItemItemRecommender(width, num_threads=1)
    matrix = log.positive_matrix
    weights = popularity[matrix.indices] ** -own.damping
    # Built from its arrays, a csr_matrix gets the 32-bit indices that implicit insists on.
    weighted = csr_matrix((weights, matrix.indices, matrix.indptr), shape=matrix.shape)
    model.fit(weighted, show_progress=False)

    model.similarity.eliminate_zeros()  # unused places pile up in the first row
    found = model.similarity.tocoo()
    places = np.arange(found.nnz) - model.similarity.indptr[found.row]
    neighbours = np.zeros((log.item_count, width), np.int32)
    similarities = np.zeros(neighbours.shape, np.float32)
    neighbours[found.row, places] = found.col
    # implicit weighs both ends of a pair alike.
    similarities[found.row, places] = found.data * popularity[found.row] ** (2 * own.damping - 1.0)
    return ItemKnn(neighbours, similarities)
