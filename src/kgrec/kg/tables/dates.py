"""Dates and times as seconds since 1970."""

import re
from typing import Literal

import polars as pl

from kgrec.errors import KgrecError

DateOrder = Literal["day-first", "month-first"]

_UNAMBIGUOUS_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d-%B-%Y", "%B %d %Y")
_ORDERS = {"day-first": "%d/%m/%Y", "month-first": "%m/%d/%Y"}
_TIMES = ("", " %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", " %H:%M:%S%.f%#z", " %H:%M%#z")
_YEAR_LAST = r"^(\d{1,2})[-./](\d{1,2})[-./]"
_DATE = re.compile(
    r"\d{4}([-./]\d\d?){2}|(\d\d?[-./]){2}\d{4}"
    r"|\d\d?(\.|st|nd|rd|th|er)?[ -](de )?[^\W\d]{3,10}\.?[ -](de )?\d{4}"
    r"|[^\W\d]{3,9}\.? \d\d?, \d{4}"
)
# How each month's name starts in English, French, German, Spanish and Portuguese.
_MONTHS = {
    "Jan": "jan|jän|ene", "Feb": "feb|f[ée]v", "Mar": "mar|mär|mrz", "Apr": "apr|avr|abr",
    "May": "ma[iy]", "Jun": "jun|juin", "Jul": "jul|juil", "Aug": "aug|ao[uû]|ago",
    "Sep": "se[pt]", "Oct": "o[cku]t", "Nov": "nov", "Dec": "d[ée]c|dez|dic",
}  # fmt: skip
# A spreadsheet counts days from 30 December 1899. These are from 1982 to 2064.
_SERIAL_DAYS = 30_000, 60_000
_SERIAL_1970 = 25_569
_DAY = 86_400


def read_times(cells: pl.Series, order: str | None, place: str, remedy: str) -> pl.Series:
    """Null where a cell is no date. `order` is "day-first", "month-first" or None to work out."""
    numbers = cells.cast(pl.Float64, strict=False)
    numbers = numbers.set((~numbers.is_finite()).fill_null(False), None)
    if numbers.count() * 2 > cells.count():
        return _numbers_as_seconds(cells, numbers)
    # Most logs are in one ISO form throughout, and that needs no rewriting.
    if cells.str.contains(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.]{5,18}Z?)?$").all():
        plain = cells.str.replace("T", " ", literal=True).str.strip_suffix("Z")
        return _parse(plain, _UNAMBIGUOUS_DATES[:1])
    distinct = cells.drop_nulls().unique(maintain_order=True)
    texts = _regularised(distinct)
    order = order or _evident_order(distinct, place, remedy)
    seconds = _parse(texts, (*_UNAMBIGUOUS_DATES, _ORDERS[order]))
    return cells.replace_strict(distinct, seconds, default=None, return_dtype=pl.Float64)


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def iso_dates(cells: pl.Series, order: str | None) -> pl.Series:
    """Dates as 2024-01-31. What can't be read, or could be read two ways, stays as it is."""
    try:
        seconds = read_times(cells, order, "", "")
    except KgrecError:
        return cells
    days = (seconds // _DAY).cast(pl.Int32, strict=False).cast(pl.Date)
    return days.cast(pl.String).fill_null(cells).alias(cells.name)


def _numbers_as_seconds(cells: pl.Series, numbers: pl.Series) -> pl.Series:
    """Seconds, their thousandths and so on, 20240131 or serial days. Others just give an order."""
    if cells.drop_nulls().str.contains(r"^(19|20)\d\d[01]\d[0-3]\d$").all():
        return _parse(cells, ("%Y%m%d",))
    if numbers.is_between(*_SERIAL_DAYS).all():
        return ((numbers - _SERIAL_1970) * _DAY).round()
    while numbers.abs().quantile(0.5, "lower") > 1e11:  # type: ignore[operator]
        numbers /= 1000
    return numbers.set((numbers.abs() > 1e11).fill_null(False), None)


def _regularised(texts: pl.Series) -> pl.Series:
    if texts.str.contains(r"\p{L}{3}").any():
        texts = _with_english_months(texts)
    return (
        texts.str.replace(r"^([\d./-]+),", "${1}")
        .str.replace(_YEAR_LAST + r"([0-6]\d)(\s|$)", "${1}/${2}/20${3}${4}")
        .str.replace(_YEAR_LAST + r"([7-9]\d)(\s|$)", "${1}/${2}/19${3}${4}")
        .str.replace(_YEAR_LAST, "${1}/${2}/")
        .str.replace(r"^(\d{1,2}-[A-Za-z]+-)(\d\d)(\s|$)", "${1}20${2}${3}")
        .str.replace(r"(\d\d?)h(\d\d)$", "${1}:${2}")
        .str.replace(r"(\d)T(\d)", "${1} ${2}")
        .str.replace(r"\s*(Z|UTC|GMT)$", "")
        .str.replace(r"\s+([-+]\d\d:?\d\d)$", "${1}")
        .str.replace_all(r",?\s+", " ")
    )


def _with_english_months(texts: pl.Series) -> pl.Series:
    texts = (
        texts.str.replace(r"^(?i)(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+", "")
        .str.replace(r"(\d)(st|nd|rd|th|er)\b", "${1}")
        .str.replace(r"^(\d\d?)\. ", "${1} ")
        .str.replace_all(r" (de|at|à|um|a las|às) | Uhr$", " ")
        .str.strip_chars()
    )
    for month, starts in _MONTHS.items():
        texts = texts.str.replace(rf"(?i)\b({starts})\p{{L}}*\.?", month)
    return texts


def shown_order(texts: pl.Series) -> DateOrder | None:
    """What a day past the 12th shows."""
    day_first, month_first = ((part > 12).any() for part in _leading_parts(texts))
    return None if day_first == month_first else "day-first" if day_first else "month-first"


def _leading_parts(texts: pl.Series) -> list[pl.Series]:
    return [texts.str.extract(_YEAR_LAST, n).cast(pl.Int8, strict=False) for n in (1, 2)]


def _evident_order(texts: pl.Series, place: str, remedy: str) -> DateOrder:
    if shown := shown_order(texts):
        return shown
    first, second = _leading_parts(texts)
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
    first = texts.drop_nulls().head(1)
    # The first cell's pattern goes first, since each miss costs a pass over the column.
    patterns = sorted(
        (date + time for date in dates for time in _TIMES),
        key=lambda pattern: first.str.to_datetime(pattern, strict=False).null_count(),
    )
    for pattern in patterns:
        unread = (seconds.is_null() & texts.is_not_null()).arg_true()
        if not len(unread):
            break
        parsed = texts.gather(unread).str.to_datetime(pattern, time_unit="ms", strict=False)
        # The pattern for a year also takes the 1 of 1/2/3.
        is_dated = pl.lit(parsed).dt.year().is_between(1000, 9999)
        found = pl.select(pl.when(is_dated).then(parsed.dt.epoch("ms") / 1000)).to_series()
        seconds.scatter(unread, found)
    return seconds
