"""The methods of `Project` that measure its lists and explanations."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kgrec.errors import KgrecError
from kgrec.kg.tables.reader import TableSource
from kgrec.workflows.api.arguments import File, as_texts, as_tuple
from kgrec.workflows.api.opened import OpenedProject

if TYPE_CHECKING:
    from kgrec.evaluation.explanations.report import ExplanationEvaluation
    from kgrec.evaluation.report import Evaluation
    from kgrec.evaluation.splits import SplitKind


class EvaluatingApi(OpenedProject):
    def evaluate(
        self,
        model: str | Iterable[str] = (),
        *,
        lists: "TableSource | Sequence[TableSource]" = (),
        split: "SplitKind | None" = None,
        test_share: float = 0.2,
        test: "TableSource | None" = None,
        k: int | Sequence[int] = 10,
        seed: int = 0,
        save_split: File | None = None,
    ) -> "Evaluation":
        """Measure models, and other systems' lists, on held-out rows of the log or on `test`."""
        from kgrec.evaluation.splits import split_log
        from kgrec.workflows.measuring.lists import Trial, trial_on_file

        artefacts, _ = self._open()
        snapshot = artefacts.snapshot
        if test is None:
            parts = split_log(snapshot.interactions, split, test_share, seed)
            trial = Trial(artefacts, parts, list(snapshot.users))
        elif split:
            raise KgrecError("A test file takes the place of a split. Give only one of them.")
        else:
            trial = trial_on_file(artefacts, test)
        if save_split:
            trial.save(Path(save_split).expanduser())
        names = as_texts(model) or [self._folder.require_state().model, "most-popular"]
        return trial.evaluate(names, as_tuple(lists), as_tuple(k), seed)

    def evaluate_explanations(
        self,
        style: str = "default",
        *,
        tone: str = "neutral",
        users: int = 50,
        k: int = 10,
        model: str | None = None,
        seed: int = 0,
    ) -> "ExplanationEvaluation":
        """Measure the explanations of the top `k`, for a seeded sample of `users` users."""
        from kgrec.workflows.measuring.explanations import evaluate_explanations

        engine, _, options = self._question({"style": style, "tone": tone, "n": k, "model": model})
        return evaluate_explanations(engine, options, users, seed, self._progress)
