"""A table of text cells that remembers where each row came from."""

from collections.abc import Callable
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
    delimiter: str = ","

    def filter(self, keep: pl.Series) -> "Table":
        return replace(self, cells=self.cells.filter(keep), lines=self.lines.filter(keep))

    def __len__(self) -> int:
        return len(self.lines)


def map_distinct(
    cells: pl.Series, function: Callable[[Any], Any], dtype: type[pl.DataType] = pl.String
) -> pl.Series:
    """Apply a Python function once to each distinct value. Null stays null."""
    distinct = cells.drop_nulls().unique()
    results = pl.Series([function(value) for value in distinct.to_list()], dtype=dtype)
    return cells.replace_strict(distinct, results, default=None, return_dtype=dtype)
