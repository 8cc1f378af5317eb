"""Reading a preference from its wording, and deciding whether an item meets it."""

import math
import re
import unicodedata
from dataclasses import replace

from kgrec.evaluation.explanations.checker.tables import Tables, Wish

FIGURE = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?")
# A figure that was converted from another unit is shown to two decimals.
ROUNDING = 0.00501
_DENIAL_REACH = 2


def figures_in(text: str) -> list[float]:
    return [float(figure.replace(",", "")) for figure in FIGURE.findall(text)]


def marked_words(text: str, tables: Tables) -> set[tuple[str, bool]]:
    """Each word, with whether the text denies it there."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    found = set()
    for clause in re.split(r"[,;:!?|()\n]|\.(?!\S)", plain.casefold()):
        words = re.findall(r"[^\W_]+", clause)
        for at, word in enumerate(words):
            before = words[max(at - _DENIAL_REACH, 0) : at]
            found.add((word, any(each in tables.negations for each in before)))
    return found


def readings(attribute: str, text: str, tables: Tables) -> list[Wish]:
    """More than one where labels hold commas: "Paris, Texas" may be one place or two."""
    column = tables.column(attribute)
    if column.is_class:
        return [Wish(attribute)]
    if text.startswith("“"):
        return [Wish(attribute, words=text[1:-1])]
    if tables.figures.get(attribute):
        return [_read_range(attribute, text.replace(column.unit, " ") if column.unit else text)]

    def is_known(label: str) -> bool:
        return label in column.broader or bool(tables.holders_of(attribute, label))

    def splits(parts: list[str]) -> list[tuple[str, ...]]:
        ends = [end for end in range(len(parts), 0, -2) if is_known("".join(parts[:end]))]
        return [
            ("".join(parts[:end]), *rest)
            for end in ends or [1]
            for rest in (splits(parts[end + 1 :]) if end < len(parts) else [()])
        ]

    excluded = text.startswith("not ") and not is_known(text)
    parts = re.split("(, | or )", text.removeprefix("not ") if excluded else text)
    return [Wish(attribute, labels=labels, excluded=excluded) for labels in splits(parts)]


def _read_range(attribute: str, text: str) -> Wish:
    figures = figures_in(text) or [math.nan]
    has_low, has_high = (re.search(w, text) for w in ("at least|more than", "at most|less than"))
    return Wish(
        attribute,
        low=-math.inf if has_high and not has_low else figures[0],
        high=math.inf if has_low and not has_high else figures[-1],
        strict=("more than" in text, "less than" in text),
    )


def is_same(read: Wish, stated: Wish) -> bool:
    def outline(wish: Wish) -> Wish:
        return replace(wish, required=False, low=0, high=0, labels=tuple(sorted(wish.labels)))

    pairs = (read.low, stated.low), (read.high, stated.high)
    return outline(read) == outline(stated) and all(
        math.isclose(*pair, abs_tol=ROUNDING) for pair in pairs
    )


def meets(wish: Wish, item: str, tables: Tables) -> bool | None:
    """None where the tables can't tell."""
    value = tables.value(item, wish.attribute)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return marked_words(wish.words, tables) <= marked_words(value, tables)
    if isinstance(value, tuple):
        return _has_label(wish, value, tables)
    is_on_open_end = value in [
        b for b, s in zip((wish.low, wish.high), wish.strict, strict=True) if s
    ]
    return wish.low <= value <= wish.high and not is_on_open_end


def _has_label(wish: Wish, labels: tuple[str, ...], tables: Tables) -> bool | None:
    column, fold = tables.column(wish.attribute), tables.fold
    wanted = set(map(fold, wish.labels))
    own = {fold(kind) for label in labels for kind in (label, *column.broader.get(label, ()))}
    if not wish.excluded:
        return bool(own & wanted)
    own |= {fold(kind) for label in labels for kind in column.partly.get(label, ())}
    # "Hybrid" may be the plug-in hybrid that is ruled out, and a label off the tree, anything.
    may_be = any(label in column.broader.get(out, ()) for label in labels for out in wish.labels)
    if own & wanted or may_be:
        return False
    is_in_tree = [any(label in column.broader for label in each) for each in (wish.labels, labels)]
    return None if is_in_tree == [True, False] else True
