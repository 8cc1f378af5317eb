"""What is learnt from a snapshot and kept beside it: models, word vectors and the text index.

Each is stored under a hash of its data and settings, so a stale one is never found.
"""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, cast

from kgrec.config import Config
from kgrec.errors import KgrecError
from kgrec.kg.folder import ProjectFolder
from kgrec.kg.snapshot import Snapshot, Stage
from kgrec.match import word_vectors
from kgrec.match.triple_similarity import WordVectors
from kgrec.progress import Progress
from kgrec.recsys import models, storage
from kgrec.recsys.baselines.biased_mf import BiasedMf, has_varied_ratings
from kgrec.recsys.baselines.scorer import BaselineScorer
from kgrec.recsys.feature_scorer import FeatureScorer
from kgrec.recsys.features.family import is_scanned
from kgrec.recsys.scorer import Scorer
from kgrec.recsys.workers import Workers

if TYPE_CHECKING:
    import polars as pl

    from kgrec.recsys.text.index import TextIndex


class NotLearntError(KgrecError):
    """A batch's worker needs something that only the main process may make."""


@dataclass(frozen=True)
class Artefacts:
    folder: ProjectFolder
    snapshot: Snapshot
    config: Config
    progress: Progress
    workers: Workers | None = field(default=None, kw_only=True)
    """Who runs training's jobs, if not this process's threads."""

    def model(self, name: str, fresh: bool = False) -> Scorer:
        """One trained before an update will do, unless it must be `fresh`."""
        catalogue, log = self.snapshot.catalogue, self.snapshot.interactions
        trained: list[Scorer] = []

        def train(into: Path) -> None:
            settings = self.config.train
            trained.append(
                models.train(name, catalogue, log, settings, self.progress, self.workers)
            )
            storage.write_model(trained[0], into)

        stage = (None if fresh else self.trained_on(name)) or self.snapshot.stages[0]
        entry = self._made(self._model_entry(name, stage), train)
        scorer = storage.read_model(entry, catalogue)
        if isinstance(scorer, FeatureScorer) and not is_scanned(len(catalogue)):
            # Training has already made the indexes for this catalogue.
            self._index(scorer, entry, cast("FeatureScorer", (trained or [scorer])[0]))
        return scorer

    def index_stock(self, name: str) -> None:
        """After an update to a large catalogue, so that the first question doesn't have to wait."""
        if self.trained_on(name) and not is_scanned(len(self.snapshot.catalogue)):
            self.model(name)

    def _index(self, scorer: FeatureScorer, model: Path, maker: FeatureScorer) -> None:
        """Where they can't be stored, the scorer makes them in memory when it first needs them."""

        def make(into: Path) -> None:
            with self.progress.stage("Indexing the items"):
                storage.write_prepared(maker, model, into)

        def read() -> bool:
            folder = self._made(entry, make)
            return storage.read_prepared(scorer, model, folder, self.snapshot.catalogue)

        recipe = f"{model.name} {storage.PREPARED_FORMAT} {version('faiss-cpu')}"
        entry = self._entry("indexes", "items", self.snapshot.catalogue_digest, recipe)
        try:
            if not read():
                self._discard(entry)
                read()
        except NotLearntError:
            raise
        except KgrecError:
            return

    def trained_on(self, name: str) -> Stage | None:
        """The newest stage of the data that has such a model."""
        return next((s for s in self.snapshot.stages if self._model_entry(name, s).exists()), None)

    def model_name(self, name: str) -> str:
        """The folder that `model` reads, or would make."""
        return self._model_entry(name, self.trained_on(name) or self.snapshot.stages[0]).name

    def _model_entry(self, name: str, stage: Stage) -> Path:
        return self._entry(
            "models",
            name,
            stage.fingerprint,
            self.config.train.model_dump_json(exclude={"threads"}),
        )

    def rating_factors(self) -> BiasedMf | None:
        """None for a log whose ratings, if any, don't differ."""
        if not has_varied_ratings(self.snapshot.interactions):
            return None
        scorer = self.model("biased-mf")
        return (
            scorer.model
            if isinstance(scorer, BaselineScorer) and isinstance(scorer.model, BiasedMf)
            else None
        )

    def word_vectors(self) -> WordVectors:
        if file := self.config.match.vectors:
            return word_vectors.load_file(self.folder.path / file.expanduser())

        def train(into: Path) -> None:
            with self.progress.stage("Learning word vectors"):
                word_vectors.train_vectors(self.snapshot.catalogue, into)

        entry = self._entry("cache", "words", self.snapshot.catalogue_digest, "")
        return word_vectors.load_trained(self._made(entry, train))

    @cached_property
    def text_index(self) -> "TextIndex":
        """It depends on the documents alone, so a change of stock leaves it as it is."""
        from kgrec.recsys.text.index import FORMAT, TextIndex

        if not (digest := self.snapshot.documents_digest):
            raise KgrecError(
                "The project has no documents to compare a text with. Build it with --documents."
            )
        settings = self.config.texts

        def build(into: Path) -> None:
            from kgrec.recsys.text.indexing import build_index

            build_index(self.snapshot.document_texts(), settings, self.progress).save(into)

        recipe = f"{FORMAT} {settings.model_dump_json(exclude={'retrieved'})}"
        return TextIndex.load(self._made(self._entry("texts", "index", digest, recipe), build))

    def document_triples(self) -> "pl.DataFrame | None":
        if not self.snapshot.documents_digest:
            return None
        from kgrec.explain.text.topics import topic_labels
        from kgrec.kg.document_triples import document_triples

        index = self.text_index
        return document_triples(self.snapshot, index.document_topics, topic_labels(index))

    def _entry(self, kind: str, name: str, fingerprint: str, recipe: str) -> Path:
        key = "\n".join((fingerprint, recipe, _version()))
        return self.folder.entry(kind, f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}")

    def _made(self, entry: Path, make: Callable[[Path], None]) -> Path:
        if not entry.exists():
            with self.folder.writing():
                # Another process may have made it while this one waited for the lock.
                if not entry.exists():
                    self.folder.publish(entry.parent.name, entry.name, make)
                    self.folder.prune(entry.parent.name, entry.name)
        return entry

    def _discard(self, entry: Path) -> None:
        with self.folder.writing():
            shutil.rmtree(entry, ignore_errors=True)


@cache
def _version() -> str:
    return version("kgrec")
