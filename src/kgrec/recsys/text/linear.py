"""The default model for texts: a weight for each feature and item, and a prior for each item."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions
from kgrec.recsys.text.latent import LatentSpace
from kgrec.recsys.text.weighting import tf_idf


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A score is a log-odds: a sum over the query's features, plus the owner's priors."""

    idf: Floats
    weights: csr_array
    """Features x owners. It has a cell wherever one of the owner's documents has the feature."""
    latent: LatentSpace
    prior: Floats
    """From how many documents each owner has. Its mean is 0."""
    years_off: Floats
    """Below 0 for an owner that has documents every other year, and isn't due in the next."""
    is_dated: bool
    """Whether older documents count for less."""

    def scores(self, queries: csr_array) -> Floats:
        """From queries' counts of features, queries x owners."""
        vectors = tf_idf(queries, self.idf)
        scores: Floats = (vectors @ self.weights).toarray() + self.latent.scores(vectors)
        return scores + self.prior + self.years_off

    def contributions(self, query: csr_array, owners: Positions) -> tuple[float, Floats]:
        """What the average owner gets, and how far each feature moves each owner from that.

        The second is the query's features x `owners`. The priors are in neither.
        """
        vector, rows = tf_idf(query, self.idf), self.weights[query.indices]
        usual, own = self.latent.contributions(vector, owners)
        usual += vector.data * rows.sum(axis=1, dtype=np.float64) / rows.shape[1]
        own += vector.data[:, None] * rows[:, owners].toarray()
        # A rounding error must not be shown as a term that decides.
        is_usual = np.isclose(own, usual[:, None], atol=0)
        return float(usual.sum()), np.where(is_usual, 0, own - usual[:, None])
