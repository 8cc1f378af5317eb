"""What a log's rows say of how an item went down: ratings, and events such as dislike."""

import re

import numpy as np
import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.tables.quantities import parse_quantity
from kgrec.kg.tables.table import Table, map_distinct
from kgrec.ontology.names import name_key, name_words

_RATING_NAMES = (
    "rating", "stars", "score", "overall", "liked", "note", "bewertung", "sterne", "valoracion",
    "calificacion", "puntuacion", "fresh",
)  # fmt: skip
_EVENT_NAMES = (
    "event",
    "event type",
    "action",
    "interaction",
    "interaction type",
    "type",
    "feedback",
    "reaction",
)
_REJECTIONS = (
    r"(?i)^(dislike|hide|hidden|thumbs?.?down|down.?vote|not.?interested|dismiss|reject|block"
    r"|swipe.?left)"
)
_IN_WORDS = {
    "fresh": 5.0,
    "rotten": 1.0,
    **dict.fromkeys(("yes", "true", "like", "liked", "up", "good", "great", "excellent"), 5.0),
    **dict.fromkeys(("ok", "okay", "fair", "average", "neutral"), 3.0),
    **dict.fromkeys(("no", "false", "dislike", "disliked", "down", "bad", "poor", "terrible"), 1.0),
}
_OUT_OF = re.compile(r"\d\s*(?:/|out of|of|sur|von|de)\s*([1-9]\d{0,2})\b")
_SCALE_TOPS = (1, 5, 10, 20, 100)
# 3.5 of 5 stars, or 7 of 10.
_LIKED_SHARE = 0.7


def read_verdicts(table: Table, reading: Reading) -> pl.DataFrame:
    """For each row, `rating` and `positive`. Both are null where the row gives no verdict."""
    ratings, liked_from = _ratings(table, reading)
    positive = ratings >= liked_from
    events = reading.find(table, "interactions", "event", _EVENT_NAMES)
    if events:
        positive = positive.set(
            table.cells[events].str.contains(_REJECTIONS).fill_null(False), False
        )
    return pl.DataFrame({"rating": ratings, "positive": positive})


def _ratings(table: Table, reading: Reading) -> tuple[pl.Series, float]:
    unrated = pl.repeat(None, len(table), dtype=pl.Float64, eager=True)
    # Book-Rating is the user's verdict; average_rating is everyone's.
    others = [
        name
        for name in table.cells.columns
        if name_words(name)[-1:] in (["rating"], ["stars"])
        and not re.search("av|mean|num", name_key(name))
    ]
    name = reading.find(table, "interactions", "rating", (*_RATING_NAMES, *others))
    if name is None:
        return unrated, 0
    cells = Cells.of(
        table, "interactions", name, table.cells[name], pl.int_range(len(table), eager=True)
    )
    values = map_distinct(cells.rows["text"], _rating, pl.Float64)
    if 2 * values.count() < len(values) and name_key(name) != "note":
        _, text, line = cells.rows.filter(values.is_null()).row(0)
        raise KgrecError(
            f"{table.name}, line {line}: {text!r} in {name!r} is not a rating. Give ratings as "
            "numbers, or leave them out: " + reading.remedy("interactions", name, 'role = "ignore"')
        )
    liked_from = reading.edit("interactions", name).liked_from
    if liked_from is None and reading.liked_from is not None:
        liked_from = reading.liked_from
        _check_scale(cells, values, liked_from, reading)
    if liked_from is None:
        top = _top_of_scale(cells, values)
        if top is None:
            reading.record("interactions", name, Column(role="ignore"))
            return unrated, 0
        liked_from = round(_LIKED_SHARE * top, 6)
        values = values.set((values > top).fill_null(False), None)
    cells.report_placeholders(reading)
    cells.report(reading, cells.rows.filter(values.is_null()), "not a rating, so taken as unrated")
    reading.record("interactions", name, Column(role="rating", liked_from=liked_from))
    return unrated.scatter(cells.rows["item"], values) if len(values) else unrated, liked_from


def _check_scale(cells: Cells, values: pl.Series, liked_from: float, reading: Reading) -> None:
    """On a longer scale, a poor rating would pass for a liking."""
    top = round(liked_from / _LIKED_SHARE, 6)
    if top in _SCALE_TOPS and (_top_of_scale(cells, values) or top) > top:
        for _, text, line in cells.rows.filter(values > top).head(1).iter_rows():
            raise KgrecError(
                f"{cells.file}, line {line}: the rating {text!r} is off the project's scale, which "
                f"ends at {top:g}. Convert the ratings, or give the lowest that counts as liking: "
                + reading.remedy("interactions", cells.name, "liked_from = FIGURE")
            )


def _rating(text: str) -> float | None:
    quantity = parse_quantity(text)
    return (
        quantity.value(".") if quantity else _IN_WORDS.get(text.lower()) or text.count("★") or None
    )


def _top_of_scale(cells: Cells, values: pl.Series) -> float | None:
    """None for counts, or a 1 on every row: they say that something happened, and no more."""
    if stated := [int(found[1]) for text in cells.sample if (found := _OUT_OF.search(text))]:
        return max(stated)
    known = values.drop_nulls().to_numpy()
    if 2 * len(known) < len(values) or all(text in ("1", "1.0") for text in cells.sample):
        return None
    if any(text.lower() in _IN_WORDS or "★" in text for text in cells.sample):
        return 5
    # The 99th percentile, so that one mistyped 55 doesn't turn five stars into a hundred.
    highest = np.quantile(known, 0.99, method="higher")
    return next((top for top in _SCALE_TOPS if highest <= top), None)
