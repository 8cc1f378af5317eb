"""Artefacts for a reader that must never train or write, such as the service."""

from collections.abc import Callable
from pathlib import Path

from kgrec.errors import KgrecError
from kgrec.recsys.baselines.biased_mf import BiasedMf, has_varied_ratings
from kgrec.recsys.scorer import Scorer
from kgrec.workflows.artefacts import Artefacts

_REMEDIES = {
    "cache": "Matching by triples needs word vectors for today's catalogue. Run `kgrec recommend "
    "--match triple` once, or name a file of vectors under [match] in kgrec.toml.",
    "texts": "The documents have no index yet. Run `kgrec recommend --text` once, with any text.",
}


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
                "This style needs rating factors, which aren't learnt on this data. Start `kgrec "
                "serve` again, or ask `kgrec recommend` for the style once."
            )
        return super().rating_factors()

    def _made(self, entry: Path, make: Callable[[Path], None]) -> Path:
        if not entry.exists():
            raise KgrecError(_REMEDIES.get(entry.parent.name, "Run `kgrec train` first."))
        return entry
