"""Splitting CSV and its relatives into rows."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kgrec.errors import KgrecError
from kgrec.kg.tables.layout import Row, table_from_rows
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import Table

_DELIMITERS = ",;\t|"


def delimited_table(text: str, name: str, problems: Problems) -> Table:
    opening = text[:200_000]
    delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(opening, candidate))
    return table_from_rows(_rows(text, delimiter, name), name, problems, delimiter)


def _regularity(opening: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows split into the same number of cells, and that number."""
    widths: list[int] = []
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(opening, newline=""), delimiter=delimiter)
        widths.extend(len(row) for row in islice(filter(None, rows), 200))
    split = Counter(width for width in widths if width > 1)
    # A sign in a few cells of a one-column file is no delimiter.
    if not split or (widths[0] == 1 and 2 * split.total() < len(widths)):
        return 0, 0
    return max((count, width) for width, count in split.items())


def _rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise KgrecError(
            f"{name}, line {line}: a quoted cell does not end where it should ({error}). "
            'Put quotes around the whole cell, and write a quote inside it as "".'
        ) from None
