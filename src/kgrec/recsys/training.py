"""Fitting a recipe's features, and the ranker on top of them."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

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
from kgrec.recsys.recipes import Recipe
from kgrec.recsys.self_check import MIN_QUERIES, Choice, choose_ranker, fixed_sum
from kgrec.recsys.settings import TrainSettings
from kgrec.recsys.workers import Workers, threads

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
    name: str, recipe: Recipe, log: Interactions, progress: Progress, workers: Workers | None
) -> FeatureScorer:
    """`log` holds positive rows only, here and below. Without `workers`, threads do the jobs."""
    with threads(recipe.settings) as local:
        feature_set, _ = _fit_and_label(recipe, log, [], workers or local, progress)
        return _finish(name, feature_set, fixed_sum(feature_set.features), log, ())


def train_ranked(
    name: str, recipe: Recipe, log: Interactions, progress: Progress, workers: Workers | None
) -> FeatureScorer:
    import_lightgbm()  # to fail now, not after the features are fitted
    with threads(recipe.settings) as local:
        folds = _needed_folds(log, recipe.settings)
        feature_set, queries = _fit_and_label(recipe, log, folds, workers or local, progress)
        with progress.stage("Training and checking the ranker"):
            ranker, notes = _fit_ranker(queries, feature_set.features, recipe.settings, local.pool)
        return _finish(name, feature_set, ranker, log, notes)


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
    recipe: Recipe, log: Interactions, folds: Sequence[Fold], workers: Workers, progress: Progress
) -> tuple[FeatureSet, _Queries]:
    """Each fold is labelled while the next is fitted, and last the whole log."""
    logs = [*(fold.seen for fold in folds), log]
    groups = [recipe.catalogue_jobs(), *map(recipe.log_jobs, logs)]
    workers.share(*recipe.large_parts(), *logs)
    with progress.stage("Fitting features", sum(map(len, groups)) + len(folds)) as advance:

        def counted(task: Any) -> Any:
            task.add_done_callback(lambda _: advance(1))
            return task

        # Taken off as they are used, so that a fold's features don't outlive its labelling.
        running = deque([counted(workers.start(job)) for job in jobs] for jobs in groups)
        of_catalogue = running.popleft()
        label = partial(_label, recipe, len(folds), len(of_catalogue))
        labelling = [
            counted(workers.after(of_catalogue + running.popleft(), partial(label, fold)))
            for fold in folds
        ]
        queries = _Queries()
        for labelled in map(workers.result, labelling):
            queries.served += labelled.served
            queries.of_new_items += labelled.of_new_items
            queries.with_new_items += labelled.with_new_items
        fitted = ([*map(workers.result, tasks)] for tasks in (of_catalogue, running.popleft()))
        return recipe.assemble(log, *fitted), queries


def _label(
    recipe: Recipe, fold_count: int, catalogue_jobs: int, fold: Fold, fitted: list[Any]
) -> _Queries:
    """`fitted` has the results of the catalogue's jobs, and then of the fold's."""
    features = recipe.assemble(fold.seen, fitted[:catalogue_jobs], fitted[catalogue_jobs:])
    labeller = Labeller(fold, features, recipe.settings.seed)
    share = recipe.settings.candidates * fold_count
    queries = _Queries([*labeller.as_served(_SERVED_ROWS // share)])
    if NEW in features.features:
        queries.of_new_items += labeller.of_new_items(_NEW_ITEM_ROWS // share)
        queries.with_new_items += labeller.with_new_items(_PAIRING_ROWS // share)
    return queries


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
    if known.lacked_data:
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
