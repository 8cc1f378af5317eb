"""Reading a table that comes with a question and not with a build, such as lists or queries."""

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.columns import ITEM_NAMES
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.reader import TableSource, read_table
from kgrec.kg.tables.settings import SettingsByKind
from kgrec.kg.tables.table import Table
from kgrec.ontology.names import name_key


def read_whole_table(source: TableSource, kind: str, settings: SettingsByKind) -> Table:
    """For a file given with a question, which has no problems file to report a lost row in."""
    problems = Problems()
    table = read_table(source, kind, problems, settings)
    for found in problems.counts():
        if found.problem.startswith("more cells"):
            raise KgrecError(
                f"{table.name}, line {found.first_line}: more cells than the header. "
                "Quote cells that hold the separator."
            )
    return table


def item_ids(table: Table) -> pl.Series:
    column = named_column(table, (*ITEM_NAMES, "id"))
    if column is None:
        raise KgrecError(f"{table.name} has no item_id column. Put that name above the items' ids.")
    if (blank := table.cells[column].is_null()).any():
        raise KgrecError(
            f"{table.name}, line {table.lines.filter(blank)[0]}: {column} is blank. Fill it."
        )
    return table.cells[column]


def named_column(table: Table, names: tuple[str, ...]) -> str | None:
    columns = {name_key(column): column for column in table.cells.columns}
    return next((columns[key] for key in map(name_key, names) if key in columns), None)
