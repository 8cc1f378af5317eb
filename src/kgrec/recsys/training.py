"""Fitting a recipe's features, and the ranker on top of them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from kgrec.arrays import Floats, Positions
from kgrec.kg.interactions import Interactions
from kgrec.progress import Progress
from kgrec.recsys.feature_scorer import FeatureScorer
from kgrec.recsys.feature_set import FeatureSet
from kgrec.recsys.folds import Fold, make_folds
from kgrec.recsys.rankers import Additive, Query, Ranker, fit_trees, import_lightgbm
from kgrec.recsys.recipes import Job, Recipe
from kgrec.recsys.runtime import default_threads, serial_blas
from kgrec.recsys.settings import TrainSettings

MIN_QUERIES = 100
"""With fewer held-out histories than this, trees learn noise."""
_MAX_ROWS_PER_FOLD = 300_000
_SPREAD_SAMPLE = 100


def train_additive(
    name: str, recipe: Recipe, log: Interactions, progress: Progress
) -> FeatureScorer:
    """`log` holds positive rows only, here and below."""
    (feature_set,) = _fit_features(recipe, [log], progress)
    return _finish(name, feature_set, _additive(feature_set), log)


def train_ranked(name: str, recipe: Recipe, log: Interactions, progress: Progress) -> FeatureScorer:
    import_lightgbm()  # to fail now, not after the features are fitted
    settings = recipe.settings
    folds = make_folds(log, settings.folds, settings.seed)
    if sum(len(np.unique(fold.held.users)) for fold in folds) < MIN_QUERIES:
        folds = []
    feature_set, *of_folds = _fit_features(recipe, [log, *(fold.seen for fold in folds)], progress)
    queries: list[Query] = []
    with progress.stage("Labelling candidates", len(folds)) as advance, serial_blas():
        for number, fold in enumerate(folds):
            queries += _queries(fold, of_folds.pop(0), settings, number)
            advance(1)

    if len(queries) < MIN_QUERIES:
        cause = "Too few people have several interactions to train the ranker"
    else:
        with progress.stage("Training the ranker"):
            if trees := fit_trees(queries, feature_set.features, settings):
                return _finish(name, feature_set, trees, log)
        cause = "The ranker found no pattern in the interactions"
    note = f"{cause}, so scores are a fixed weighted sum of similarity and popularity."
    return _finish(name, feature_set, _additive(feature_set), log, note)


def _fit_features(
    recipe: Recipe, logs: Sequence[Interactions], progress: Progress
) -> list[FeatureSet]:
    import scipy.linalg  # noqa: F401  # it brings a BLAS of its own, which the limit must see

    groups = [recipe.catalogue_jobs(), *map(recipe.log_jobs, logs)]
    with (
        progress.stage("Fitting features", sum(map(len, groups))) as advance,
        threadpool_limits(1, "blas"),
    ):

        def run(job: Job) -> Any:
            result = job()
            advance(1)
            return result

        pool = ThreadPoolExecutor(recipe.settings.threads or default_threads())
        try:
            running = [pool.map(run, jobs) for jobs in groups]
            of_catalogue, *of_logs = map(list, running)
        finally:
            pool.shutdown(cancel_futures=True)
    return [
        recipe.assemble(log, of_catalogue, of_log)
        for log, of_log in zip(logs, of_logs, strict=True)
    ]


def _queries(
    fold: Fold, feature_set: FeatureSet, settings: TrainSettings, number: int
) -> Iterator[Query]:
    """Candidates as serving would retrieve them, where they hold both hits and misses."""
    users = np.random.default_rng([settings.seed, number]).permutation(np.unique(fold.held.users))
    for user in users[: _MAX_ROWS_PER_FOLD // settings.candidates]:
        items, table = _unseen_candidates(feature_set, fold.seen, user)
        relevant = np.isin(items, fold.held.history(user).items, kind="table")
        if relevant.any() and not relevant.all():
            yield Query(table, relevant)


def _unseen_candidates(
    feature_set: FeatureSet, log: Interactions, user: int
) -> tuple[Positions, Floats]:
    history = log.history(user)
    allowed = np.ones(log.item_count, bool)
    allowed[history.items] = False
    return feature_set.retrieve(history, allowed, 0)


def _additive(feature_set: FeatureSet) -> Additive:
    return Additive(np.array([feature.weight for feature in feature_set.features]))


def _finish(
    name: str, feature_set: FeatureSet, ranker: Ranker, log: Interactions, *notes: str
) -> FeatureScorer:
    """Measure the spread of scores on a sample of users."""
    users = np.unique(log.users)
    sample = users[:: max(len(users) // _SPREAD_SAMPLE, 1)]
    with serial_blas():
        tables = [_unseen_candidates(feature_set, log, user)[1] for user in sample]
    spreads = [ranker.score(table).std() for table in tables if len(table) > 1]
    spread = float(np.mean(spreads)) if spreads else 0.0
    return FeatureScorer(name, feature_set, ranker, notes, spread if spread > 1e-6 else 1.0)
