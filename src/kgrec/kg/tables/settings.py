"""The `[tables.*]` sections of kgrec.toml: what a file's content can't settle."""

import codecs
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from kgrec.errors import suggest

_KINDS = (
    "all", "items", "interactions", "wishes", "facts", "users", "reviews", "candidates", "lists",
    "test", "answers", "documents", "queries",
)  # fmt: skip


class TableSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    encoding: str | None = None
    delimiter: str | None = Field(default=None, pattern=r'^[^"\r\n]$')
    sheet: str | None = None

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            return codecs.lookup(name).name.removesuffix("-sig")
        except LookupError:
            raise ValueError('name an encoding such as "cp1250" or "shift_jis"') from None


def _known_kind(kind: str) -> str:
    if kind not in _KINDS:
        raise ValueError(suggest(kind, _KINDS))
    return kind


TableKind = Annotated[str, AfterValidator(_known_kind)]
SettingsByKind = Mapping[str, TableSettings]


def settings_for(kind: str, settings: SettingsByKind) -> TableSettings:
    own = settings.get(kind, TableSettings()).model_dump(exclude_none=True)
    return settings.get("all", TableSettings()).model_copy(update=own)


def remedy(kind: str, setting: str) -> str:
    return f"In the project's kgrec.toml, under [tables.{kind}], set {setting}."
