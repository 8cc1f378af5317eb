"""The raw values of one column, or of one predicate in a facts table."""

from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from kgrec.kg.ingest.columns import Reading, Section
from kgrec.kg.tables.placeholders import PLACEHOLDER_PROBLEM, without_placeholders
from kgrec.kg.tables.table import Table

_SAMPLE_SIZE = 1000
_NO_TITLE = ["NA", "N/A", "nan", "NaN", "null", "NULL", "-"]


@dataclass(frozen=True, eq=False)
class Cells:
    section: Section
    file: str
    name: str
    rows: pl.DataFrame
    """`item` (a position), `text` and `line`, with no blanks or placeholders. From RDF there
    is also `node`: the resource that the text names, or "" for a literal."""
    delimiter: str | None = ","
    placeholders: pl.DataFrame | None = None
    """The rows that were left out for holding one."""

    @classmethod
    def of(
        cls,
        table: Table,
        section: Section,
        name: str,
        texts: pl.Series,
        items: pl.Series,
        is_title: bool = False,
    ) -> "Cells":
        # A film may well be called Unknown.
        known = texts.replace(_NO_TITLE, None) if is_title else without_placeholders(texts)
        rows = pl.DataFrame({"item": items, "text": texts, "line": table.lines})
        kept, left_out = rows.with_columns(text=known), rows.filter(known.is_null())
        return cls(
            section, table.name, name, kept.drop_nulls(), table.delimiter, left_out.drop_nulls()
        )

    @cached_property
    def sample(self) -> list[str]:
        """Spread evenly over the sorted cells, so that the order of rows changes no guess."""
        step = -(-len(self.rows) // _SAMPLE_SIZE) or 1
        counts = self.rows.group_by("text").len().sort("text")
        ranks = pl.int_range(0, len(self.rows), step, dtype=pl.UInt32, eager=True)
        places = counts["len"].cum_sum().search_sorted(ranks, "right")
        return counts["text"].gather(places).to_list()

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
        files = rows["file"] if "file" in rows.columns else self.file
        reading.problems.add(files, rows["line"], problem, self.name, rows["text"])

    def report_placeholders(self, reading: Reading) -> None:
        if self.placeholders is not None:
            self.report(reading, self.placeholders, PLACEHOLDER_PROBLEM)

    def joined(self, other: "Cells") -> "Cells":
        """With the values that another source gives for the same attribute."""
        both = self, other
        left_out = [(c.file, c.placeholders) for c in both if c.placeholders is not None]
        return replace(
            self,
            rows=_stacked([(cells.file, cells.rows) for cells in both]),
            placeholders=_stacked(left_out) if left_out else None,
        )


def _stacked(by_file: list[tuple[str, pl.DataFrame]]) -> pl.DataFrame:
    parts = [
        rows if "file" in rows.columns else rows.with_columns(file=pl.lit(file))
        for file, rows in by_file
    ]
    return pl.concat(parts, how="diagonal").with_columns(pl.selectors.string().fill_null(""))
