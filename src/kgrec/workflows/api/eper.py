"""The methods of `Project` that train and test the EPER text explainer."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from kgrec.drafts import writing
from kgrec.templates.formats import csv_lines
from kgrec.workflows.api.opened import OpenedProject

if TYPE_CHECKING:
    from kgrec.templates.eper import EperEvaluation, EperTraining


class EperApi(OpenedProject):
    def train_eper(
        self,
        preset: str = "default",
        *,
        without: str | Iterable[str] = (),
        epochs: int | None = None,
        seed: int = 0,
        device: str = "auto",
    ) -> "EperTraining":
        """Train on the reviews, or resume or reuse the same training, and use it from now on."""
        from kgrec.workflows.learnt.eper import EperModels

        parts = [without] if isinstance(without, str) else list(without)
        return EperModels(self._open()[0]).train(preset, parts, epochs, seed, device)

    def evaluate_eper(
        self, out: str | PathLike[str] | None = None, *, device: str = "auto"
    ) -> "EperEvaluation":
        """Score the test reviews with the true feature and without it. `out` gets the texts."""
        from kgrec.templates.eper import SETTINGS
        from kgrec.workflows.learnt.eper import EperModels

        result = EperModels(self._open()[0]).evaluate(device)
        if out is not None:
            lines = csv_lines([("user_id", "item_id", *SETTINGS), *result.texts])
            with writing(Path(out).expanduser()) as draft:
                draft.write_text(lines, "utf-8", newline="")
        return result
