"""Ridge regression that learns how much each block of columns matters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from kgrec.arrays import Floats
from kgrec.recsys.features.family import invert

_ROUNDS = 2
_FIRST_NOISE = 0.7
_LEAST_NOISE = 0.05
_DENSE_SHARE = 0.03


@dataclass(frozen=True, eq=False)
class Ridge:
    weights: Floats
    """Columns x targets."""
    intercepts: Floats
    left_out: Floats
    """For each example, what a fit without it predicts."""


class Kernels:
    """Each block's products of examples, which several regressions can share."""

    def __init__(self, blocks: Sequence[csr_array]) -> None:
        size = blocks[0].shape[0]
        self._widths = [block.shape[1] for block in blocks]
        self._rows = csr_array(hstack(blocks, format="csr"))
        self._first_shares = np.sqrt([block.nnz + 1 for block in blocks], dtype=np.float32)
        self._lower = np.tri(size, dtype=bool)
        # Only the lower triangles are kept, to halve the memory.
        self._kernels = np.empty((len(blocks), size * (size + 1) // 2), np.float32)
        self._scales = np.empty(len(blocks), np.float32)
        for at, block in enumerate(blocks):
            kernel = _centred_products(block)
            variance = kernel.diagonal().mean()
            # A block that is the same in every example has only rounding errors.
            self._scales[at] = 1 / variance if variance > 1e-4 else 0
            self._kernels[at] = kernel[self._lower] * self._scales[at]

    def fit(self, targets: Floats, noise: Floats) -> Ridge:
        """`noise` is each example's variance, relative to the others'.

        As in a Gaussian process, each block's variance and the noise's are raised or lowered by
        how much more of the residuals they explain than they are expected to.
        """
        means = targets.mean(axis=0)
        centred = targets - means
        scaled = centred / max(float(centred.std()), 1e-6)
        shares, level = self._first_shares / self._first_shares.sum(), _FIRST_NOISE
        for _ in range(_ROUNDS):
            inverse = self._inverse(shares, level * noise)
            duals = inverse @ scaled
            found = duals @ (duals.T / targets.shape[1])
            shares = shares * np.maximum(self._traces(found) / (self._traces(inverse) + 1e-6), 0)
            level *= float(found.diagonal() @ noise / (inverse.diagonal() @ noise))
            level = max(level, _LEAST_NOISE * max(float(shares.sum()), 1))
        inverse = self._inverse(shares, level * noise)
        duals, centre = inverse @ centred, self._rows.mean(axis=0)
        totals = duals.sum(axis=0)
        weights = self._rows.T @ duals - np.outer(centre, totals)
        weights *= np.repeat(shares * self._scales, self._widths)[:, None]
        left_out = targets - duals / inverse.diagonal()[:, None]
        return Ridge(weights, means + totals - centre @ weights, left_out)

    def _inverse(self, shares: Floats, noise: Floats) -> Floats:
        kernel = np.zeros(self._lower.shape, np.float32)
        kernel[self._lower] = shares @ self._kernels + 1  # the 1 is the intercept's variance
        kernel[np.diag_indices_from(kernel)] += noise
        return invert(kernel)

    def _traces(self, symmetric: Floats) -> Floats:
        """Of its product with each kernel."""
        doubled = 2 * symmetric
        np.fill_diagonal(doubled, symmetric.diagonal())
        traces: Floats = self._kernels @ doubled[self._lower]
        return traces


def _centred_products(block: csr_array) -> Floats:
    """Common columns go through BLAS, which is many times faster than a sparse product."""
    common = np.bincount(block.indices, minlength=block.shape[1]) > _DENSE_SHARE * block.shape[0]
    dense, sparse = block[:, common].toarray(), block[:, ~common]
    dense -= dense.mean(axis=0)
    products: Floats = (sparse @ sparse.T).toarray()
    products += dense @ dense.T.copy()  # numpy's symmetric product is slow to mirror
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    return products
