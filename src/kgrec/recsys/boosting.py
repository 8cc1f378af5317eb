"""Learning to rank: a weighted sum first, and then LambdaMART on what it gets wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kgrec.arrays import Floats
from kgrec.recsys.features.family import Feature
from kgrec.recsys.queries import Query
from kgrec.recsys.rankers import Additive, Boosted, Trees, import_lightgbm, zero_missing

# The sum is shrunk to leave the trees room at the top of the list, which they weigh more.
_START_SHARE = 0.7
_SAMPLE_ROWS = 500


@dataclass(frozen=True)
class Capacity:
    trees: int
    leaves: int
    penalty: float = 30.0
    """On the sum's weights, for standardised features."""


def fit_boosted(
    queries: Sequence[Query], features: Sequence[Feature], capacity: Capacity, seed: int
) -> Boosted | None:
    """None where the trees find no split."""
    lightgbm = import_lightgbm()
    table = np.concatenate([query.table for query in queries])
    labels = np.concatenate([query.relevant for query in queries]).astype(np.float32)
    sizes = [len(query.table) for query in queries]
    start = _fit_sum(zero_missing(table), labels, sizes, features, capacity.penalty)
    parameters = {
        "objective": "lambdarank",
        "lambdarank_truncation_level": 20,
        "learning_rate": 0.1,
        "extra_trees": True,  # random thresholds, since hits are too few to place exact ones
        "num_leaves": capacity.leaves,
        "min_data_in_leaf": 100,
        "lambda_l2": 10.0,
        "feature_fraction": 0.6,
        "max_bin": 63,
        "monotone_constraints": [int(feature.rising) for feature in features],
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        # Threads meet at every split, so on a busy machine two are many times slower than one.
        "num_threads": 1,
        "verbosity": -1,
    }
    first_scores = zero_missing(table) @ start.weights.astype(np.float32)
    data = lightgbm.Dataset(table, labels, group=sizes, init_score=first_scores)
    booster = lightgbm.train(parameters, data, capacity.trees)
    if not booster.feature_importance().any():
        return None
    fitted = Trees(booster.model_to_string())
    sample = table[np.random.default_rng(seed).integers(len(table), size=_SAMPLE_ROWS)]
    parts = (start.parts(sample) + fitted.parts(sample))[:, :-1]
    return Boosted(start, fitted, np.abs(parts).mean(axis=0))


def _fit_sum(
    table: Floats, labels: Floats, sizes: list[int], features: Sequence[Feature], penalty: float
) -> Additive:
    """A softmax over each query, which counts as the root of its hits. `table` is spent."""
    from scipy.optimize import minimize

    centres = table.mean(axis=0, dtype=np.float64)
    table -= centres.astype(np.float32)
    deviations = np.sqrt(np.einsum("rf,rf->f", table, table, dtype=np.float64) / len(table))
    scales = np.where(deviations > 1e-5, 1 / np.maximum(deviations, 1e-5), 0)
    table *= scales.astype(np.float32)
    firsts = np.cumsum([0, *sizes[:-1]])
    counts = np.sqrt(np.add.reduceat(labels, firsts), dtype=np.float64)
    targets = labels / np.repeat(counts, sizes)

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        scores = table @ weights.astype(np.float32)
        scores -= np.repeat(np.maximum.reduceat(scores, firsts), sizes)
        odds = np.exp(scores, dtype=np.float64)
        totals = np.add.reduceat(odds, firsts)
        errors = odds * np.repeat(counts / totals, sizes) - targets
        loss = counts @ np.log(totals) - targets @ scores + penalty * weights @ weights / 2
        return float(loss), errors.astype(np.float32) @ table + penalty * weights

    bounds = [(0 if feature.rising else None, None) for feature in features]
    best = minimize(
        loss_and_slope, np.zeros(len(features)), jac=True, bounds=bounds, options={"maxiter": 40}
    )
    return Additive(_START_SHARE * best.x * scales, centres)
