"""The model's shape and training, as presets and the paper's ablations."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from kgrec.errors import KgrecError, suggest

SENTENCE_WORDS = 15
TITLE_WORDS = 8
# Few reviews make few steps to an epoch, so they get more epochs.
_LEAST_STEPS = 600
_MOST_EPOCHS = 60


@dataclass(frozen=True)
class Settings:
    architecture: Literal["eper", "peter"] = "eper"
    """An encoder and a decoder, or PETER's one stack over the inputs and the text."""
    width: int = 128
    feed_forward: int = 256
    layers: int = 2
    heads: int = 4
    dropout: float = 0.15
    id_dropout: float = 0.3
    """How often training hides the user, and the item. Most have too few reviews to fit."""
    vocabulary: int = 20_000
    least_count: int = 2

    reads_rating: bool = True
    reads_feature: bool = True
    reads_title: bool = True
    masked: bool = True

    rating_weight: float = 0.1
    context_weight: float = 0.2
    text_weight: float = 1.0
    feature_weight: float = 0.2
    weighs_sentences_alike: bool = False
    """As in the paper's equations 4 and 6. Otherwise every word weighs the same."""

    tied: bool = True
    """One matrix reads words and writes them."""
    copies: bool = True
    """A gate raises the odds of the given feature, so that a rare one can be written too."""
    blended: bool = True
    """The rating and feature heads are mixed with counts. See `blend`."""
    beams: int = 8
    """1 is the paper's greedy decoding. More is `decoding.search`."""
    fluency: float = 0.04
    """The weight of a sentence's mean log probability in that search."""

    optimiser: Literal["adamw", "sgd"] = "adamw"
    rate: float = 4e-3
    weight_decay: float = 0.2
    batch: int = 64
    epochs: int = 10
    patience: int = 5
    """Training ends at this many epochs with no better validation loss."""
    seed: int = 0


_PAPER = Settings(
    width=512,
    feed_forward=2048,
    heads=2,
    dropout=0.2,
    id_dropout=0.0,
    least_count=1,
    context_weight=1.0,
    feature_weight=1.0,
    weighs_sentences_alike=True,
    tied=False,
    copies=False,
    blended=False,
    beams=1,
    optimiser="sgd",
    rate=1.0,
    weight_decay=0.0,
    batch=128,
    epochs=100,
)
PRESETS = {
    "default": Settings(),
    "paper": _PAPER,
    "peter+": replace(
        _PAPER,
        architecture="peter",
        reads_rating=False,
        reads_title=False,
        weighs_sentences_alike=False,
    ),
}
ABLATIONS: dict[str, dict[str, Any]] = {
    "rating": {"reads_rating": False},
    "title": {"reads_title": False},
    "feature": {"reads_feature": False, "copies": False},
    "rating-loss": {"rating_weight": 0.0},
    "context-loss": {"context_weight": 0.0},
    "mask": {"masked": False},
}
"""The rows of the paper's Table 6."""


def choose_settings(
    rows: int, preset: str, without: Iterable[str], epochs: int | None, seed: int
) -> Settings:
    """For so many training rows."""
    if preset not in PRESETS:
        raise KgrecError(f"There is no preset {preset!r}. {suggest(preset, PRESETS)}")
    if epochs is not None and epochs < 1:
        raise KgrecError(f"Can't train for {epochs} epochs. Ask for 1 or more.")
    if not 0 <= seed < 2**32:
        raise KgrecError(f"The seed can't be {seed}. Give one from 0 to {2**32 - 1}.")
    settings = PRESETS[preset]
    enough = min(_LEAST_STEPS * settings.batch // rows, _MOST_EPOCHS)
    settings = replace(settings, epochs=epochs or max(settings.epochs, enough), seed=seed)
    for part in without:
        if part not in ABLATIONS:
            raise KgrecError(f"There is no part {part!r} to leave out. {suggest(part, ABLATIONS)}")
        settings = replace(settings, **ABLATIONS[part])
    return settings
