"""The raw values of one column, or of one predicate in a facts table."""

from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from kgrec.kg.ingest.columns import Reading, Section
from kgrec.kg.tables.placeholders import without_placeholders
from kgrec.kg.tables.table import Table

_SAMPLE_SIZE = 1000


@dataclass(frozen=True, eq=False)
class Cells:
    section: Section
    file: str
    name: str
    rows: pl.DataFrame
    """`item` (a position), `text` and `line`, with no blanks or placeholders. From RDF there
    is also `node`: the resource that the text names, or "" for a literal."""
    delimiter: str = ","

    @classmethod
    def of(
        cls, table: Table, section: Section, name: str, texts: pl.Series, items: pl.Series
    ) -> "Cells":
        columns = {"item": items, "text": without_placeholders(texts), "line": table.lines}
        return cls(section, table.name, name, pl.DataFrame(columns).drop_nulls(), table.delimiter)

    @cached_property
    def sample(self) -> list[str]:
        """Spread evenly over the sorted cells, so that the order of rows changes no guess."""
        step = -(-len(self.rows) // _SAMPLE_SIZE) or 1
        return self.rows["text"].sort().gather_every(step).to_list()

    @property
    def are_resources(self) -> bool:
        return "node" in self.rows.columns and bool((self.rows["node"] != "").all())

    @cached_property
    def mean_words(self) -> float:
        return sum(len(text.split()) for text in self.sample) / max(len(self.sample), 1)

    @cached_property
    def distinct_share(self) -> float:
        return self.rows["text"].n_unique() / max(len(self.rows), 1)

    def split(self, separator: str | None) -> "Cells":
        if not separator:
            return self
        # The brackets and quotes are those of a list that pandas or JSON wrote.
        pieces = pl.col("text").str.replace(r"^\[(.*)\]$", "${1}").str.split(separator)
        rows = self.rows.with_columns(pieces).explode("text")
        texts = rows["text"].str.strip_chars().str.replace(r"""^['"](.*)['"]$""", "${1}")
        return replace(self, rows=rows.with_columns(without_placeholders(texts)).drop_nulls())

    def report(self, reading: Reading, rows: pl.DataFrame, problem: str) -> None:
        reading.problems.add(self.file, rows["line"], problem, self.name, rows["text"])
