"""Ridge regression that learns how much each block of columns matters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from kgrec.arrays import Floats, row_products
from kgrec.recsys.features.arithmetic import invert

_ROUNDS = 3
_FIRST_NOISE = 0.7
_LEAST_NOISE = 0.05
_DENSE_SHARE = 0.03
_COLUMNS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Ridge:
    weights: Floats
    """Columns x targets."""
    intercepts: Floats
    left_out: Floats
    """For each example, what a fit without it predicts."""


class Examples:
    """Rows to learn from, in blocks of columns. The work is dense in examples x examples."""

    def __init__(self, blocks: Sequence[csr_array]) -> None:
        self._rows = csr_array(hstack(blocks, format="csr"))
        self._blocks = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
        self._first_shares = np.sqrt([block.nnz + 1 for block in blocks])
        size, width = self._rows.shape
        means = self._rows.mean(axis=0)
        # Common columns go through BLAS, which is many times faster than a sparse product.
        # The others are so near to centred that they are left as they are.
        self._common = np.bincount(self._rows.indices, minlength=width) > _DENSE_SHARE * size
        self._centres = means * self._common
        self._dense = self._rows[:, self._common].toarray() - means[self._common]
        self._sparse = csr_array(self._rows[:, ~self._common].T)
        variances = self._by_block(self._rows.power(2).mean(axis=0) - means**2)
        # A block that is the same in every example has only rounding errors.
        self._scales = (variances > 1e-3) / np.maximum(variances, 1e-3)

    def fit(self, targets: Floats, noise: Floats) -> Ridge:
        """`noise` is each example's variance, relative to the others'.

        As in a Gaussian process, each block's variance and the noise's are raised or lowered by
        how much more of the residuals they explain than they are expected to.
        """
        means = targets.mean(axis=0)
        centred = targets - means
        scaled = centred / max(float(np.linalg.norm(centred)) / len(centred) ** 0.5, 1e-6)
        shares, level = self._first_shares / self._first_shares.sum(), _FIRST_NOISE
        for _ in range(_ROUNDS):
            inverse = self._inverse(shares, level * noise)
            duals = inverse @ scaled
            found = self._by_block(np.square(self._column_products(duals)).sum(axis=1))
            shares = shares * found / np.maximum(self._expected(inverse), 1e-6)
            level *= float(row_products(duals, duals) @ noise / (inverse.diagonal() @ noise))
            level = max(level, _LEAST_NOISE * max(float(shares.sum()), 1))
        inverse = self._inverse(shares, level * noise)
        duals = inverse @ centred
        weights = self._variances(shares)[:, None] * self._column_products(duals)
        intercepts = means + duals.sum(axis=0) - self._centres @ weights
        return Ridge(weights, intercepts, targets - duals / inverse.diagonal()[:, None])

    def _inverse(self, shares: Floats, noise: Floats) -> Floats:
        variances = self._variances(shares)
        kernel = (self._dense * variances[self._common]) @ self._dense.T
        kernel += (self._sparse.T @ diags_array(variances[~self._common]) @ self._sparse).toarray()
        kernel += 1  # the intercept's variance
        kernel[np.diag_indices_from(kernel)] += noise
        return invert(kernel)

    def _expected(self, inverse: Floats) -> Floats:
        """Each block's sum of x' inverse x over its columns x."""
        forms = np.empty(len(self._blocks))
        forms[self._common] = (inverse @ self._dense * self._dense).sum(axis=0)
        rare = np.flatnonzero(~self._common)
        for start in range(0, len(rare), _COLUMNS_AT_ONCE):
            part = slice(start, start + _COLUMNS_AT_ONCE)
            columns = self._sparse[part]
            forms[rare[part]] = columns.multiply(columns @ inverse).sum(axis=1)
        return self._by_block(forms)

    def _column_products(self, duals: Floats) -> Floats:
        products: Floats = self._rows.T @ duals - np.outer(self._centres, duals.sum(axis=0))
        return products

    def _variances(self, shares: Floats) -> Floats:
        """Of each column's weight."""
        return np.asarray((shares * self._scales)[self._blocks], np.float32)

    def _by_block(self, amounts: Floats) -> Floats:
        return np.asarray(np.bincount(self._blocks, amounts, len(self._first_shares)), float)
