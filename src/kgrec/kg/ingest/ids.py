"""Looking ids up, where one may have two spellings.

pandas saves a column of whole numbers with a gap in it as 1.0, 2.0.
"""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from kgrec.kg.ingest.columns import USER_NAMES, Reading, Section
from kgrec.kg.tables.table import Table

# No number is printed with a leading zero, so 007 has no twin.
_WHOLE = r"^-?(0|[1-9][0-9]*)(\.0)?$"
_WITH_USERS: tuple[Section, ...] = ("interactions", "reviews", "wishes", "users")


def twins(ids: pl.Series) -> pl.Series:
    """7.0 for 7, 7 for 7.0, and null for an id that is neither."""
    other = ids.str.strip_suffix(".0").zip_with(ids.str.ends_with(".0"), ids + ".0")
    return other.set(~ids.str.contains(_WHOLE).fill_null(False), None)


def spelled_as(ids: pl.Series, known: pl.Series) -> pl.Series:
    """Distinct ids, each in the spelling that is known. Twins that are both there stay two."""
    if not (_floats(ids).any() or _floats(known).any()):
        return ids
    other = twins(ids)
    is_respelled = other.is_in(known.implode()) & ~other.is_in(ids.implode())
    return other.zip_with(is_respelled.fill_null(False) & ~ids.is_in(known.implode()), ids)


def with_one_spelling(columns: list[pl.Series], known: pl.Series | None = None) -> list[pl.Series]:
    """Where both twins occur, the known one stands for both, or else the one without .0."""
    known = pl.Series([], dtype=pl.String) if known is None else known
    floats = pl.concat([ids.filter(_floats(ids)).unique() for ids in (known, *columns)]).unique()
    if not len(floats):
        return columns
    every = pl.concat([ids.unique() for ids in (known, *columns)]).implode()
    pairs = pl.DataFrame({"float": floats, "whole": twins(floats)})
    pairs = pairs.filter(pl.col("whole").is_in(every))
    is_known = pl.col("float").is_in(known.implode())
    to_whole = pairs.filter(~is_known)
    to_float = pairs.filter(is_known, ~pl.col("whole").is_in(known.implode()))
    old = pl.concat([to_whole["float"], to_float["whole"]])
    new = pl.concat([to_whole["whole"], to_float["float"]])
    return [ids.replace(old, new) for ids in columns] if len(old) else columns


def with_one_id_per_user(
    tables: Mapping[str, Table], known: pl.Series, reading: Reading
) -> dict[str, Table]:
    """`known` are the project's users so far."""
    columns = {}
    for kind in (kind for kind in _WITH_USERS if kind in tables):
        # Reviews are read with the log's settings, and only people's own tables may say "id".
        is_log = kind in ("interactions", "reviews")
        section: Section = "interactions" if is_log else kind
        names = USER_NAMES if is_log else (*USER_NAMES, "id")
        if name := Reading(reading.edits).find(tables[kind], section, "user", names):
            columns[kind] = tables[kind].cells[name]
    result = dict(tables)
    spelled = with_one_spelling(list(columns.values()), known)
    for (kind, given), ids in zip(columns.items(), spelled, strict=True):
        table = tables[kind]
        if ids is not given and len(changed := (ids != given).arg_true()):
            result[kind] = replace(table, cells=table.cells.with_columns(ids))
            reading.problems.notes.append(
                f"In {table.name}, user ids such as {given[changed[0]]} were taken for the same "
                f"people as ids such as {ids[changed[0]]}."
            )
    return result


def _floats(ids: pl.Series) -> pl.Series:
    return ids.str.ends_with(".0")


def positions(ids: pl.Series, vocabulary: pl.Series) -> pl.Series:
    """Null for an id that isn't in the vocabulary, even as 7 for 7.0 or the reverse."""
    places = pl.int_range(len(vocabulary), dtype=pl.Int32, eager=True)

    def looked_up(texts: pl.Series) -> pl.Series:
        return texts.replace_strict(vocabulary, places, default=None, return_dtype=pl.Int32)

    found = looked_up(ids)
    if not found.has_nulls():
        return found
    missing = ids.filter(found.is_null()).drop_nulls().unique()
    if not (of_twins := looked_up(twins(missing))).count():
        return found
    return found.fill_null(ids.replace_strict(missing, of_twins, default=None))
