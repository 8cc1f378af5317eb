"""Artefacts for a service, which can't wait for training to stop listing what is sold."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from kgrec.errors import KgrecError
from kgrec.recsys import models
from kgrec.recsys.baselines.biased_mf import BiasedMf
from kgrec.recsys.baselines.scorer import BaselineScorer
from kgrec.recsys.scorer import Scorer
from kgrec.workflows.learnt.stored_artefacts import StoredArtefacts, lacks_rating_factors

_PATIENCE_SECONDS = 5.0


@dataclass(frozen=True, kw_only=True)
class StandInArtefacts(StoredArtefacts):
    model_in_use: str

    def model(self, name: str, fresh: bool = False) -> Scorer:
        if name != self.model_in_use or self.trained_on(name):
            return super().model(name, fresh)
        scorer = self._trained_in_memory("most-popular")
        if name != "most-popular":
            scorer.notes = (
                f"The {name} model isn't trained on this data, so popularity stands in for it. "
                f"Run `kgrec train --model {name}`.",
            )
        return scorer

    def rating_factors(self) -> BiasedMf | None:
        if not lacks_rating_factors(self):
            return super().rating_factors()
        try:
            scorer = self._learning_factors.result(_PATIENCE_SECONDS)
        except TimeoutError:
            raise KgrecError(
                "This style needs rating factors, which are being learnt. Try again in a while."
            ) from None
        return cast("BiasedMf", cast("BaselineScorer", scorer).model)

    @cached_property
    def _learning_factors(self) -> "Future[Scorer]":
        """On another thread, since a large log would hold up every other question."""
        thread = ThreadPoolExecutor(1, "kgrec-learning")
        learning = thread.submit(self._trained_in_memory, "biased-mf")
        thread.shutdown(wait=False)
        return learning

    def _trained_in_memory(self, name: str) -> Scorer:
        catalogue, log = self.snapshot.catalogue, self.snapshot.interactions
        return models.train(name, catalogue, log, self.config.train, self.progress)
