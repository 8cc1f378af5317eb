"""Softmax regression with a weight only for each feature and item that occur together."""

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions
from kgrec.recsys.node2vec.kernel import compiled

_EPOCHS = 8
_RATE = 6.0
# In log-odds. Without it, a document that is already placed right teaches nothing.
_MARGIN = 6.0
# In weights read. A large collection gets fewer epochs, and none if one would take minutes.
_USUAL_WORK, _MOST_WORK = 1e10, 1e11
_PRESENCE = 0.1


def fit_classifier(
    vectors: csr_array, owners: Positions, periods: Positions, pattern: csr_array, seed: int
) -> Floats:
    """A weight for each cell of `pattern`, which is features x owners.

    Each owner's count of documents in the same period is given to the model as an offset. So
    the weights learn what a text says of its owner, and not which owners are large, or were.
    """
    count, owner_count = len(owners), pattern.shape[1]
    weights = np.zeros(pattern.nnz, np.float32)
    sample = vectors[:: count // 1000 + 1]
    work = count * (np.diff(pattern.indptr)[sample.indices].sum() / sample.shape[0] + owner_count)
    if work > _MOST_WORK:
        return weights
    sizes = np.full((periods.max() + 1, owner_count), _PRESENCE, np.float32)
    np.add.at(sizes, (periods, owners), 1)
    random, epochs = np.random.default_rng(seed), int(np.clip(_USUAL_WORK / work, 1, _EPOCHS))
    order = np.concatenate([random.permutation(count) for _ in range(epochs)])
    # Unsigned, which spares numba its test for negative indices.
    rows = vectors.indptr, vectors.indices.astype(np.int32, copy=False).view(np.uint32)
    cells = pattern.indptr.astype(np.uint64), pattern.indices.astype(np.uint32)
    _descend(*rows, vectors.data, *cells, weights, owners, periods, np.log(sizes), order)
    return weights


@compiled
def _descend(
    row_starts: Positions,
    features: Positions,
    values: Floats,
    cell_starts: Positions,
    cell_owners: Positions,
    weights: Floats,
    owners: Positions,
    periods: Positions,
    offsets: Floats,
    order: Positions,
) -> None:
    for step, document in enumerate(order):
        scores = offsets[periods[document]].copy()
        scores[owners[document]] -= _MARGIN
        for at in range(row_starts[document], row_starts[document + 1]):
            value = values[at]
            for cell in range(cell_starts[features[at]], cell_starts[features[at] + 1]):
                scores[cell_owners[cell]] += weights[cell] * value
        errors = np.exp(scores - scores.max())
        errors /= errors.sum()
        errors[owners[document]] -= 1
        rate = np.float32(_RATE * (1 - step / len(order)))
        for at in range(row_starts[document], row_starts[document + 1]):
            value = values[at] * rate
            for cell in range(cell_starts[features[at]], cell_starts[features[at] + 1]):
                weights[cell] -= errors[cell_owners[cell]] * value
