"""A study's table of answers: finding its columns, and checking its figures."""

from collections.abc import Sequence

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.columns import USER_NAMES
from kgrec.kg.tables.placeholders import without_placeholders
from kgrec.kg.tables.table import Table
from kgrec.ontology.names import name_key, name_words

QUESTIONS = (
    "transparency", "scrutability", "competence", "benevolence", "integrity", "trust",
    "effectiveness", "persuasiveness", "efficiency", "accuracy", "satisfaction", "appeal",
)  # fmt: skip
_SYNONYMS = {
    "user_id": (*USER_NAMES, "participant", "participant_id"),
    "style": ("explanation_type", "explanation_style"),
    "accuracy": ("interest_accuracy",),
    "extroversion": ("extraversion",),
    "match_self_neutral": ("match_self_normal",),
    "match_peer_neutral": ("match_peer_normal",),
}
_YES_OR_NO = {"true": "1", "yes": "1", "false": "0", "no": "0"}


class Answers:
    """Remembers which columns were asked for, so that a misspelt one doesn't just vanish."""

    def __init__(self, table: Table) -> None:
        self.name = table.name
        self.notes: list[str] = []
        self._table = table
        self._by_key = {name_key(column): column for column in reversed(table.cells.columns)}
        self._read: set[str] = set()

    def has(self, name: str) -> bool:
        return self._column(name) is not None

    def prefixed(self, prefix: str) -> list[str]:
        """The columns not yet read whose names start with this word."""
        return [column for column in self.unread() if name_words(column)[:1] == [prefix]]

    def unread(self) -> list[str]:
        return [column for column in self._table.cells.columns if column not in self._read]

    def questions(self, *others: str) -> list[str]:
        known = [name for name in (*QUESTIONS, *others) if self.has(name)]
        if not (found := known + self.prefixed("q")):
            raise KgrecError(
                f"{self.name} has no column of answers. Name one {', '.join(QUESTIONS)}, "
                "or q_ and a name of your own."
            )
        return found

    def labels(self, name: str) -> pl.Series:
        """A column that every row must fill."""
        cells = self._cells(name)
        self.refuse(cells.is_null(), f"{name} is blank. Fill it.")
        return cells

    def texts(self, name: str) -> pl.Series:
        """In lower case, and null for no answer."""
        return without_placeholders(self._cells(name)).str.to_lowercase()

    def numbers(self, name: str) -> pl.Series:
        """Null for no answer, and for one that is no number."""
        texts = self.texts(name).replace(_YES_OR_NO).str.replace_many([",", "−"], [".", "-"])
        numbers = texts.cast(pl.Float64, strict=False)
        return numbers.set(~numbers.is_finite().fill_null(True), None)

    def on_scale(self, name: str, scale: Sequence[int], remedy: str = "Correct it.") -> pl.Series:
        texts, numbers = self.texts(name), self.numbers(name)
        off = texts.is_not_null() & ~numbers.is_in(list(map(float, scale))).fill_null(False)
        if off.any():
            self.refuse(
                off,
                f"{name} is {texts.filter(off)[0]!r}, not a whole number from {scale[0]} to "
                f"{scale[-1]}. {remedy}",
            )
        return numbers

    def note_blanks(self, columns: pl.DataFrame) -> None:
        if blank := [f"{each.name} {each.null_count():,}" for each in columns if each.has_nulls()]:
            self.notes.append(f"Blank answers are left out: {', '.join(blank)}.")

    def refuse(self, wrong: pl.Series, message: str) -> None:
        """Raises at the first wrong row, if there is one."""
        if wrong.any():
            raise KgrecError(f"{self.name}, line {self._table.lines.filter(wrong)[0]}: {message}")

    def _column(self, name: str) -> str | None:
        keys = map(name_key, (name, *_SYNONYMS.get(name, ())))
        return next((self._by_key[key] for key in keys if key in self._by_key), None)

    def _cells(self, name: str) -> pl.Series:
        if (column := self._column(name)) is None:
            raise KgrecError(f"{self.name} has no {name} column. Add one with that name.")
        self._read.add(column)
        return self._table.cells[column].alias(name)
