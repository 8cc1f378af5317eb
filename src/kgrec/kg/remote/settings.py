"""The `[endpoint]` table of kgrec.toml. Credentials come from the environment, never from here."""

from pydantic import BaseModel, ConfigDict, Field


class EndpointSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    graphs: tuple[str, ...] = Field(
        (), description="Named graphs to read, or 'default'. Empty: all but the server's own."
    )
    timeout: float = Field(60.0, gt=0, le=86_400, description="Seconds that one answer may take.")
    retries: int = Field(2, ge=0, le=10, description="Further tries after a passing failure.")
    page_size: int = Field(250_000, ge=1, description="Most rows asked for at once.")
    max_triples: int = Field(5_000_000, ge=1, description="A larger store is refused unread.")
