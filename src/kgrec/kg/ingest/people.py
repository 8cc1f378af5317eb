"""Reading what users wish for, and what is known about them."""

import re
from collections.abc import Sequence

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.columns import USER_NAMES, Column, Reading, Role
from kgrec.kg.tables.placeholders import without_placeholders
from kgrec.kg.tables.quantities import parse_quantity
from kgrec.kg.tables.table import Table
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.names import name_key, name_words

WISH_SCHEMA = {
    "user": pl.String,
    "expression": pl.String,
    "required": pl.Boolean,
    "file": pl.String,
    "line": pl.Int64,
    "column": pl.String,
}
USER_FACT_SCHEMA = {"user": pl.String, "attribute": pl.String, "value": pl.String}
_EXPRESSION_COLUMNS: dict[str, Role] = {
    **dict.fromkeys(("wish", "wishes", "preference", "preferences", "want", "wants"), "wish"),
    **dict.fromkeys(("require", "requires", "required", "requirement", "requirements"), "require"),
}
_BOUNDS = {"max": "<=", "maximum": "<=", "min": ">=", "minimum": ">="}
_NO_PREFERENCE = r"(?i)^(any|all|either|no preference|egal|indifférent|cualquiera)$"


def read_wishes(
    table: Table, attributes: Sequence[AttributeDefinition], reading: Reading
) -> tuple[pl.DataFrame, pl.Series]:
    """Every wish as an expression, as in `WISH_SCHEMA`, and the users named, with a wish or not.

    `kgrec.match` checks what the expressions mean.
    """
    user = reading.require(table, "wishes", "user", (*USER_NAMES, "id"))
    table = reading.without_blanks(table, user)
    rows = []
    for name in table.cells.columns:
        if name == user:
            continue
        column = reading.edit("wishes", name).filled_from(_guess_wish_column(name))
        reading.record("wishes", name, column)
        if column.role == "ignore":
            continue
        cells = without_placeholders(table.cells[name])
        stated = pl.DataFrame([table.cells[user].alias("user"), cells.alias("cell"), table.lines])
        stated = stated.drop_nulls().filter(~pl.col("cell").str.contains(_NO_PREFERENCE))
        key = name_key(column.attribute or "")
        attribute = next((a for a in attributes if key in a.keys), None)
        rows += [
            (user_id, expression, column.role == "require", table.name, line, name)
            for user_id, cell, line in stated.iter_rows()
            for expression in _expressions(cell, name, column, attribute)
        ]
    reading.ignore_rest(table, "wishes")
    if not rows and not (reading.is_update and table.cells.width > 1):
        raise KgrecError(
            f"{table.name} holds no wishes. Beside {user}, give columns such as price_max and "
            "fuel, or a column named wish or require with expressions such as price<=20000."
        )
    return pl.DataFrame(rows, schema=WISH_SCHEMA, orient="row"), table.cells[user]


def _guess_wish_column(name: str) -> Column:
    if name.startswith("Unnamed: "):
        return Column(role="ignore")
    if role := _EXPRESSION_COLUMNS.get(name_key(name).rstrip("0123456789")):
        return Column(role=role)
    stem = name.partition("(")[0]
    words = [word for word in name_words(stem) if word not in (*_BOUNDS, "preferred")]
    return Column(role="wish", attribute="_".join(words) or name)


def _expressions(
    cell: str, name: str, column: Column, attribute: AttributeDefinition | None
) -> list[str]:
    if column.attribute is None:
        return [part.strip() for part in re.split(r"[;\n]", cell) if part.strip()]
    if attribute is None and cell.lower() in ("no", "false", "n", "0"):
        return []  # an unticked box, as for eco-friendly
    # Nobody who puts 20,000 under "price" objects to paying less.
    is_limit = (
        attribute and attribute.better == "lower" and parse_quantity(cell) and cell[-1] != "+"
    )
    usual = "<=" if is_limit else "="
    bound = next((_BOUNDS[word] for word in name_words(name) if word in _BOUNDS), usual)
    unit = column.unit or name.partition("(")[2].rstrip(") ")
    suffix = f" {unit}" if unit and cell[-1].isdigit() and cell[0].isdigit() else ""
    return [f"{column.attribute}{'' if cell[0] in '<>=!≤≥' else bound}{cell}{suffix}"]


def read_user_facts(table: Table, reading: Reading) -> pl.DataFrame:
    """`user`, `attribute` and `value`. A user with no attributes has one row of nulls."""
    user = reading.require(table, "users", "user", (*USER_NAMES, "id"))
    table = reading.without_blanks(table, user)
    nothing = pl.lit(None, pl.String)
    ids = pl.DataFrame({"user": table.cells[user]})
    parts = [ids.with_columns(attribute=nothing, value=nothing)]
    for name in table.cells.columns:
        guess = Column(role="category", attribute="_".join(name_words(name)) or name)
        column = reading.edit("users", name).filled_from(guess)
        if name != user and column.role != "ignore":
            reading.record("users", name, column)
            values = without_placeholders(table.cells[name])
            parts.append(
                ids.with_columns(attribute=pl.lit(column.attribute), value=values).drop_nulls()
            )
    reading.ignore_rest(table, "users")
    return pl.concat(parts)
