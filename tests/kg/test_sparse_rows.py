import numpy as np
import pytest
from scipy.sparse import csr_array

from kgrec.kg.sparse_rows import shared_counts, shared_weights


@pytest.mark.parametrize("density", [0, 0.05, 0.6])
@pytest.mark.parametrize(("row_count", "other_count"), [(0, 3), (3, 0), (1, 1), (8, 5), (19, 30)])
def test_overlaps_equal_dense_products(density, row_count, other_count):
    random = np.random.default_rng(0)
    dense, weights = (random.random((25, 40)) < density) * 1.0, random.random(40)
    rows, others = random.integers(25, size=row_count), random.integers(25, size=other_count)
    matrix, left, right = csr_array(dense), dense[rows], dense[others].T

    summed = shared_weights(matrix, rows, others, weights)
    np.testing.assert_allclose(summed, left * weights @ right, strict=True)
    np.testing.assert_array_equal(shared_counts(matrix, rows, others, None), left @ right)
    np.testing.assert_array_equal(shared_counts(matrix, rows, others, 0), left[:, 1:] @ right[1:])
