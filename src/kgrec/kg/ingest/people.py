"""Reading what users wish for, and what is known about them."""

import re
from collections.abc import Sequence

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.columns import USER_NAMES, Column, Reading, Role
from kgrec.kg.ingest.headers import Header
from kgrec.kg.tables.placeholders import PLACEHOLDER_PROBLEM, without_placeholders
from kgrec.kg.tables.quantities import parse_quantity, tidy
from kgrec.kg.tables.records import number_text
from kgrec.kg.tables.table import Table
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.domain import built_in
from kgrec.ontology.names import name_key, name_words
from kgrec.ontology.units import Unit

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
_BOUNDS = {
    **dict.fromkeys(("max", "maximum", "maxi", "maximal", "máx", "máximo", "bis", "hasta"), "<="),
    **dict.fromkeys(("min", "minimum", "mini", "minimal", "mín", "mínimo", "ab", "desde"), ">="),
    "to": "<=",
    "from": ">=",
}
# Columns about the user, or the row, and not about what is wanted.
_BOOKKEEPING = {
    "remark", "remarks", "note", "notes", "comment", "comments", "name", "username", "email",
    "phone", "date", "timestamp", "createdat", "updatedat", "commentaire", "bemerkung", "notas",
}  # fmt: skip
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
        column = reading.edit("wishes", name).filled_from(_guess_wish_column(name, attributes))
        reading.record("wishes", name, column)
        if column.role == "ignore":
            continue
        cells = _known_cells(table, name, reading)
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
    # Blank wishes clear a user's, but a file of names and addresses mustn't.
    has_wish_column = any(
        c.role in ("wish", "require") for c in reading.understood["wishes"].values()
    )
    if not rows and not (reading.is_update and has_wish_column):
        raise KgrecError(
            f"{table.name} holds no wishes. Beside {user}, give columns such as price_max and "
            "fuel, or a column named wish or require with expressions such as price<=20000."
        )
    return pl.DataFrame(rows, schema=WISH_SCHEMA, orient="row"), table.cells[user]


def _known_cells(table: Table, name: str, reading: Reading) -> pl.Series:
    texts = table.cells[name]
    known = without_placeholders(texts)
    left_out = known.is_null() & texts.is_not_null()
    lines = table.lines.filter(left_out)
    reading.problems.add(table.name, lines, PLACEHOLDER_PROBLEM, name, texts.filter(left_out))
    return known


def _bound(name: str) -> tuple[str | None, list[str]]:
    """The comparison that a column's name starts or ends with, and its other words."""
    words = name_words(name)
    for at in (-1, 0) if len(words) > 1 else ():
        if words[at] in _BOUNDS:
            return _BOUNDS[words.pop(at)], words
    return None, words


def _guess_wish_column(name: str, attributes: Sequence[AttributeDefinition]) -> Column:
    is_attribute = any(name_key(name) in attribute.keys for attribute in attributes)
    if name.startswith("Unnamed: ") or (name_key(name) in _BOOKKEEPING and not is_attribute):
        return Column(role="ignore")
    if role := _EXPRESSION_COLUMNS.get(name_key(name).rstrip("0123456789")):
        return Column(role=role)
    header = _header(name)
    # In max_km the unit is all that names the attribute.
    stem = name if header.stem.lower() in _BOUNDS else header.stem
    words = [word for word in _bound(stem)[1] if word != "preferred"]
    unit = header.unit.symbol if header.unit else None
    attribute = "_".join(words) or name
    return Column(role="wish", attribute=attribute, unit=unit, multiple=header.multiple)


def _header(name: str) -> Header:
    """A unit in brackets counts even if it is unknown, since the catalogue may use it too."""
    header = Header.parse(name, built_in("none").units)
    stem, _, bracketed = name.partition("(")
    if header.unit or header.multiple or not bracketed:
        return header
    inside = bracketed.rstrip(") ")
    return Header(f"{stem} {inside}", None) if inside in _BOUNDS else Header(stem, Unit(inside))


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
    bound = _bound(name)[0] or _bound(_header(name).stem)[0] or usual
    quantity = parse_quantity(cell)
    if quantity and (column.decimal or column.multiple) and not quantity.is_scaled:
        figure = quantity.value(column.decimal or ".") * (column.multiple or 1)
        cell = f"{number_text(str(tidy(figure)))} {quantity.unit}".rstrip()
    suffix = f" {column.unit}" if column.unit and cell[-1].isdigit() and cell[0].isdigit() else ""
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
            values = _known_cells(table, name, reading)
            parts.append(
                ids.with_columns(attribute=pl.lit(column.attribute), value=values).drop_nulls()
            )
    reading.ignore_rest(table, "users")
    return pl.concat(parts)
