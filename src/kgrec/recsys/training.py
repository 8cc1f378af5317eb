"""Fitting a recipe's features, and the ranker on top of them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from kgrec.kg.interactions import Interactions
from kgrec.progress import Progress
from kgrec.recsys.boosting import Capacity, fit_boosted
from kgrec.recsys.feature_scorer import FeatureScorer
from kgrec.recsys.feature_set import FeatureSet
from kgrec.recsys.features.family import Feature
from kgrec.recsys.features.novelty import NEW
from kgrec.recsys.folds import Fold, make_folds
from kgrec.recsys.pairing import pair
from kgrec.recsys.queries import Labeller, Query
from kgrec.recsys.rankers import Ranker, import_lightgbm
from kgrec.recsys.recipes import Job, Recipe
from kgrec.recsys.runtime import default_threads
from kgrec.recsys.self_check import MIN_QUERIES, TOO_FEW, Choice, choose_ranker, fixed_sum
from kgrec.recsys.settings import TrainSettings

# Candidates labelled in all the folds together, for each kind of query.
_SERVED_ROWS = 600_000
_NEW_ITEM_ROWS = 200_000
_PAIRING_ROWS = 100_000
# The same few new items top every query, so a larger ranker would learn them by heart.
_NEW_ITEM_CAPACITY = Capacity(trees=10, leaves=4, penalty=2000)
_SPREAD_SAMPLE = 100


@dataclass
class _Queries:
    served: list[Query] = field(default_factory=list)
    of_new_items: list[Query] = field(default_factory=list)
    with_new_items: list[Query] = field(default_factory=list)


def train_additive(
    name: str, recipe: Recipe, log: Interactions, progress: Progress
) -> FeatureScorer:
    """`log` holds positive rows only, here and below."""
    with _workers(recipe.settings) as pool:
        feature_set, _ = _fit_and_label(recipe, log, [], pool, progress)
        return _finish(name, feature_set, fixed_sum(feature_set.features), log, ())


def train_ranked(name: str, recipe: Recipe, log: Interactions, progress: Progress) -> FeatureScorer:
    import_lightgbm()  # to fail now, not after the features are fitted
    with _workers(recipe.settings) as pool:
        folds = _needed_folds(log, recipe.settings)
        feature_set, queries = _fit_and_label(recipe, log, folds, pool, progress)
        with progress.stage("Training and checking the ranker"):
            ranker, notes = _fit_ranker(queries, feature_set.features, recipe.settings, pool)
        return _finish(name, feature_set, ranker, log, notes)


@contextmanager
def _workers(settings: TrainSettings) -> Iterator[Executor]:
    import scipy.linalg  # noqa: F401  # it brings a BLAS of its own, which the limit must see

    with threadpool_limits(1, "blas"):
        pool = ThreadPoolExecutor(settings.threads or default_threads())
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def _needed_folds(log: Interactions, settings: TrainSettings) -> list[Fold]:
    """Each costs a fit of every feature, so a log with many people gets fewer."""
    folds, histories = [], 0
    for fold in make_folds(log, settings.folds, settings.seed):
        folds.append(fold)
        histories += len(np.unique(fold.held.users))
        if histories * settings.candidates >= _SERVED_ROWS * 0.8:
            break
    return folds if histories >= MIN_QUERIES else []


def _fit_and_label(
    recipe: Recipe, log: Interactions, folds: Sequence[Fold], pool: Executor, progress: Progress
) -> tuple[FeatureSet, _Queries]:
    """This thread labels each fold while the pool fits the next, and last the whole log."""
    logs = [*(fold.seen for fold in folds), log]
    groups = [recipe.catalogue_jobs(), *map(recipe.log_jobs, logs)]
    with progress.stage("Fitting features", sum(map(len, groups)) + len(folds)) as advance:

        def run(job: Job) -> Any:
            result = job()
            advance(1)
            return result

        running = iter([pool.map(run, jobs) for jobs in groups])
        of_catalogue, queries = list(next(running)), _Queries()
        share = recipe.settings.candidates * len(folds)
        for fold in folds:
            features = recipe.assemble(fold.seen, of_catalogue, list(next(running)))
            labeller = Labeller(fold, features, recipe.settings.seed)
            queries.served += labeller.as_served(_SERVED_ROWS // share)
            if NEW in features.features:
                queries.of_new_items += labeller.of_new_items(_NEW_ITEM_ROWS // share)
                queries.with_new_items += labeller.with_new_items(_PAIRING_ROWS // share)
            advance(1)
        return recipe.assemble(log, of_catalogue, list(next(running))), queries


def _fit_ranker(
    queries: _Queries, features: Sequence[Feature], settings: TrainSettings, pool: Executor
) -> tuple[Ranker, tuple[str, ...]]:
    def choose(queries: Sequence[Query], capacity: Capacity) -> Choice:
        fit = partial(fit_boosted, features=features, capacity=capacity, seed=settings.seed)
        return choose_ranker(queries, features, fit, pool)

    capacity = Capacity(settings.trees, settings.leaves)
    if NEW not in features:
        choice = choose(queries.served, capacity)
        return choice.ranker, choice.notes("scores")
    column = features.index(NEW)
    queries.served = [query.rows(query.table[:, column] == 0) for query in queries.served]
    known = choose(queries.served, capacity)
    if known.cause == TOO_FEW:
        return known.ranker, known.notes("scores")
    new = choose(queries.of_new_items, _NEW_ITEM_CAPACITY)
    ranker = pair(known.ranker, new.ranker, column, queries.with_new_items)
    return ranker, known.notes("scores") + new.notes("the scores of items without interactions")


def _finish(
    name: str, feature_set: FeatureSet, ranker: Ranker, log: Interactions, notes: tuple[str, ...]
) -> FeatureScorer:
    """Measure the spread of scores on a sample of users."""
    users = np.unique(log.users)
    sample = users[:: max(len(users) // _SPREAD_SAMPLE, 1)]
    tables = [feature_set.retrieve_unseen(log.history(user).items)[1] for user in sample]
    spreads = [ranker.score(table).std() for table in tables if len(table) > 1]
    spread = float(np.mean(spreads)) if spreads else 0.0
    return FeatureScorer(name, feature_set, ranker, notes, spread if spread > 1e-6 else 1.0)
