"""kgrec.toml: what a build understood, and the settings that a user may change."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from kgrec.errors import KgrecError, suggest
from kgrec.kg.ingest.columns import Column, Columns
from kgrec.kg.linked.settings import RdfSettings
from kgrec.kg.remote.settings import EndpointSettings
from kgrec.kg.tables.settings import TableKind, TableSettings
from kgrec.recsys.settings import TrainSettings
from kgrec.recsys.text.settings import TextSettings

_INTRODUCTION = """\
# What `kgrec build-kg` understood. Correct an entry and build again: your edits are kept, and
# entries that you haven't touched are worked out afresh. Paths start from this folder.
"""


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class MatchSettings(_Strict):
    vectors: Path | None = None
    """A word2vec file to use in place of vectors learnt from the catalogue."""


class ListSettings(_Strict):
    near_identical: int = Field(default=2, ge=0)
    """The most near-identical items on one list. 0 is any number."""


class ToneSettings(_Strict):
    domain: Literal["movies", "hotels", "products"] | None = None
    """Whose results `--tone auto` follows. None is a guess from the catalogue."""
    model: str | None = None
    """A Hugging Face model or a folder, which rewrites every tone but neutral."""


class UpdateSettings(_Strict):
    key: tuple[str, ...] = ()
    """The columns that tell an item from one day's file to the next, where there is no id."""

    @field_validator("key", mode="before")
    @classmethod
    def _one_or_several(cls, key: object) -> object:
        return (key,) if isinstance(key, str) else key


class Files(_Strict):
    """Where the last build's input came from."""

    items: Path | None = None
    interactions: Path | None = None
    wishes: Path | None = None
    facts: Path | None = None
    users: Path | None = None
    reviews: Path | None = None
    documents: Path | None = None
    rdf: tuple[Path, ...] = ()
    ontology: tuple[Path, ...] = ()
    rules: tuple[Path, ...] = ()
    endpoint: str | None = None


class Guesses(_Strict):
    """The part of the file that builds write."""

    ontology: Literal["vehicle", "product", "none"] | None = None
    columns: Columns = {}


class Config(Guesses):
    guessed: str = ""
    """Digests of the entries that a build wrote. Being in the file, they are never out of step."""
    files: Files = Files()
    tables: dict[TableKind, TableSettings] = {}
    update: UpdateSettings = UpdateSettings()
    rdf: RdfSettings = RdfSettings()
    endpoint: EndpointSettings = EndpointSettings()
    lists: ListSettings = ListSettings()
    match: MatchSettings = MatchSettings()
    tones: ToneSettings = ToneSettings()
    train: TrainSettings = TrainSettings()
    texts: TextSettings = TextSettings()

    def edits(self) -> Guesses:
        """The entries that are not as a build wrote them, and so are the user's."""
        guessed = set(self.guessed.split())
        columns = {
            section: {n: c for n, c in entries.items() if _digest(section, n, c) not in guessed}
            for section, entries in self.columns.items()
        }
        return Guesses(
            ontology=None if _digest(self.ontology) in guessed else self.ontology, columns=columns
        )


def _digest(*parts: str | Column | None) -> str:
    plain = [
        part.model_dump(exclude_none=True) if isinstance(part, Column) else part for part in parts
    ]
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:6]


def read_config(path: Path) -> Config:
    try:
        return Config.model_validate(tomllib.loads(_text(path)))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise KgrecError(f"{path} is not valid TOML in UTF-8: {error}. Mend that line.") from None
    except ValidationError as error:
        raise KgrecError(f"{path}: {_mistake(error.errors()[0])}") from None


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig") if path.is_file() else _INTRODUCTION


def _mistake(error: Mapping[str, Any]) -> str:
    place = [str(part) for part in error["loc"] if part != "[key]"]
    if error["type"] != "extra_forbidden":
        return f"{'.'.join(place)} can't be {error['input']!r}. {error['msg']}."
    table = (
        Column
        if place[0] == "columns"
        else TableSettings
        if place[0] == "tables"
        else Config.model_fields[place[0]].annotation
        if place[1:]
        else Config
    )
    known = getattr(table, "model_fields", ())
    return f"there is no setting {'.'.join(place)}. {suggest(place[-1], known)}"


def without_edits(understood: Guesses, edits: Guesses) -> Guesses:
    columns = {
        section: {n: c for n, c in entries.items() if n not in edits.columns.get(section, {})}
        for section, entries in understood.columns.items()
    }
    return Guesses(ontology=None if edits.ontology else understood.ontology, columns=columns)


def updated_text(path: Path, guesses: Guesses, edits: Guesses, files: Mapping[str, Any]) -> str:
    """The file with this build's guesses in it, and the user's edits and comments as they were."""
    import tomlkit

    document: Any = tomlkit.parse(_text(path))
    if guesses.ontology:
        document["ontology"] = guesses.ontology
    digests = [
        _digest(s, n, c) for s, entries in guesses.columns.items() for n, c in entries.items()
    ]
    document["guessed"] = " ".join([_digest(guesses.ontology), *digests])
    document.item("guessed").comment("how a build tells its own entries from yours")
    _synchronise(document.setdefault("files", tomlkit.table()), files, keep={})
    sections = document.setdefault("columns", tomlkit.table(is_super_table=True))
    for section in dict.fromkeys([*sections, *guesses.columns]):
        entries = {}
        for name, column in guesses.columns.get(section, {}).items():
            entries[name] = tomlkit.inline_table()
            entries[name].update(json.loads(column.model_dump_json(exclude_none=True)))
        _synchronise(
            sections.setdefault(section, tomlkit.table()), entries, edits.columns.get(section, {})
        )
        if not sections[section]:
            del sections[section]
    return tomlkit.dumps(document)


def _synchronise(table: Any, entries: Mapping[str, Any], keep: Mapping[str, Any]) -> None:
    for name in [name for name in table if name not in entries and name not in keep]:
        del table[name]
    # Outside parsing, tomlkit scans the whole table for each new entry's place.
    table.value.parsing(not table)
    for name, entry in entries.items():
        if table.get(name) != entry:
            table[name] = entry
    table.value.parsing(False)
