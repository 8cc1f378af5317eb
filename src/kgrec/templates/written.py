"""What a batch wrote."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from kgrec.templates.phrases import counted
from kgrec.templates.plain import one_line

_NOTES_SHOWN = 5


@dataclass(frozen=True)
class Written:
    file: Path | None
    """None is standard output."""
    lists: int
    resumed: int
    """How many of the lists an interrupted run had already made."""
    charts: int
    notes: Counter[str] = field(repr=False)
    """For CSV, which has no room for them: how many lists had each note."""
    asker: str = field(default="user", repr=False)

    def note_lines(self) -> list[str]:
        def scope(count: int) -> str:
            return f" ({count:,} of {self.lists:,} {self.asker}s)" if self.lists > 1 else ""

        common = self.notes.most_common(_NOTES_SHOWN)
        return [one_line(f"Note{scope(count)}: {note}") for note, count in common]

    def __str__(self) -> str:
        wrote = f"Wrote {counted(self.lists, 'list')} to {self.file or 'standard output'}."
        return "\n".join([wrote, *self.note_lines()])
