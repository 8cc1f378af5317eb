"""What an update changed."""

from dataclasses import dataclass
from pathlib import Path

from kgrec.kg.tables.problems import ProblemCount
from kgrec.templates.build_report import problem_lines
from kgrec.templates.phrases import counted
from kgrec.templates.plain import one_line


@dataclass(frozen=True, repr=False)
class UpdateReport:
    folder: Path
    available: int
    added: int
    """New items, and ones that are back."""
    removed: int
    changed: int
    interactions_added: int
    users_added: int
    problems: tuple[ProblemCount, ...]
    notes: tuple[str, ...]
    should_retrain: bool

    def __repr__(self) -> str:
        lines = [
            f"Updated {self.folder}: {counted(self.added, 'item')} added, "
            f"{self.removed:,} removed and {self.changed:,} changed, "
            f"leaving {self.available:,} available; "
            f"{counted(self.interactions_added, 'interaction')} and "
            f"{counted(self.users_added, 'user')} added.",
            *problem_lines(self.problems, self.folder),
            *(f"Note: {note}" for note in self.notes),
        ]
        return "\n".join(map(one_line, lines))
