"""From a table of features to scores, and to each feature's part in them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

import numpy as np

from kgrec.arrays import Floats, Mask, row_products
from kgrec.errors import KgrecError
from kgrec.extras import hiding
from kgrec.recsys.runtime import default_threads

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
    """A weighted sum, in which a missing feature is 0."""

    weights: Floats
    centres: Floats
    """The values at which features have no part."""

    def score(self, table: Floats) -> Floats:
        return row_products(zero_missing(table).astype(np.float64, order="C"), self.weights)

    def parts(self, table: Floats) -> Floats:
        baselines = np.full(len(table), row_products(self.centres, self.weights))
        return np.column_stack([(zero_missing(table) - self.centres) * self.weights, baselines])

    def importance(self) -> Floats:
        return np.abs(self.weights)


@dataclass(frozen=True, eq=False)
class Trees(Ranker):
    """LambdaMART's trees, whose parts are TreeSHAP values."""

    text: str
    """In LightGBM's format. Even a new model answers from it, exactly as a loaded one does."""

    @cached_property
    def _booster(self) -> Any:
        with hiding("dask", "pandas", "sklearn"):  # a second of imports, for wrappers never used
            lightgbm = import_lightgbm()
        return lightgbm.Booster(model_str=self.text)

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
class Boosted(Ranker):
    """Trees that correct a weighted sum."""

    start: Additive
    trees: Trees
    usual_parts: Floats
    """The mean size of each feature's part, on a sample of candidates."""

    def score(self, table: Floats) -> Floats:
        return self.start.score(table) + self.trees.score(table)

    def parts(self, table: Floats) -> Floats:
        return self.start.parts(table) + self.trees.parts(table)

    def importance(self) -> Floats:
        return self.usual_parts


@dataclass(frozen=True, eq=False)
class Paired(Ranker):
    """One ranker for items with interactions and one for the rest, put on the first's scale.

    The gap between their baselines is the part of the feature that tells the two kinds apart.
    """

    known: Ranker
    new: Ranker
    column: int
    scale: float
    offset: float
    welcome: float
    """Added for an item that is surely new, and in part for one that may be."""

    def score(self, table: Floats) -> Floats:
        new, scores = self._is_new(table), np.empty(len(table))
        scores[~new] = self.known.score(table[~new])
        scores[new] = self.scale * self.new.score(table[new]) + self._offsets(table[new])
        return scores

    def parts(self, table: Floats) -> Floats:
        new, parts = self._is_new(table), np.empty((len(table), table.shape[1] + 1))
        parts[~new] = self.known.parts(table[~new])
        if new.any():
            baseline = (parts[~new] if not new.all() else self.known.parts(table[:1]))[0, -1]
            parts[new] = self.scale * self.new.parts(table[new])
            parts[new, self.column] += parts[new, -1] + self._offsets(table[new]) - baseline
            parts[new, -1] = baseline
        return parts

    def importance(self) -> Floats:
        return self.known.importance()

    def _offsets(self, table: Floats) -> Floats:
        return self.offset + self.welcome * table[:, self.column].astype(np.float64)

    def _is_new(self, table: Floats) -> Mask:
        return table[:, self.column] > 0


def zero_missing(table: Floats) -> Floats:
    return np.where(np.isnan(table), 0, table)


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
