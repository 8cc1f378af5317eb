"""What is learnt from a snapshot and kept beside it: models and word vectors.

Each is stored under a hash of its data and settings, so a stale one is never found.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from kgrec.config import Config
from kgrec.errors import KgrecError, suggest
from kgrec.kg.folder import ProjectFolder
from kgrec.kg.snapshot import Snapshot
from kgrec.match import word_vectors
from kgrec.match.triple_similarity import WordVectors
from kgrec.progress import Progress
from kgrec.recsys import models
from kgrec.recsys.scorer import Scorer


def check_model_name(name: str) -> None:
    if name not in models.MODEL_NAMES:
        raise KgrecError(f"There is no model {name!r}. {suggest(name, models.MODEL_NAMES)}")


@dataclass(frozen=True)
class Artefacts:
    folder: ProjectFolder
    snapshot: Snapshot
    config: Config
    progress: Progress

    def model(self, name: str) -> Scorer:
        data = self.snapshot.catalogue, self.snapshot.interactions
        settings = self.config.train

        def train(into: Path) -> None:
            models.save(models.train(name, *data, settings, self.progress), into)

        recipe = settings.model_dump_json(exclude={"threads"})
        return models.load(self._made("models", name, recipe, train), *data)

    def word_vectors(self) -> WordVectors:
        if file := self.config.match.vectors:
            return word_vectors.load_file(self.folder.path / file.expanduser())

        def train(into: Path) -> None:
            with self.progress.stage("Learning word vectors"):
                word_vectors.train_vectors(self.snapshot.catalogue, into)

        return word_vectors.load_trained(self._made("cache", "words", "", train))

    def _made(self, kind: str, name: str, recipe: str, make: Callable[[Path], None]) -> Path:
        key = "\n".join((self.snapshot.fingerprint, recipe, version("kgrec")))
        entry = self.folder.entry(kind, f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}")
        if not entry.exists():
            with self.folder.writing():
                # Another process may have made it while this one waited for the lock.
                if not entry.exists():
                    self.folder.publish(kind, entry.name, make)
                    self.folder.prune(kind, entry.name)
        return entry
