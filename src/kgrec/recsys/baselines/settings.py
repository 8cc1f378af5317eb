"""The `[train.baselines]` tables of kgrec.toml."""

from pydantic import BaseModel, ConfigDict, Field


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class WrmfSettings(_Table):
    factors: int = Field(default=128, ge=1, le=512)
    confidence: float | None = Field(default=None, ge=1, le=1000)
    """The weight of an interaction, where an item that the user never met has 1.

    Unless given, this follows the log's density, and the penalty follows its size.
    """
    penalty: float | None = Field(default=None, ge=0.01, le=10_000)
    epochs: int = Field(default=10, ge=1, le=1000)


class BprSettings(_Table):
    factors: int = Field(default=64, ge=1, le=512)
    learning_rate: float = Field(default=0.05, gt=0, le=0.2)
    penalty: float = Field(default=0.03, ge=0.0001, le=1)
    epochs: int = Field(default=100, ge=1, le=10_000)
    popularity: float = Field(default=1.0, ge=0, le=2)
    """How much of log popularity to put back, since training draws negatives by popularity."""


class BiasedMfSettings(_Table):
    factors: int = Field(default=16, ge=1, le=256)
    penalty: float = Field(default=15.0, ge=0.01, le=1000)
    """On factors and biases, with the ratings in standard deviations."""
    epochs: int = Field(default=10, ge=1, le=1000)


class ItemKnnSettings(_Table):
    neighbours: int = Field(default=200, ge=1, le=2000)
    damping: float = Field(default=0.25, ge=0, le=1)
    """The power of the scored item's popularity that divides a similarity. 0.5 is the cosine."""


class TranslationSettings(_Table):
    dimensions: int = Field(default=64, ge=2, le=256)
    margin: float = Field(default=0.7, gt=0, le=4)
    learning_rate: float = Field(default=0.1, gt=0, le=0.25)
    epochs: int = Field(default=100, ge=1, le=10_000)
    max_steps: int = Field(default=20_000_000, ge=1000)
    """A cap on epochs x triples."""


class BaselineSettings(_Table):
    wrmf: WrmfSettings = WrmfSettings()
    bpr_mf: BprSettings = BprSettings()
    biased_mf: BiasedMfSettings = BiasedMfSettings()
    item_knn: ItemKnnSettings = ItemKnnSettings()
    translation: TranslationSettings = TranslationSettings()
    """For TransE, TransH and TransR."""
