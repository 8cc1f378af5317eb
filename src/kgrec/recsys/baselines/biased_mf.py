"""Matrix factorisation of ratings, with biases (Koren, Bell and Volinsky, 2009)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import History, Interactions
from kgrec.recsys.baselines.scorer import Baseline
from kgrec.recsys.features.family import SIMILAR_TASTE
from kgrec.recsys.scorer import DriverName, Signal
from kgrec.recsys.settings import TrainSettings

_INITIAL_SCALE = 0.1
_RATINGS_IN_BATCH = 20_000


@dataclass(frozen=True, eq=False)
class BiasedMf(Baseline):
    """Predicts the rating: the mean, the user's bias, the item's, and the product of their factors.

    An unrated positive item of a history, such as one named as liked, counts as the top rating.
    """

    drivers = SIMILAR_TASTE, DriverName("how others rated it", Signal.OTHER)

    items: Floats
    """Each item's factors and then its bias, in standard deviations of the ratings."""
    mean: float
    deviation: float
    top_rating: float
    penalty: float

    def user(self, history: History) -> Floats:
        """The person's factors and then their bias."""
        unrated = np.isnan(history.ratings)
        ratings = np.where(unrated, self.top_rating, history.ratings)
        telling = (history.positive | ~unrated) & (history.items < len(self.items))
        targets = (ratings[telling] - self.mean) / self.deviation
        user: Floats = _ridge(
            self.items[None, history.items[telling]], targets[None], self.penalty
        )[0]
        return user

    def terms(self, history: History) -> tuple[float, Floats]:
        user = self.user(history)
        terms = np.column_stack([self.items[:, :-1] @ user[:-1], self.items[:, -1]])
        return self.mean + self.deviation * float(user[-1]), self.deviation * terms


def has_varied_ratings(log: Interactions) -> bool:
    return len(np.unique(log.ratings[~np.isnan(log.ratings)])) > 1


def fit_biased_mf(catalogue: Catalogue, log: Interactions, settings: TrainSettings) -> BiasedMf:
    """Alternating least squares on the rated rows, which must not all have one rating."""
    own = settings.baselines.biased_mf
    log = log.select(~np.isnan(log.ratings))
    mean, deviation = float(log.ratings.mean()), float(log.ratings.std())
    shape = log.user_count, log.item_count
    by_user = csr_array(((log.ratings - mean) / deviation, (log.users, log.items)), shape=shape)
    by_item = csr_array(by_user.T)
    random = np.random.default_rng(settings.seed)
    items: Floats = random.normal(0, _INITIAL_SCALE, (log.item_count, own.factors + 1))
    for _ in range(own.epochs):
        items = _solve_rows(by_item, _solve_rows(by_user, items, own.penalty), own.penalty)
    return BiasedMf(items, mean, deviation, float(log.ratings.max()), own.penalty)


def _solve_rows(ratings: csr_array, others: Floats, penalty: float) -> Floats:
    """Rows with equally many ratings are solved together."""
    solved = np.zeros((ratings.shape[0], others.shape[1]))
    counts = np.diff(ratings.indptr)
    order = np.argsort(counts, kind="stable")
    for alike in np.split(order, np.flatnonzero(np.diff(counts[order])) + 1):
        count = counts[alike[0]]
        for rows in np.array_split(
            alike, min(len(alike) * count // _RATINGS_IN_BATCH + 1, len(alike))
        ):
            at = ratings.indptr[rows, None] + np.arange(count)
            solved[rows] = _ridge(others[ratings.indices[at]], ratings.data[at], penalty)
    return solved


def _ridge(others: Floats, targets: Floats, penalty: float) -> Floats:
    """Each row's factors and bias, given those of the other side: rows x ratings x factors."""
    inputs = others.copy()
    inputs[..., -1] = 1
    across, rest = inputs.swapaxes(1, 2), (targets - others[..., -1])[..., None]
    _, count, width = inputs.shape
    # The two forms are equal, and the one with the smaller system is quicker.
    if count < width:
        solved = across @ np.linalg.solve(inputs @ across + penalty * np.eye(count), rest)
    else:
        solved = np.linalg.solve(across @ inputs + penalty * np.eye(width), across @ rest)
    return np.asarray(solved[..., 0])
