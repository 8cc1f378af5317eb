"""Which study to run, and where its answers go."""

from dataclasses import dataclass
from pathlib import Path

from kgrec.errors import KgrecError, suggest

KINDS = ("styles", "tones")


@dataclass(frozen=True)
class StudyPlan:
    kind: str
    answers: Path
    compared: tuple[str, ...] = ()
    """The styles or tones to show, in place of the usual ones."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise KgrecError(f"There is no study {self.kind!r}. {suggest(self.kind, KINDS)}")
