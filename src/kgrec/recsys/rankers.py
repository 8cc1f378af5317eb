"""From a table of features to scores, and to each feature's part in them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

import numpy as np

from kgrec.arrays import Floats, Mask
from kgrec.errors import KgrecError
from kgrec.recsys.features.family import Feature, row_products
from kgrec.recsys.runtime import default_threads
from kgrec.recsys.settings import TrainSettings

# Below this much work, waking other threads costs more than they save.
_ROWS_PER_THREAD = 1000
_SHAP_COST_IN_ROWS = 30


class Ranker(ABC):
    @abstractmethod
    def score(self, table: Floats) -> Floats: ...

    @abstractmethod
    def parts(self, table: Floats) -> Floats:
        """Rows x (features and then the baseline), each row summing to its score."""

    @abstractmethod
    def importance(self) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Additive(Ranker):
    """A weighted sum, to which a missing feature adds nothing."""

    weights: Floats

    def score(self, table: Floats) -> Floats:
        return row_products(np.nan_to_num(table).astype(np.float64, order="C"), self.weights)

    def parts(self, table: Floats) -> Floats:
        return np.column_stack([np.nan_to_num(table) * self.weights, np.zeros(len(table))])

    def importance(self) -> Floats:
        return self.weights


@dataclass(frozen=True, eq=False)
class Trees(Ranker):
    """LambdaMART, whose parts are TreeSHAP values and whose importance is the gain of splits."""

    text: str
    """In LightGBM's format. Even a new model answers from it, exactly as a loaded one does."""

    @cached_property
    def _booster(self) -> Any:
        return import_lightgbm().Booster(model_str=self.text)

    def score(self, table: Floats) -> Floats:
        return self._predict(table, len(table), pred_contrib=False)

    def parts(self, table: Floats) -> Floats:
        return self._predict(table, len(table) * _SHAP_COST_IN_ROWS, pred_contrib=True)

    def importance(self) -> Floats:
        return np.asarray(self._booster.feature_importance("gain"))

    def _predict(self, table: Floats, work: int, pred_contrib: bool) -> Floats:
        if not len(table):
            return np.empty((0, table.shape[1] + 1) if pred_contrib else 0)
        threads = min(1 + work // _ROWS_PER_THREAD, default_threads())
        found = self._booster.predict(table, pred_contrib=pred_contrib, num_threads=threads)
        return np.asarray(found)


@dataclass(frozen=True, eq=False)
class Query:
    """One history's candidates, and which of them the person went on to choose."""

    table: Floats
    relevant: Mask


def fit_trees(
    queries: Sequence[Query], features: Sequence[Feature], settings: TrainSettings
) -> Trees | None:
    """None where the trees find no split."""
    lightgbm = import_lightgbm()
    parameters = {
        "objective": "lambdarank",
        "lambdarank_truncation_level": 20,
        "learning_rate": 0.15,
        "extra_trees": True,  # random thresholds, since hits are too few to place exact ones
        "num_leaves": settings.leaves,
        "min_data_in_leaf": 100,
        "lambda_l2": 10.0,
        "feature_fraction": 0.6,
        "max_bin": 63,
        "monotone_constraints": [int(feature.rising) for feature in features],
        "seed": settings.seed,
        "deterministic": True,
        "force_col_wise": True,
        # Threads meet at every split, so on a busy machine two are many times slower than one.
        "num_threads": 1,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(
        np.concatenate([query.table for query in queries]),
        np.concatenate([query.relevant for query in queries]).astype(np.float32),
        group=[len(query.table) for query in queries],
    )
    booster = lightgbm.train(parameters, data, settings.trees)
    return Trees(booster.model_to_string()) if booster.feature_importance().any() else None


def import_lightgbm() -> ModuleType:
    try:
        import lightgbm
    except OSError as error:
        raise KgrecError(
            f"LightGBM can't load the OpenMP library that it needs ({error}). Install it with "
            "`apt install libgomp1` (Debian, Ubuntu), `dnf install libgomp` (Fedora) "
            "or `brew install libomp` (macOS)."
        ) from error
    return lightgbm
