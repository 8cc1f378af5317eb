"""The `[train]` table of kgrec.toml."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from kgrec.recsys.baselines.settings import BaselineSettings

FamilyName = Literal[
    "feedback-node2vec",
    "attribute-node2vec",
    "attribute-overlap",
    "als",
    "ease",
    "rp3beta",
    "sequences",
    "network",
    "attribute-predictions",
    "popularity",
]
FEATURE_FAMILIES: tuple[FamilyName, ...] = get_args(FamilyName)


class TrainSettings(BaseModel):
    """The same settings and data give the same model, whatever `threads` is."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: int = Field(default=0, ge=0, lt=2**31)
    threads: int = Field(default=0, ge=0, le=256)
    """0 is one for each core, up to 8."""

    p: float = Field(default=1.0, ge=0.01, le=100)
    """node2vec's return parameter: a walk steps back with weight 1/p."""
    q: float = Field(default=1.0, ge=0.01, le=100)
    """node2vec's in-out parameter: a walk moves further away with weight 1/q."""
    dimensions: int = Field(default=32, ge=2, le=512)
    walks: int = Field(default=10, ge=1, le=1000)
    """From each node."""
    length: int = Field(default=40, ge=2, le=1000)
    window: int = Field(default=4, ge=1, le=100)
    negatives: int = Field(default=5, ge=1, le=50)
    learning_rate: float = Field(default=0.025, gt=0, le=0.1)
    max_steps: int = Field(default=5_000_000, ge=1000)
    """Steps walked on the feedback graph. The attributes' graphs share a multiple of it."""

    without: tuple[FamilyName, ...] = ()
    """Feature families that the default model leaves out, to measure what they add."""

    candidates: int = Field(default=100, ge=10, le=5000)
    """Items ranked for each user. The bound keeps a query under LightGBM's 10,000 rows."""
    folds: int = Field(default=3, ge=1, le=5)
    trees: int = Field(default=60, ge=1, le=2000)
    leaves: int = Field(default=15, ge=2, le=255)

    baselines: BaselineSettings = BaselineSettings()
