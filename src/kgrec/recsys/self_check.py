"""Choosing between the learned ranker and simpler scorers, on queries that it never saw."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from kgrec.arrays import Floats
from kgrec.recsys.features.family import Feature
from kgrec.recsys.queries import Query
from kgrec.recsys.rankers import Additive, Ranker
from kgrec.recsys.scorer import Signal

MIN_QUERIES = 100
"""With fewer held-out histories than this, trees learn noise."""
_FEW_PEOPLE = "Too few people have several interactions to train the ranker"
_FEW_HITS = "Too few held-out interactions were among the candidates to train the ranker"
FIXED_SUM = "a fixed weighted sum of similarity and popularity"
_DISCOUNTS = 1 / np.log2(np.arange(2, 12))
_CHOOSING_QUERIES = 2000
# Beside one feature, the others only break its ties.
_TIE_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Choice:
    ranker: Ranker
    cause: str | None = None
    """Why a simpler scorer stands in, if one does."""
    stand_in: str = FIXED_SUM

    @property
    def lacked_data(self) -> bool:
        return self.cause in (_FEW_PEOPLE, _FEW_HITS)

    def notes(self, scores: str) -> tuple[str, ...]:
        return (f"{self.cause}, so {scores} are {self.stand_in}.",) if self.cause else ()


def fixed_sum(features: Sequence[Feature]) -> Additive:
    return Additive(np.array([feature.weight for feature in features]), np.zeros(len(features)))


def choose_ranker(
    queries: Sequence[Query],
    features: Sequence[Feature],
    fit: Callable[[Sequence[Query]], Ranker | None],
    pool: Executor,
) -> Choice:
    """The ranker stays unless the best simple scorer beats it by more than a standard error.

    Both are picked without the queries set aside. The ranker that stays learns from all.
    """
    asked, queries = len(queries), [query for query in queries if query.is_telling]
    if len(queries) < MIN_QUERIES:
        return Choice(fixed_sum(features), _FEW_PEOPLE if asked < MIN_QUERIES else _FEW_HITS)
    final = pool.submit(fit, queries)  # it nearly always stays, so it is fitted beside the trial
    learning = [query for query in queries if not query.aside]
    aside = [query for query in queries if query.aside]
    if len(aside) > 1 and learning and (trial := pool.submit(fit, learning).result()):
        simple = _simple_scorers(features)
        sample = learning[:: -(len(learning) // -_CHOOSING_QUERIES)]
        name = max(simple, key=lambda name: ndcgs(simple[name], sample).mean())
        theirs, ours = ndcgs(simple[name], aside), ndcgs(trial, aside)
        lead = theirs - ours
        if lead.mean() > lead.std(ddof=1) / len(lead) ** 0.5:
            cause = (
                "On held-out interactions a simpler scorer beat the ranker "
                f"(NDCG@10 {theirs.mean():.3f} against {ours.mean():.3f} among the candidates)"
            )
            return Choice(simple[name], cause, name)
    if ranker := final.result():
        return Choice(ranker)
    return Choice(fixed_sum(features), "The ranker found no pattern in the interactions")


def ndcgs(ranker: Ranker, queries: Sequence[Query]) -> Floats:
    """Each query's NDCG@10 among its candidates. Of tied ones, the misses come first."""
    scores = ranker.score(np.concatenate([query.table for query in queries]))
    relevant = np.concatenate([query.relevant for query in queries])
    sizes = np.array([len(query.table) for query in queries])
    owners = np.repeat(np.arange(len(queries)), sizes)
    ranks = np.arange(len(owners)) - (sizes.cumsum() - sizes)[owners]
    hits = relevant[np.lexsort((relevant, -scores, owners))] & (ranks < len(_DISCOUNTS))
    gains = np.bincount(owners[hits], _DISCOUNTS[ranks[hits]], len(queries))
    ideal: Floats = _DISCOUNTS.cumsum().take(np.bincount(owners[relevant]) - 1, mode="clip")
    return gains / ideal


def _simple_scorers(features: Sequence[Feature]) -> dict[str, Additive]:
    fixed = fixed_sum(features)
    alone = {
        f"mainly the feature '{feature.name}'": Additive(
            np.eye(len(features))[at] + _TIE_SHARE * fixed.weights, fixed.centres
        )
        for at, feature in enumerate(features)
        if feature.weight and feature.driver.signal is not Signal.CONTENT
    }
    return {FIXED_SUM: fixed, **alone}
