"""A table of text cells that remembers where each row came from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """How messages refer to it: the file's name."""
    cells: pl.DataFrame
    """Trimmed text, and null for a blank."""
    lines: pl.Series
    delimiter: str | None = ","
    """None for a format that has none."""

    @classmethod
    def of_columns(
        cls, name: str, columns: Sequence[tuple[str, pl.Series]], lines: pl.Series | None = None
    ) -> "Table":
        """Without `lines`, rows are numbered from 1."""
        names = column_names(label for label, _ in columns)
        cells = pl.DataFrame(dict(zip(names, (cells for _, cells in columns), strict=True)))
        numbers = pl.int_range(1, len(cells) + 1, eager=True) if lines is None else lines
        return cls(name, cells, numbers.alias("line"), None)

    def filter(self, keep: pl.Series) -> "Table":
        return replace(self, cells=self.cells.filter(keep), lines=self.lines.filter(keep))

    def __len__(self) -> int:
        return len(self.lines)


def column_names(labels: Iterable[str]) -> list[str]:
    """Distinct, on one line, and never what polars would take for a pattern: `*` or `^...$`."""
    names: dict[str, None] = {}
    for place, label in enumerate(labels, 1):
        text = label.encode(errors="replace").decode().replace("\0", "").strip("\ufeff\u200b")
        name = " ".join(text.split()) or f"Unnamed: {place}"
        while name in names or name == "*" or (name[0], name[-1]) == ("^", "$"):
            name = f"{name} ({place})"
        names[name] = None
    return list(names)


def map_distinct(
    cells: pl.Series, function: Callable[[Any], Any], dtype: type[pl.DataType] = pl.String
) -> pl.Series:
    """Apply a Python function once to each distinct value. Null stays null."""
    distinct = cells.drop_nulls().unique()
    results = pl.Series([function(value) for value in distinct.to_list()], dtype=dtype)
    return cells.replace_strict(distinct, results, default=None, return_dtype=dtype)
