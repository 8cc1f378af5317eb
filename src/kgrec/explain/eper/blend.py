"""Counts to mix with the network's rating and feature heads.

With a handful of reviews for each user and item, biases and tallies predict better than
embeddings do. How far to trust each is fitted on the validation rows.
"""

from typing import NamedTuple

import numpy as np

from kgrec.explain.eper.corpus import FIRST_FEATURE, HIGHEST, LOWEST, Figures, Ids, Lexicon, Rows

_SHRINKAGES = (1, 2, 4, 8, 16, 32, 64)
_ROUNDS = 10
_MIXING_ROUNDS = 50


class Heads(NamedTuple):
    ratings: Figures
    features: Figures
    """[rows, features]: probabilities."""


class Blend(NamedTuple):
    user_biases: Figures
    """With the mean rating in them."""
    item_biases: Figures
    rating_trust: Figures
    """The rating head's share."""
    by_user: Ids
    """Each training row as owner * features + feature, sorted."""
    by_item: Ids
    feature_trust: Figures
    """The shares of the head, the user's tally and the item's."""

    @classmethod
    def fit(cls, lexicon: Lexicon, training: Rows, validation: Rows, heads: Heads) -> "Blend":
        """`heads` are the network's predictions for the validation rows."""
        users, items, ratings = validation[:3]
        user_biases, item_biases = min(
            (_biases(lexicon, training, shrinkage) for shrinkage in _SHRINKAGES),
            key=lambda b: float(np.square(b[0][users] + b[1][items] - ratings).sum()),
        )
        counted = user_biases[users] + item_biases[items]
        gap = heads.ratings - counted
        trust = np.clip([gap @ (ratings - counted) / max(gap @ gap, 1e-9)], 0, 1)
        count = len(lexicon.features)
        by_user, by_item = (
            np.sort(owners * count + training.features - FIRST_FEATURE) for owners in training[:2]
        )
        even = np.full(3, 1 / 3, np.float32)
        blend = cls(user_biases, item_biases, trust.astype(np.float32), by_user, by_item, even)
        places = validation.features - FIRST_FEATURE
        known = np.flatnonzero((places >= 0) & (places < count))
        opinions = blend._opinions(users[known], items[known], heads.features[known])
        likelihoods = opinions[:, np.arange(len(known)), places[known]]
        return blend._replace(feature_trust=_mixture(likelihoods) if len(known) else even)

    def mix(self, users: Ids, items: Ids, heads: Heads) -> Heads:
        counted = self.user_biases[users] + self.item_biases[items]
        opinions = self._opinions(users, items, heads.features)
        return Heads(
            np.clip(counted + self.rating_trust * (heads.ratings - counted), LOWEST, HIGHEST),
            (self.feature_trust[:, None, None] * opinions).sum(0),
        )

    def _opinions(self, users: Ids, items: Ids, head: Figures) -> Figures:
        tallies = _shares(self.by_user, users, head), _shares(self.by_item, items, head)
        return np.stack([head, *tallies])


def _biases(lexicon: Lexicon, rows: Rows, shrinkage: float) -> tuple[Figures, Figures]:
    """Ridge regression of ratings on the user and the item, by alternating means."""

    def means(owners: Ids, rest: Figures, size: int) -> Figures:
        counts = np.bincount(owners, minlength=size + 1)
        return (np.bincount(owners, rest, size + 1) / (counts + shrinkage)).astype(np.float32)

    mean = rows.ratings.mean()
    users = np.zeros(len(lexicon.users) + 1, np.float32)
    for _ in range(_ROUNDS):
        items = means(rows.items, rows.ratings - mean - users[rows.users], len(lexicon.items))
        users = means(rows.users, rows.ratings - mean - items[rows.items], len(lexicon.users))
    return users + mean, items


def _shares(keys: Ids, owners: Ids, otherwise: Figures) -> Figures:
    """How each owner's reviews divide among the features, counting `otherwise` as one more."""
    count = otherwise.shape[1]
    tallies = np.diff(keys.searchsorted(owners[:, None] * count + np.arange(count + 1)))
    shares: Figures = (tallies + otherwise) / (tallies.sum(1, keepdims=True) + 1)
    return shares.astype(np.float32)


def _mixture(likelihoods: Figures) -> Figures:
    """The weights of [opinions, rows] that make the rows likeliest, by expectation-maximisation."""
    weights = np.ones(len(likelihoods), np.float32)
    for _ in range(_MIXING_ROUNDS):
        credit = weights[:, None] * (likelihoods + 1e-12)
        weights = (credit / credit.sum(0)).mean(1)
    return weights
