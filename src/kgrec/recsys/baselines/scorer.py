"""What the baselines share: from a history, a few additive terms for every item."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import ClassVar

import numpy as np

from kgrec.arrays import Floats, Positions
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import History, Interactions
from kgrec.recsys.runtime import serial_blas
from kgrec.recsys.scorer import Contributions, DriverName, Scorer
from kgrec.recsys.settings import TrainSettings
from kgrec.recsys.workers import limit_blas

_SAMPLED_USERS = 100
_SAMPLED_TOP = 100


class Baseline(ABC):
    """A dataclass of plain data, about the items that the catalogue had at training."""

    drivers: ClassVar[tuple[DriverName, ...]]

    @abstractmethod
    def terms(self, history: History) -> tuple[float, Floats]:
        """The score of an item that nothing is known of, and items x drivers to add to it.

        The history holds only those items too, and may be empty.
        """


Fit = Callable[[Catalogue, Interactions, TrainSettings], Baseline]


@dataclass(eq=False)
class BaselineScorer(Scorer):
    """Scores the whole catalogue every time, so a score can't depend on its company."""

    name: str
    model: Baseline
    item_count: int
    """Items from here on came after training."""
    shares: tuple[float, ...] = ()
    """Each driver's importance."""
    spread: float = 1.0

    def score(self, histories: Sequence[History], items: Sequence[Positions]) -> list[Floats]:
        return [_total(parts) for parts in self.contributions(histories, items)]

    def contributions(
        self, histories: Sequence[History], items: Sequence[Positions]
    ) -> list[Contributions]:
        with serial_blas():
            return [self._parts(*pair) for pair in zip(histories, items, strict=True)]

    def importance(self) -> dict[str, float]:
        names = [driver.name for driver in self.model.drivers]
        return dict(sorted(zip(names, self.shares, strict=True), key=lambda pair: -pair[1]))

    def _parts(self, history: History, items: Positions) -> Contributions:
        known = history.items < self.item_count
        columns = {field.name: getattr(history, field.name)[known] for field in fields(history)}
        baseline, terms = self.model.terms(History(**columns))
        values = terms.take(items, axis=0, mode="clip").astype(np.float64)
        values[items >= self.item_count] = 0
        return Contributions(baseline, self.model.drivers, values)


def train_baseline(
    name: str, fit: Fit, catalogue: Catalogue, log: Interactions, settings: TrainSettings
) -> BaselineScorer:
    with limit_blas():
        model = fit(catalogue, log, settings)
    return _measured(BaselineScorer(name, model, len(catalogue)), log)


def _measured(scorer: BaselineScorer, log: Interactions) -> BaselineScorer:
    """Importance and spread are those among the best new items of a sample of users."""
    users = np.unique(log.users[log.positive])
    spreads, amounts = [], np.full(len(scorer.model.drivers), 1e-12)
    for user in users[:: max(len(users) // _SAMPLED_USERS, 1)]:
        history = log.history(user)
        new = np.delete(np.arange(log.item_count), history.items)
        if len(new):
            (parts,) = scorer.contributions([history], [new])
            scores = _total(parts)
            top = np.argsort(-scores, kind="stable")[:_SAMPLED_TOP]
            spreads.append(scores[top].std())
            amounts += np.abs(parts.values[top]).mean(axis=0)
    spread = float(np.mean(spreads)) if spreads else 0.0
    shares = tuple((amounts / amounts.sum()).tolist())
    return replace(scorer, shares=shares, spread=spread if spread > 1e-6 else 1.0)


def _total(parts: Contributions) -> Floats:
    total: Floats = parts.baseline + parts.values.sum(axis=1)
    return total
