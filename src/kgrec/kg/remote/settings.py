"""The `[endpoint]` table of kgrec.toml. Credentials come from the environment, never from here."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class EndpointSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    graphs: tuple[str, ...] = ()
    """IRIs of named graphs, or "default". Empty means every graph but the server's own."""
    auth: Literal["auto", "basic"] = "auto"
    """`auto` sends a password once the server asks, in its scheme; `basic` sends it unasked."""
    timeout: float = Field(default=60.0, gt=0, le=86_400)
    """Seconds that one answer may take."""
    retries: int = Field(default=2, ge=0, le=10)
    """Further tries of a request after a failure that may pass."""
    page_size: int = Field(default=100_000, ge=1, le=1_000_000_000)
    """Rows asked for at once. It need not match the server's cap."""
    max_triples: int = Field(default=5_000_000, ge=1)
    """A store with more is refused unread."""
