"""Dates and times as seconds since 1970."""

import polars as pl

from kgrec.errors import KgrecError

_UNAMBIGUOUS_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d-%B-%Y", "%B %d %Y")
_ORDERS = {"day-first": "%d/%m/%Y", "month-first": "%m/%d/%Y"}
_TIMES = ("", " %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", " %H:%M:%S%.f%#z", " %H:%M%#z")
_YEAR_LAST = r"^(\d{1,2})[-./](\d{1,2})[-./]"


def read_times(cells: pl.Series, order: str | None, place: str, remedy: str) -> pl.Series:
    """Null where a cell is no date. `order` is "day-first", "month-first" or None to work out."""
    numbers = cells.cast(pl.Float64, strict=False)
    numbers = numbers.set((~numbers.is_finite()).fill_null(False), None)
    if numbers.count() * 2 > cells.count():
        return _numbers_as_seconds(cells, numbers)
    distinct = cells.drop_nulls().unique(maintain_order=True)
    texts = _regularised(distinct)
    order = order or _evident_order(distinct, place, remedy)
    seconds = _parse(texts, (*_UNAMBIGUOUS_DATES, _ORDERS[order]))
    return cells.replace_strict(distinct, seconds, default=None, return_dtype=pl.Float64)


def _numbers_as_seconds(cells: pl.Series, numbers: pl.Series) -> pl.Series:
    """Seconds, their thousandths and so on, or 20240131. Smaller numbers just give an order."""
    if cells.drop_nulls().str.contains(r"^(19|20)\d\d[01]\d[0-3]\d$").all():
        return _parse(cells, ("%Y%m%d",))
    while numbers.abs().median() > 1e11:  # type: ignore[operator]
        numbers /= 1000
    return numbers


def _regularised(texts: pl.Series) -> pl.Series:
    return (
        texts.str.replace(_YEAR_LAST + r"([0-6]\d)(\s|$)", "${1}/${2}/20${3}${4}")
        .str.replace(_YEAR_LAST + r"([7-9]\d)(\s|$)", "${1}/${2}/19${3}${4}")
        .str.replace(_YEAR_LAST, "${1}/${2}/")
        .str.replace(r"^(\d{1,2}-[A-Za-z]+-)(\d\d)(\s|$)", "${1}20${2}${3}")
        .str.replace(r"^(?i)(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+", "")
        .str.replace(r"(\d)(st|nd|rd|th)\b", "${1}")
        .str.replace(r"(\d)T(\d)", "${1} ${2}")
        .str.replace(r"\s*(Z|UTC|GMT)$", "")
        .str.replace(r"\s+([-+]\d\d:?\d\d)$", "${1}")
        .str.replace_all(r",?\s+", " ")
    )


def _evident_order(texts: pl.Series, place: str, remedy: str) -> str:
    first, second = (texts.str.extract(_YEAR_LAST, n).cast(pl.Int8, strict=False) for n in (1, 2))
    day_first, month_first = (first > 12).any(), (second > 12).any()
    if day_first != month_first:
        return "day-first" if day_first else "month-first"
    unclear = texts.filter((first != second) & ~texts.str.contains(r"^\d+\.\d+\."))
    if len(unclear):
        raise KgrecError(
            f"{place}: {unclear[0]!r} could have its day or its month first. "
            + remedy.replace("SETTING", 'dates = "day-first"')
            + ' Or use "month-first".'
        )
    # Dates with dots put the day first wherever they are used.
    return "day-first"


def _parse(texts: pl.Series, dates: tuple[str, ...]) -> pl.Series:
    seconds = pl.Series([None] * len(texts), dtype=pl.Float64)
    for pattern in (date + time for date in dates for time in _TIMES):
        unread = (seconds.is_null() & texts.is_not_null()).arg_true()
        if not len(unread):
            break
        parsed = texts.gather(unread).str.to_datetime(pattern, time_unit="ms", strict=False)
        seconds.scatter(unread, parsed.dt.epoch("ms") / 1000)
    return seconds
