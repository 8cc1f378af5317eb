"""The journal paper's method: a subprofile for each item and topic, retrieved and then fused."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask, Positions
from kgrec.recsys.text.settings import TextSettings
from kgrec.recsys.text.weighting import (
    best,
    commonest,
    inverse_frequency,
    jelinek_mercer,
    summed,
    tf_idf,
    with_values,
)

_MOST_TOPICS = 110
_CLUSTERED = 30_000
_ITERATIONS = 20


@dataclass(frozen=True, eq=False)
class Retrieved:
    """One query's best subprofiles, best first."""

    subprofiles: Positions
    owners: Positions
    scores: Floats

    @property
    def discounts(self) -> Floats:
        """1 / log2(rank + 1)."""
        return 1 / np.log2(np.arange(len(self.scores)) + 2)

    def fused(self, owner_count: int) -> Floats:
        return np.bincount(self.owners, self.scores * self.discounts, owner_count).astype(float)


@dataclass(frozen=True, eq=False)
class Subprofiles:
    owners: Positions
    topics: Positions
    counts: csr_array
    """Subprofiles x terms and phrases, to describe topics by. A document adds its counts' roots."""
    weights: csr_array
    """Terms x subprofiles: what one use of the term in a query scores."""

    def scores(self, queries: csr_array) -> Floats:
        """From queries' counts of features, queries x subprofiles."""
        scores: Floats = (queries[:, : self.weights.shape[0]] @ self.weights).toarray()
        return scores

    def retrieve(self, scores: Floats, allowed: Mask, n: int) -> Retrieved:
        """From one query's scores, among the owners that are allowed."""
        top = best(np.where(allowed[self.owners], scores, 0), n)
        return Retrieved(top, self.owners[top], scores[top].astype(float))


def build_subprofiles(
    counts: csr_array, term_count: int, owners: Positions, topics: Positions, smoothing: float
) -> Subprofiles:
    """`counts` is documents x terms and phrases."""
    pairs, groups = np.unique(np.column_stack([owners, topics]), axis=0, return_inverse=True)
    weights = jelinek_mercer(summed(counts[:, :term_count], groups.ravel()), smoothing)
    joined = summed(with_values(counts, np.sqrt(counts.data)), groups.ravel())
    return Subprofiles(pairs[:, 0], pairs[:, 1], joined, weights.T.tocsr())


def find_topics(terms: csr_array, settings: TextSettings) -> Positions:
    """Each document's topic, by K-means on TF-IDF. Topics are numbered from the largest."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    count, idf = terms.shape[0], inverse_frequency(terms)
    columns = commonest(idf)
    vectors = tf_idf(terms[:, columns], idf[columns])
    wanted = settings.topics or min(max(round((count / 2) ** 0.5), 1), _MOST_TOPICS)
    sample = np.random.default_rng(settings.seed).permutation(count)[:_CLUSTERED]
    means = KMeans(min(wanted, count), max_iter=_ITERATIONS, random_state=settings.seed)
    # Threads would add in a different order on each run.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # copies leave some topics empty
        clusters = means.fit(vectors[sample]).predict(vectors)
    numbers: Positions = np.argsort(np.argsort(-np.bincount(clusters), kind="stable"))[clusters]
    return numbers
