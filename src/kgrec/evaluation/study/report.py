"""A study's figures as tables, JSON, CSV or a frame."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import polars as pl

from kgrec.errors import KgrecError, suggest
from kgrec.templates.plain import one_line
from kgrec.templates.table import text_table

Row: TypeAlias = dict[str, Any]
"""A figure that the answers can't give is None, never NaN."""


@dataclass(frozen=True)
class Section:
    name: str
    caption: str
    rows: list[Row]


@dataclass(frozen=True, repr=False)
class StudyAnalysis:
    kind: Literal["styles", "tones"]
    answers: int
    participants: int
    sections: tuple[Section, ...]
    notes: tuple[str, ...]

    def to_frame(self, table: str | None = None) -> pl.DataFrame:
        """One table, or else all of them, told apart by a `table` column."""
        frames = {s.name: pl.DataFrame(s.rows, infer_schema_length=None) for s in self.sections}
        if table is None:
            named = (f.select(pl.lit(name).alias("table"), pl.all()) for name, f in frames.items())
            return pl.concat(named, how="diagonal_relaxed")
        if table not in frames:
            raise KgrecError(f"This study has no table {table!r}. {suggest(table, frames)}")
        return frames[table]

    def to_dict(self) -> dict[str, Any]:
        """As plain data, the same that `--format json` prints."""
        return {
            "kind": self.kind,
            "answers": self.answers,
            "participants": self.participants,
            "tables": {section.name: section.rows for section in self.sections},
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        lines = [
            f"A study of {self.kind}. Rows of answers: {self.answers:,}. "
            f"Participants: {self.participants:,}. Low and high bound a 95% interval."
        ]
        for section in self.sections:
            cells = [[_shown(*cell) for cell in row.items()] for row in section.rows]
            lines += ["", section.caption, *text_table(list(section.rows[0]), cells)]
        lines += [""] * bool(self.notes) + [f"Note: {note}" for note in self.notes]
        return "\n".join(map(one_line, lines))


def _shown(column: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return "<0.0001" if column in ("p", "adjusted_p") and value < 1e-4 else f"{value:.4f}"
    return "-" if value is None else str(value)
