"""The one reader for every table that a command takes."""

import gzip
import zlib
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables.delimited import delimited_table
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import Table

if TYPE_CHECKING:
    import pandas

TableSource: TypeAlias = "str | PathLike[str] | pl.DataFrame | pandas.DataFrame"


def read_table(source: TableSource, kind: str, problems: Problems) -> Table:
    """Read a file or a frame. `kind`, such as "items", is what messages call it."""
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        return delimited_table(read_text(path, kind), path.name, problems)
    return delimited_table(_frame_as_csv(source, kind), f"the {kind} frame", problems)


def read_bytes(path: Path, kind: str) -> bytes:
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except FileNotFoundError:
        raise KgrecError(f"The {kind} file {path} does not exist. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise KgrecError(
            f"The {kind} file {path} can't be read ({cause}). Give a whole, readable file."
        ) from None


def read_text(path: Path, kind: str) -> str:
    from charset_normalizer import from_bytes

    decoded = from_bytes(read_bytes(path, kind), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise KgrecError(f"{path} is not UTF-8, UTF-16 or Windows text. Save it as UTF-8.")
    return str(decoded)


def _frame_as_csv(frame: "pl.DataFrame | pandas.DataFrame", kind: str) -> str:
    if isinstance(frame, pl.DataFrame):
        lists = pl.selectors.list().cast(pl.List(pl.String)).list.join("|")
        return frame.with_columns(lists).write_csv()
    if not hasattr(frame, "convert_dtypes"):
        raise KgrecError(
            f"{kind} is a {type(frame).__name__}. Give a path, or a pandas or polars frame."
        )
    # Without the conversion, one blank would turn a column's id 7 into 7.0.
    return str(frame.convert_dtypes().to_csv(index=any(frame.index.names)))
