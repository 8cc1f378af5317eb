"""Matrix factorisation by Bayesian personalised ranking (Rendle et al., 2009)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from kgrec.arrays import Floats, Positions
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import History, Interactions
from kgrec.recsys.baselines.scorer import Baseline
from kgrec.recsys.features.family import POPULARITY, SIMILAR_TASTE
from kgrec.recsys.settings import TrainSettings

_RIVALS = 512
_STEPS = 30
_LARGEST_CHANGE = 4.0
_SETTLED = 0.1


@dataclass(frozen=True, eq=False)
class Bpr(Baseline):
    """The user is the vector that minimises the training loss, with the items held still."""

    drivers = SIMILAR_TASTE, POPULARITY

    vectors: Floats
    biases: Floats
    prior: Floats
    """Training ranks an item against its popularity, so this puts some of that back."""
    rivals: Positions
    """A fixed sample of negatives, drawn by popularity as in training."""
    penalty: float

    def terms(self, history: History) -> tuple[float, Floats]:
        taste = self.vectors @ self.fold_in(history.positives)
        return 0.0, np.column_stack([taste, self.biases + self.prior])

    def fold_in(self, liked: Positions) -> Floats:
        """Newton's method on the mean of -log sigmoid(liked - rival), plus penalty |user|^2 / 2."""
        user = np.zeros(self.vectors.shape[1], np.float32)
        rivals = self.rivals[~np.isin(self.rivals, liked)]
        liked = liked[self.vectors[liked].any(axis=1)]
        if not (len(liked) and len(rivals)):
            return user
        ours, theirs = self.vectors[liked], self.vectors[rivals]
        head_start = self.biases[liked, None] - self.biases[rivals]
        ridge = self.penalty * np.eye(len(user), dtype=np.float32)
        for _ in range(_STEPS):
            lead = head_start + (ours @ user)[:, None] - theirs @ user
            errors = (1 - np.tanh(lead / 2)) / 2
            pull = (errors.sum(axis=1) @ ours - errors.sum(axis=0) @ theirs) / errors.size
            slopes = errors * (1 - errors) / errors.size
            across = ours.T @ slopes @ theirs
            curvature = (ours.T * slopes.sum(axis=1)) @ ours - across - across.T
            curvature += (theirs.T * slopes.sum(axis=0)) @ theirs + ridge
            step = np.linalg.solve(curvature, pull - self.penalty * user)
            # Far from the minimum the curvature misleads, so no lead may move by much.
            change = np.abs((ours @ step)[:, None] - theirs @ step).max()
            user += step / max(change / _LARGEST_CHANGE, 1)
            if change < _SETTLED:
                break
        return user


def fit_bpr(catalogue: Catalogue, log: Interactions, settings: TrainSettings) -> Bpr:
    from implicit.cpu.bpr import BayesianPersonalizedRanking

    own = settings.baselines.bpr_mf
    model = BayesianPersonalizedRanking(
        own.factors,
        own.learning_rate,
        own.penalty,
        iterations=own.epochs,
        num_threads=1,
        random_state=settings.seed,
    )
    matrix = csr_matrix(log.positive_matrix)
    model.fit(matrix, show_progress=False)
    rivals = np.sort(matrix.indices)[np.linspace(0, matrix.nnz - 1, _RIVALS).astype(int)]
    prior = own.popularity * np.log1p(log.popularity, dtype=np.float32)
    factors = model.item_factors  # whose last column is the bias
    return Bpr(factors[:, :-1].copy(), factors[:, -1].copy(), prior, rivals, own.penalty)
