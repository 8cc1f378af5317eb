"""The record of what was skipped, merged or unreadable, so that no row just vanishes."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from kgrec.kg.tables.placeholders import PLACEHOLDER_PROBLEM

_SCHEMA = {
    "file": pl.String,
    "line": pl.Int64,
    "column": pl.String,
    "value": pl.String,
    "problem": pl.String,
}


@dataclass(frozen=True)
class ProblemCount:
    file: str
    column: str | None
    problem: str
    count: int
    first_line: int
    first_value: str | None


class Problems:
    def __init__(self) -> None:
        self._parts = [pl.DataFrame(schema=_SCHEMA)]
        self.notes: list[str] = []
        """On how a whole file was read."""

    def add(
        self,
        file: str | pl.Series,
        lines: Iterable[int],
        problem: str,
        column: str | None = None,
        values: Iterable[str | None] | None = None,
    ) -> None:
        rows = pl.DataFrame({"line": pl.Series(lines, dtype=pl.Int64)})
        if len(rows):
            rows = rows.with_columns(
                file=pl.lit(file),
                column=pl.lit(column, pl.String),
                value=pl.lit(None, pl.String)
                if values is None
                else pl.Series(values, dtype=pl.String),
                problem=pl.lit(problem),
            )
            self._parts.append(rows.select(*_SCHEMA))

    def table(self) -> pl.DataFrame:
        return pl.concat(self._parts).sort("file", "line", maintain_order=True)

    def counts(self) -> tuple[ProblemCount, ...]:
        """Placeholders are everyday, so a file's are counted together."""
        column = pl.when(pl.col("problem") != PLACEHOLDER_PROBLEM).then("column")
        groups = self.table().group_by("file", column, "problem", maintain_order=True)
        rows = groups.agg(pl.len(), pl.col("line").first(), pl.col("value").first())
        return tuple(ProblemCount(*row) for row in rows.iter_rows())
