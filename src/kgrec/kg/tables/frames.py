"""Parquet files, and pandas and polars frames."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.tables import limits
from kgrec.kg.tables.records import flattened, number_text, text_column
from kgrec.kg.tables.table import Table, map_distinct

_PRINTABLE = pl.String, pl.Categorical, pl.Enum, pl.Boolean, pl.Date, pl.Datetime, pl.Time, pl.Null


def parquet_table(data: bytes, name: str) -> Table:
    try:
        file = pl.scan_parquet(io.BytesIO(data))
        limits.check_shape(name, file.select(pl.len()).collect().item(), len(file.collect_schema()))
        return frame_table(file.collect(), name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise KgrecError(f"{name} is a damaged Parquet file ({cause}). Export it again.") from None


def frame_table(frame: Any, name: str) -> Table:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, pl.DataFrame) and not hasattr(frame, "columns"):
        raise KgrecError(
            f"{name} is a {type(frame).__name__}. Give a path, or a pandas or polars frame."
        )
    limits.check_shape(name, *frame.shape)
    if isinstance(frame, pl.DataFrame):
        parts = (_polars_cells(column, name) for column in frame)
    else:
        if any(frame.index.names):
            frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
        parts = (_pandas_cells(column, _label(key), name) for key, column in frame.items())
    return Table.of_columns(name, [pair for part in parts for pair in part.items()])


def _label(key: object) -> str:
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _polars_cells(column: pl.Series, name: str) -> dict[str, pl.Series]:
    label = column.name
    if column.dtype.is_float() or column.dtype.is_decimal():
        return {label: map_distinct(column.cast(pl.String), lambda n: number_text(n, label))}
    if column.dtype.is_integer() or column.dtype in _PRINTABLE:
        return {label: column.cast(pl.String)}
    return _object_cells(column, label, name)


def _pandas_cells(column: Any, label: str, name: str) -> dict[str, pl.Series]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
        return _polars_cells(pl.Series(label, column.to_numpy()), name)
    if column.dtype.kind == "M" or column.dtype == "string":
        texts = column.astype(str).to_numpy(object, copy=True)
        texts[column.isna().to_numpy()] = ""
        return {label: text_column(texts.tolist(), label, name)}
    return _object_cells(column.astype(object).where(column.notna(), None), label, name)


def _object_cells(values: Iterable[object], label: str, name: str) -> dict[str, pl.Series]:
    return flattened(({label: value} for value in values), name)
