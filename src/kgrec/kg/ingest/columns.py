"""What a column means: the entries of kgrec.toml that a build guesses and a user may edit."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from kgrec.errors import KgrecError
from kgrec.kg.tables.dates import DateOrder
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import Table
from kgrec.ontology.names import name_key

Role = Literal[
    "id", "title", "number", "category", "text", "unit", "available", "sold", "ignore",
    "user", "item", "rating", "event", "timestamp", "clock",
    "subject", "predicate", "object", "wish", "require", "feature", "split", "simulated",
]  # fmt: skip
Section = Literal[
    "items", "facts", "predicates", "properties", "interactions", "wishes", "users", "reviews",
    "documents",
]  # fmt: skip


class Column(BaseModel):
    """A field left out is worked out from the data."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    role: Role | None = None
    attribute: str | None = None
    unit: str | None = None
    """Of the figures that name none. "" is no unit."""
    multiple: int | None = Field(default=None, gt=0, le=10**12)
    """What the figures count, where a header says "in thousands"."""
    decimal: Literal[".", ","] | None = None
    separator: str | None = None
    """Between several values in one cell. "" is none."""
    picks: tuple[str, ...] | None = None
    """The attributes whose values are picked out of this column's text."""
    dates: DateOrder | None = None
    liked_from: float | None = None
    """The lowest rating that counts as liking."""

    def filled_from(self, guess: "Column") -> "Column":
        return guess.model_copy(update=self.model_dump(exclude_none=True))


Columns = dict[Section, dict[str, Column]]


@dataclass
class Reading:
    """What the readers of one build share."""

    edits: Mapping[Section, Mapping[str, Column]] = field(default_factory=dict)
    settings_file: str = "kgrec.toml"
    problems: Problems = field(default_factory=Problems)
    understood: Columns = field(default_factory=dict)
    is_update: bool = False
    liked_from: float | None = None
    """That of the project's log, since one day's few ratings can't show their scale."""
    dates: DateOrder | None = None
    """That of the project's log, since one day's dates may not show it."""
    kept_guesses: Collection[tuple[Section, str]] = ()
    """The `edits` that an earlier build guessed. Unlike the user's, they give way to evidence."""

    def edit(self, section: Section, column: str) -> Column:
        return self.edits.get(section, {}).get(column, Column())

    def record(self, section: Section, column: str, meaning: Column) -> None:
        self.understood.setdefault(section, {})[column] = meaning

    def remedy(self, section: Section, column: str, setting: str) -> str:
        return (
            f'In {self.settings_file}, under [columns.{section}], set "{column}" = {{ {setting} }}.'
        )

    def find(self, table: Table, section: Section, role: Role, names: Iterable[str]) -> str | None:
        """The column that the user gave this role, or else the first with one of the names."""
        roles = {column: self.edit(section, column).role for column in table.cells.columns}
        taken = self.understood.get(section, {})
        free = {name_key(c): c for c in reversed(roles) if not roles[c] and c not in taken}
        chosen = next((column for column in roles if roles[column] == role), None) or next(
            (free[key] for key in map(name_key, names) if key in free), None
        )
        if chosen:
            self.record(section, chosen, self.edit(section, chosen).filled_from(Column(role=role)))
        return chosen

    def require(self, table: Table, section: Section, role: Role, names: Iterable[str]) -> str:
        usual, *others = names
        if found := self.find(table, section, role, (usual, *others)):
            return found
        columns = ", ".join(map(repr, table.cells.columns[:20]))
        raise KgrecError(
            f"{table.name} has no {usual} column; its columns are {columns}. Rename the right "
            f"one to {usual}, or name it: " + self.remedy(section, "COLUMN", f'role = "{role}"')
        )

    def ignore_rest(self, table: Table, section: Section) -> None:
        """Also puts the section's columns in the table's order."""
        known = self.understood.get(section, {})
        ignored = Column(role="ignore")
        self.understood[section] = {c: known.get(c, ignored) for c in table.cells.columns}

    def without_blanks(self, table: Table, *columns: str) -> Table:
        for column in columns:
            blank = table.cells[column].is_null()
            self.problems.add(table.name, table.lines.filter(blank), "blank, so skipped", column)
            table = table.filter(~blank)
        return table


def _with_id(*nouns: str) -> tuple[str, ...]:
    return (*(f"{noun}_id" for noun in nouns), *(f"id_{noun}" for noun in nouns))


_PEOPLE = (
    "user", "customer", "buyer", "client", "member", "visitor", "reviewer", "account", "person",
    "utilisateur", "acheteur", "kunde", "kunden", "nutzer", "benutzer", "usuario", "cliente",
)  # fmt: skip
_THINGS = (
    "item", "product", "listing", "offer", "ad", "article", "stock", "produit", "annonce",
    "artikel", "produkt", "articulo", "producto", "anuncio",
)  # fmt: skip
USER_NAMES = (*_with_id(*_PEOPLE), *_PEOPLE, "uid", "username")
ITEM_ID_NAMES = (*_with_id(*_THINGS), "iid", "sku", "asin", "isbn", "stock number", "stock no")
ITEM_NAMES = (*ITEM_ID_NAMES, *_THINGS)
