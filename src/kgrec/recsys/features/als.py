"""Weighted matrix factorisation (Hu, Koren and Volinsky, 2008), with the history folded in."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from kgrec.arrays import Floats, Positions
from kgrec.kg.interactions import Interactions
from kgrec.recsys.features.family import SIMILAR_TASTE, Family, Feature, Reading, relative_to_best

# Scores estimate a preference from 0 to 1. A best score below this is noise, not to be magnified.
_LEAST_BEST_SCORE = 0.05


@dataclass(frozen=True, eq=False)
class Factors(Family):
    """With H the history's rows, the user is c (I + (c - 1) H'H)^-1 H'1 for confidence c."""

    vectors: Floats
    """Item factors Y, whitened by (Y'Y + penalty I)^-1/2 so that the system above is all."""
    confidence: float

    @property
    def features(self) -> tuple[Feature, ...]:
        return (Feature("ALS", SIMILAR_TASTE, 1.0, rising=True),)

    def read(self, liked: Positions) -> Reading:
        scores = relative_to_best(self.vectors @ self._fold_in(liked), liked, _LEAST_BEST_SCORE)
        return Reading(lambda items: scores[items, None], lambda: scores)

    def _fold_in(self, liked: Positions) -> Floats:
        rows = self.vectors[liked]
        short = len(rows) < rows.shape[1]  # then the same answer comes from a smaller system
        system = (self.confidence - 1) * (rows @ rows.T if short else rows.T @ rows)
        system.flat[:: len(system) + 1] += 1
        if short:
            user = np.linalg.solve(system, np.ones(len(rows), np.float32)) @ rows
        else:
            user = np.linalg.solve(system, rows.sum(axis=0))
        return np.asarray(self.confidence * user)


def fit_als(log: Interactions, seed: int) -> Factors:
    """The sparser the log, the more each interaction weighs, and the more factors it gets."""
    from implicit.cpu.als import AlternatingLeastSquares

    users = np.count_nonzero(np.diff(log.offsets))
    confidence = float(np.clip(0.06 * users * log.item_count / len(log), 1.5, 20))
    penalty = 0.02 * confidence * len(log) ** 0.5
    factors = min(128 if confidence > 5 else 64, users, log.item_count)
    model = AlternatingLeastSquares(
        factors, penalty, confidence, iterations=10, num_threads=1, random_state=seed
    )
    model.fit(csr_matrix(log.positive_matrix), show_progress=False)
    return whiten(model.item_factors, confidence, penalty)


def whiten(item_factors: Floats, confidence: float, penalty: float) -> Factors:
    vectors = item_factors.astype(np.float64)
    root = np.linalg.cholesky(vectors.T @ vectors + penalty * np.eye(vectors.shape[1]))
    whitened = np.linalg.solve(root, vectors.T).T
    return Factors(np.ascontiguousarray(whitened, np.float32), confidence)
