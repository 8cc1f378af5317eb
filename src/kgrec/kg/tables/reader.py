"""The one reader for every table that a command takes."""

import gzip
import io
import re
import zlib
from math import inf
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables import limits
from kgrec.kg.tables.delimited import delimited_table
from kgrec.kg.tables.frames import frame_table, parquet_table
from kgrec.kg.tables.json_files import json_table, looks_like_json
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.settings import SettingsByKind, TableSettings, remedy, settings_for
from kgrec.kg.tables.table import Table
from kgrec.kg.tables.tidying import tidied
from kgrec.kg.tables.workbooks import WORKBOOK_STARTS, workbook_table

if TYPE_CHECKING:
    import pandas

TableSource: TypeAlias = "str | PathLike[str] | pl.DataFrame | pandas.DataFrame"

_MARKUP = re.compile(r"\s*<(!doctype|html|table|\?xml)", re.IGNORECASE)
# As copied from a chat or a wiki. The first line break stays, so that lines keep their numbers.
_FENCED = re.compile(r"```\w*(\r?\n.*)```\s*$", re.DOTALL)
_STEP_BYTES = 10_000_000
_FORMATS = "CSV, Excel, Parquet or JSON"


def read_table(
    source: TableSource, kind: str, problems: Problems, settings: SettingsByKind | None = None
) -> Table:
    """Read a frame, or a file in the format that its content shows."""
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        table = _file_table(path, kind, problems, settings_for(kind, settings or {}))
    else:
        table = frame_table(source, f"the {kind} frame")
    return tidied(table, problems)


def _file_table(path: Path, kind: str, problems: Problems, settings: TableSettings) -> Table:
    data, name = read_bytes(path, kind), path.name
    if data.startswith(WORKBOOK_STARTS):
        return workbook_table(data, name, kind, settings.sheet, problems)
    if data.startswith(b"PAR1") and b"\0" in data[-8:]:
        return parquet_table(data, name)
    name_encoding = remedy(kind, 'encoding = "cp1250" or whichever it is')
    decoded = _decoded(data, settings.encoding)
    del data
    if decoded is None:
        expected = settings.encoding or "UTF-8, UTF-16 or Windows-1252"
        raise KgrecError(
            f"{name} is not {expected} text. Save it as {_FORMATS}, or name its encoding: "
            + name_encoding
        )
    text, encoding = decoded
    if encoding == "cp1252" and not settings.encoding:
        problems.notes.append(
            f"{name} is not UTF-8, so it was read as Windows-1252. Do letters look wrong? "
            + name_encoding
        )
    if fenced := _FENCED.match(text):
        text = fenced[1]
    if _MARKUP.match(text):
        raise KgrecError(f"{name} is HTML or XML. Save it as {_FORMATS}.")
    if looks_like_json(text):
        return json_table(text, name, kind, problems)
    return delimited_table(text, name, kind, settings.delimiter, problems)


def read_bytes(path: Path, kind: str) -> bytes:
    """A file's content, unpacked if it is gzipped."""
    try:
        limits.check_size(str(path), path.stat().st_size)
        data = path.read_bytes()
        return _unpacked(data, str(path)) if data.startswith(b"\x1f\x8b") else data
    except FileNotFoundError:
        raise KgrecError(f"The {kind} file {path} does not exist. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise KgrecError(
            f"The {kind} file {path} can't be read ({cause}). Give a whole, readable file."
        ) from None


def _unpacked(data: bytes, name: str) -> bytes:
    """Checked as it goes, so that a file that would unpack to a huge one is refused at once."""
    packed, unpacked = io.BytesIO(data), io.BytesIO()
    with gzip.GzipFile(fileobj=packed) as stream:
        while unpacked.write(stream.read(_STEP_BYTES)):
            limits.check_unpacked(name, packed.tell(), unpacked.tell())
    return unpacked.getvalue()


def read_text(path: Path, kind: str) -> str:
    decoded = _decoded(read_bytes(path, kind), None)
    if decoded is None:
        raise KgrecError(f"{path} is not UTF-8, UTF-16 or Windows text. Save it as UTF-8.")
    return decoded[0]


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str] | None:
    """The text and its encoding, or None for what is no text."""
    from charset_normalizer import from_bytes

    # The library's scoring suits prose. On tables it turns down sound files, and prefers garbled
    # cp1252 to valid UTF-8. These options leave it to take the first encoding that fits.
    found = from_bytes(
        data,
        cp_isolation=[encoding] if encoding else ["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=inf,
        language_threshold=inf,
        preemptive_behaviour=False,
    ).best()
    try:
        text = str(found)
    except UnicodeDecodeError:  # A large file is only decoded in full here.
        return None
    is_binary = text.count("\0", 0, 1000) > min(len(text), 1000) / 10
    return None if found is None or is_binary else (text, found.encoding)
