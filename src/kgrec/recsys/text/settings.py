"""The `[texts]` table of kgrec.toml."""

from pydantic import BaseModel, ConfigDict, Field

TEXT_MODELS = ("default", "subprofiles")


class TextSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    topics: int | None = Field(default=None, ge=1, le=1000)
    """How many K-means looks for. By default it grows with the documents, up to 110."""
    retrieved: int = Field(default=40, ge=1)
    """How many of the best subprofiles are fused, and describe the topics."""
    smoothing: float = Field(default=0.7, gt=0, lt=1)
    """Jelinek-Mercer's lambda, for subprofiles and similar documents."""
    seed: int = Field(default=0, ge=0, lt=2**31)
