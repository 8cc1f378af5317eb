"""The process that holds torch, which crashes beside LightGBM on macOS.

It reads a job from each line of standard input, and answers with lines of JSON.
"""

import json
import os
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError

from kgrec.arrays import Mask
from kgrec.errors import KgrecError
from kgrec.explain.eper.client import damaged_model
from kgrec.explain.eper.corpus import FIRST_FEATURE, STRANGER, Figures, Review
from kgrec.explain.eper.model import Model
from kgrec.explain.eper.runtime import Runtime
from kgrec.explain.eper.scoring import score
from kgrec.explain.eper.settings import Settings
from kgrec.explain.eper.training import Trainer
from kgrec.ontology.english import PRAISE, SUPERLATIVES

_DAMAGE = (OSError, ValueError, KeyError, TypeError, SafetensorError)
# A belief below 0 steers the search away from naming the word.
_AVOIDED = -1.0
# Left alone, the search strings together common phrases that give no verdict.
_PRAISE_REWARD = 0.5
_READERS_FLUENCY = 0.15


class Jobs:
    """Each public method is a job, and takes and gives only what JSON can hold."""

    _trainer: Trainer
    _checkpoint: Path
    _model: Model

    def __init__(self, on_batch: Callable[[], None]) -> None:
        self._on_batch = on_batch

    def begin(
        self, reviews: list[Any], settings: dict[str, Any], device: str, checkpoint: str
    ) -> dict[str, Any]:
        rows = [Review(*row) for row in reviews]
        self._trainer = Trainer(rows, Settings(**settings), Runtime.on(device))
        self._checkpoint = Path(checkpoint)
        if self._checkpoint.exists():
            try:
                self._trainer.resume(self._checkpoint)
            except _DAMAGE:
                raise KgrecError(f"{checkpoint} is damaged. Delete it and train again.") from None
        return self._state()

    def epoch(self) -> dict[str, Any]:
        self._trainer.run_epoch(self._on_batch)
        self._trainer.save_checkpoint(self._checkpoint)
        return self._state()

    def save(self, folder: str) -> None:
        self._trainer.best_model().save(Path(folder))

    def load(self, folder: str, device: str) -> None:
        self._model = _loaded(folder, Runtime.on(device))

    def load_for_readers(self, folder: str) -> None:
        """A list is too little work for a GPU, and bfloat16 rounds by what else is in a batch."""
        self._model = _loaded(folder, Runtime(torch.device("cpu")))
        network = self._model.network
        network.settings = replace(network.settings, fluency=_READERS_FLUENCY)

    def score(self, reviews: list[Any], gives_feature: bool) -> Any:
        return score(self._model, [Review(*row) for row in reviews], gives_feature)

    def write(
        self, user: str, topics: list[tuple[str, list[str], list[str]]], liked_from: float | None
    ) -> list[Any]:
        """A topic is an item, the features to choose among, and those that it may mention.

        Gives each one's feature, sentence and predicted rating, or why there are none.
        """
        model, lexicon = self._model, self._model.lexicon
        rows = lexicon.encode([Review(user, item, lexicon.lowest, "", "") for item, _, _ in topics])
        if rows.users[0] == STRANGER:
            return ["unseen-user"] * len(topics)
        heads = model.predict(rows)
        ratings = lexicon.on_own_scale(heads.ratings)
        choices, mentioned = (
            np.array([lexicon.marks_features(topic[part]) for topic in topics]) for part in (1, 2)
        )
        chosen = np.where(choices, heads.features, -1).argmax(1)
        is_liked = ratings >= (np.inf if liked_from is None else liked_from)
        beliefs = np.hstack(
            [np.where(mentioned, heads.features, _AVOIDED), self._rewards(is_liked)],
            dtype=np.float32,
        )
        prompts = rows._replace(ratings=heads.ratings, features=chosen + FIRST_FEATURE)
        features = [lexicon.features[place] for place in chosen]
        written = zip(features, model.write(prompts, beliefs), ratings.tolist(), strict=True)
        return [
            "unseen-item" if item == STRANGER else each if among.any() else "no-feature"
            for each, item, among in zip(written, rows.items, choices, strict=True)
        ]

    def _rewards(self, is_liked: Mask) -> Figures:
        """[rows, words that aren't features]."""
        words = self._model.lexicon.other_words
        praise = _PRAISE_REWARD * np.outer(is_liked, [word in PRAISE for word in words])
        return np.where([word in SUPERLATIVES for word in words], _AVOIDED, praise)

    def _state(self) -> dict[str, Any]:
        trainer = self._trainer
        return {
            "history": trainer.history,
            "batches": trainer.batches,
            "is_finished": trainer.is_finished,
            "device": trainer.runtime.device.type,
        }


def _loaded(folder: str, runtime: Runtime) -> Model:
    try:
        return Model.load(Path(folder), runtime)
    except _DAMAGE:
        raise damaged_model(folder) from None


def main() -> None:
    # Ctrl-C is for the parent, which then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not get among the answers.
    answers = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(**message: Any) -> None:
        with open(answers, "w", closefd=False) as stream:
            stream.write(json.dumps(message) + "\n")

    jobs = Jobs(partial(send, steps=1))
    for line in sys.stdin:
        job, arguments = json.loads(line)
        try:
            send(result=getattr(jobs, job)(*arguments))
        except KgrecError as error:
            send(error=str(error))
        except BrokenPipeError:
            return
        except OSError as error:
            send(error=f"Could not write the model: {error.strerror}. Free some space and retry.")


if __name__ == "__main__":
    main()
