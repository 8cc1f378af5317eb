"""Artefacts for a reader that must never train a model or write to the project."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from kgrec.errors import KgrecError
from kgrec.match.triple_similarity import WordVectors
from kgrec.match.word_vectors import load_trained, train_vectors
from kgrec.recsys.baselines.biased_mf import BiasedMf, has_varied_ratings
from kgrec.recsys.scorer import Scorer
from kgrec.workflows.learnt.artefacts import Artefacts


class _NotStoredError(KgrecError): ...


def lacks_rating_factors(artefacts: Artefacts) -> bool:
    log = artefacts.snapshot.interactions
    return not artefacts.trained_on("biased-mf") and has_varied_ratings(log)


class StoredArtefacts(Artefacts):
    def model(self, name: str, fresh: bool = False) -> Scorer:
        if not self.trained_on(name):
            raise KgrecError(
                f"The model {name!r} isn't trained on this data and these settings. Run `kgrec "
                f"train --model {name}`, which also makes it the model in use."
            )
        return super().model(name, fresh)

    def rating_factors(self) -> BiasedMf | None:
        if lacks_rating_factors(self):
            raise KgrecError(
                "This style needs rating factors, which aren't learnt on this data. Ask `kgrec "
                "recommend` for the style once."
            )
        return super().rating_factors()

    def word_vectors(self) -> WordVectors:
        return self._word_vectors

    @cached_property
    def _word_vectors(self) -> WordVectors:
        """New stock outdates the stored ones, so they are learnt again, outside the project."""
        try:
            return super().word_vectors()
        except _NotStoredError:
            with TemporaryDirectory() as folder:
                train_vectors(self.snapshot.catalogue, Path(folder))
                return load_trained(Path(folder))

    def _made(self, entry: Path, make: Callable[[Path], None]) -> Path:
        if not entry.exists():
            raise _NotStoredError(
                f"The project lacks {entry.parent.name}/{entry.name}. Ask `kgrec recommend` "
                "the same question once, which makes it."
            )
        return entry

    def _discard(self, entry: Path) -> None:
        """That is left to a writer."""
