"""Training, storing, testing and opening a project's EPER model."""

import hashlib
import json
from contextlib import closing
from dataclasses import asdict, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from kgrec.errors import KgrecError
from kgrec.explain.eper.client import Worker, damaged_model, require_torch
from kgrec.explain.eper.corpus import Review, in_split
from kgrec.explain.eper.explainer import EperExplainer
from kgrec.explain.eper.settings import choose_settings
from kgrec.templates.eper import SETTINGS, EperEvaluation, EperTraining
from kgrec.workflows.learnt.artefacts import Artefacts

_KIND = "eper"
_REPORT = "training.json"


class EperModels:
    """A model is stored as DATA-SETTINGS, two hashes, so a stale one is never used."""

    def __init__(self, artefacts: Artefacts) -> None:
        require_torch()
        self._folder, self._progress = artefacts.folder, artefacts.progress
        self._snapshot = artefacts.snapshot
        self._opened: tuple[Path, EperExplainer] | None = None

    def train(
        self, preset: str, without: list[str], epochs: int | None, seed: int, device: str
    ) -> EperTraining:
        from filelock import FileLock

        rows = len(in_split(self._learnt, "train"))
        if not 0 < rows < len(self._learnt):
            raise KgrecError(
                f"The project has {rows:,} review sentences to train on and "
                f"{len(self._learnt) - rows:,} to validate on, and EPER needs some of each. Give "
                "`kgrec build-kg --reviews` more English reviews, or sentence and feature columns."
            )
        settings = asdict(choose_settings(rows, preset, without, epochs, seed))
        folder, entry = self._folder, self._entry(f"{self._data_key}-{_digest(settings)}")
        # Titles' words are in the vocabulary, so a run can't resume once a title is edited.
        titles = _digest(sorted({(r.item, r.title) for r in self._learnt}))
        checkpoint = folder.entry("checkpoints", f"{entry.name}-{titles}.safetensors")
        with folder.writing():
            checkpoint.parent.mkdir(exist_ok=True)
        # Training may take hours, so it holds a lock of its own and not the project's.
        with FileLock(checkpoint.parent / ".lock"):
            if is_stored := entry.exists():
                report = _stored_report(entry)
            else:
                report = self._train(entry, checkpoint, rows, settings, device)
        with folder.writing():
            folder.switch_to(replace(folder.require_state(), eper=entry.name))
            folder.prune(_KIND, entry.name)
        return replace(report, resumed_from=len(report.losses)) if is_stored else report

    def evaluate(self, device: str) -> EperEvaluation:
        entry, test = self.current(), self._reviews(pl.col("split") == "test")
        if not test:
            raise KgrecError(
                "No review sentence is held out for testing. Mark some rows as test in a split "
                "column, or give more reviews and no such column."
            )
        with closing(Worker()) as worker, self._progress.stage("Writing the test rows' texts"):
            worker.run("load", str(entry), device)
            metrics, texts = zip(
                *(worker.run("score", test, g) for g in (True, False)), strict=True
            )
        return EperEvaluation(
            dict(zip(SETTINGS, metrics, strict=True)),
            [(r.user, r.item, given, own) for r, given, own in zip(test, *texts, strict=True)],
            bool(self._snapshot.reviews.sentences["simulated"].any()),
        )

    def explainer(self) -> EperExplainer:
        """Its process stays for the next question."""
        entry = self.current()
        if not (self._opened and self._opened[0] == entry and self._opened[1].worker.is_alive):
            worker = Worker()
            worker.run("load_for_readers", str(entry))
            self._opened = entry, EperExplainer(self._snapshot, worker)
        return self._opened[1]

    def _train(
        self, entry: Path, checkpoint: Path, rows: int, settings: dict[str, Any], device: str
    ) -> EperTraining:
        with closing(Worker()) as worker:
            state = worker.run("begin", self._learnt, settings, device, str(checkpoint))
            resumed_from = len(state["history"])
            while not state["is_finished"]:
                losses = state["history"]
                stage = f"Epoch {len(losses) + 1} of at most {settings['epochs']}"
                stage += f" (validation loss so far {min(losses):.3f})" if losses else ""
                with self._progress.stage(stage, state["batches"]) as advance:
                    state = worker.run("epoch", advance=advance)
            report = EperTraining(rows, state["history"], resumed_from, state["device"])

            def write(draft: Path) -> None:
                worker.run("save", str(draft))
                (draft / _REPORT).write_text(json.dumps(asdict(report)))

            with self._folder.writing():
                self._folder.publish(_KIND, entry.name, write)
                for spent in checkpoint.parent.glob(f"{entry.name}-*"):
                    spent.unlink()
        return report

    def current(self) -> Path:
        """The folder of the model in use. One trained on other reviews is refused."""
        name = self._folder.require_state().eper
        if not (name and self._entry(name).exists()):
            raise KgrecError("The project has no EPER model. Run `kgrec eper train` first.")
        if not name.startswith(self._data_key):
            raise KgrecError(
                "The EPER model was trained on other reviews, or by another version of kgrec. Run "
                "`kgrec eper train` again."
            )
        return self._entry(name)

    def _entry(self, name: str) -> Path:
        return self._folder.entry(_KIND, name)

    def _reviews(self, which: pl.Expr) -> list[Review]:
        catalogue = self._snapshot.catalogue
        # An item with no title goes by its id, which is no words.
        titles = {i: t for i, t in zip(catalogue.items, catalogue.titles, strict=True) if t != i}
        rows = self._snapshot.reviews.sentences.filter(which).select(*Review._fields[:5], "split")
        return [
            Review(**row, title=titles.get(row["item"], "")) for row in rows.iter_rows(named=True)
        ]

    @cached_property
    def _learnt(self) -> list[Review]:
        return self._reviews(pl.col("split") != "test")

    @cached_property
    def _data_key(self) -> str:
        """Without titles: a seller's edit of one, in a day's update, mustn't cost a training."""
        return _digest([version("kgrec"), sorted(r._replace(title="") for r in self._learnt)])


def _stored_report(entry: Path) -> EperTraining:
    try:
        return EperTraining(**json.loads((entry / _REPORT).read_bytes()))
    except (OSError, ValueError, TypeError):
        raise damaged_model(entry) from None


def _digest(plain: object) -> str:
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()[:12]
