"""Weighted regularised matrix factorisation (Hu, Koren and Volinsky, 2008)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import History, Interactions
from kgrec.recsys.baselines.scorer import Baseline
from kgrec.recsys.features.als import factorise
from kgrec.recsys.features.family import SIMILAR_TASTE
from kgrec.recsys.settings import TrainSettings

# Together, the interactions weigh this share of what all pairs of a user and an item do.
_BALANCE = 0.06
_MAX_CONFIDENCE = 20.0
_PENALTY_RATE = 0.022


@dataclass(frozen=True, eq=False)
class Wrmf(Baseline):
    """With H the history's rows of Y, the user is c (Y'Y + (c - 1) H'H + penalty I)^-1 H'1."""

    drivers = (SIMILAR_TASTE,)

    vectors: Floats
    confidence: float
    penalty: float

    @cached_property
    def _gram(self) -> Floats:
        vectors = self.vectors.astype(np.float64)
        return vectors.T @ vectors + self.penalty * np.eye(vectors.shape[1])

    def terms(self, history: History) -> tuple[float, Floats]:
        rows = self.vectors[history.positives].astype(np.float64)
        system = self._gram + (self.confidence - 1) * (rows.T @ rows)
        user = np.linalg.solve(system, self.confidence * rows.sum(axis=0))
        return 0.0, (self.vectors @ user.astype(np.float32))[:, None]


def fit_wrmf(catalogue: Catalogue, log: Interactions, settings: TrainSettings) -> Wrmf:
    own = settings.baselines.wrmf
    matrix = log.positive_matrix
    cells = np.count_nonzero(np.diff(matrix.indptr)) * np.count_nonzero(log.popularity)
    confidence = own.confidence or min(1 + _BALANCE * int(cells) / matrix.nnz, _MAX_CONFIDENCE)
    penalty = own.penalty or _PENALTY_RATE * confidence * matrix.nnz**0.5
    vectors = factorise(matrix, own.factors, penalty, settings.seed, confidence, own.epochs)
    return Wrmf(vectors, confidence, penalty)
