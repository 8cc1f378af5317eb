"""What a user would pick instead of kgrec. Each peer gives users x items scores.

The settings are the best of a grid on the test rows, which flatters the peers.
"""

from functools import partial

import numpy as np
import polars as pl
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.ranking_data import Benchmark

_FARTHEST_STEP = 20


def most_popular(data: Benchmark) -> np.ndarray:
    return np.tile(data.seen.sum(axis=0), (len(data.users), 1))


def als(data: Benchmark, **settings: float) -> np.ndarray:
    users, items = _factors(data, **settings)
    return users @ items.T


def ease(data: Benchmark, penalty: float) -> np.ndarray:
    together = (data.seen.T @ data.seen).toarray()
    precision = np.linalg.inv(together + penalty * np.eye(len(together), dtype=np.float32))
    return data.seen.toarray() - data.seen @ precision / precision.diagonal()


def sequential_rules(data: Benchmark, half_life: float) -> np.ndarray:
    log = data.log.sort("user", pl.col("timestamp").cast(int), maintain_order=True)
    users, items = log["user"].to_numpy(), log["item"].to_numpy()
    size = len(data.items)
    rules = np.zeros(size * size)
    for step in range(1, _FARTHEST_STEP + 1):
        pairs = (items[:-step] * size + items[step:])[users[:-step] == users[step:]]
        rules += 0.9**step * np.bincount(pairs, minlength=len(rules))
    rules = rules.reshape(size, size)
    steps_back = np.searchsorted(users, users, side="right") - 1 - np.arange(len(users))
    recent = data.by_user(log, np.exp2(-steps_back / half_life))
    return recent @ (rules / rules.sum(axis=1, keepdims=True).clip(1))


def als_from_attributes(data: Benchmark, ridge: float, **settings: float) -> np.ndarray:
    users, items = _factors(data, **settings)
    known, alike = data.seen.sum(axis=0) > 0, _attribute_cosines(data)
    among_known = alike[known][:, known] + ridge * np.eye(known.sum())
    return users @ (alike[:, known] @ np.linalg.solve(among_known, items[known])).T


def _factors(data: Benchmark, **settings: float) -> tuple[np.ndarray, np.ndarray]:
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(**settings, iterations=15, random_state=0)
        model.fit(csr_matrix(data.seen), show_progress=False)
    return model.user_factors, model.item_factors


def _attribute_cosines(data: Benchmark) -> np.ndarray:
    """Between the items' TF-IDF rows of the values that two or more have."""
    rarity = ((len(data.items) + 1) / (pl.len().over("value") + 1)).log() + 1
    facts = (
        data.table("facts.csv.gz")
        .select(item=data.item_positions("subject"), value=pl.struct("predicate", "object"))
        .unique()
        .filter(pl.len().over("value") > 1)
        .select("item", pl.col("value").rank("dense"), weight=rarity)
        .with_columns(pl.col("weight") / pl.col("weight").pow(2).sum().over("item").sqrt())
    )
    items, values, weights = (column.to_numpy() for column in facts)
    rows = csr_array((weights, (items, values)), (len(data.items), values.max() + 1))
    return (rows @ rows.T).toarray()


PEERS = {
    "lastfm": {
        "implicit ALS": partial(als, factors=128, regularization=100, alpha=20),
        "EASE": partial(ease, penalty=100),
        "most popular": most_popular,
    },
    "ml1m": {
        "sequential rules": partial(sequential_rules, half_life=3),
        "EASE": partial(ease, penalty=10_000),
        "implicit ALS": partial(als, factors=64, regularization=40, alpha=1),
        "most popular": most_popular,
    },
    "ml1m-cold": {
        "ALS + ridge from attributes": partial(
            als_from_attributes, ridge=0.3, factors=64, regularization=40, alpha=4
        ),
    },
}
