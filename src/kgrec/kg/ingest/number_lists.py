"""Deciding whether 100,200,300 is three values, or a hundred million."""

import re
from itertools import pairwise
from typing import NamedTuple

from kgrec.kg.ingest.cells import Cells
from kgrec.kg.tables.quantities import parse_quantity

# Fewer cells than this that no figure could be are slips of the pen.
_LEAST_UNREADABLE = 0.05
# Past this, figures' groups of three digits recur by chance.
_MOST_RECURRING = 100


class NumberLists(NamedTuple):
    separator: str
    example: str
    is_certain: bool


def number_lists(cells: Cells) -> NumberLists | None:
    """None unless the column may hold lists of bare whole numbers."""
    for separator in ", ":
        # A group such as 000 or 050 belongs to a figure.
        pattern = re.compile(f"(0|[1-9][0-9]*)({separator}(0|[1-9][0-9]*))*")
        if all(map(pattern.fullmatch, cells.sample)):
            return _judged(sorted(set(cells.sample)), separator)
        if separator == "," and any("," in text for text in cells.sample):
            break
    return None


def _judged(texts: list[str], separator: str) -> NumberLists | None:
    lists = [text.split(separator) for text in texts if separator in text]
    if not lists:
        return None
    longest = max(lists, key=len)
    example = separator.join(longest)
    unreadable = sum(parse_quantity(separator.join(parts)) is None for parts in lists)
    if unreadable >= _LEAST_UNREADABLE * len(lists):
        # With spaces these are phone numbers and the like, which nothing takes for figures.
        return NumberLists(separator, example, True) if separator == "," else None
    # A figure's first group is mostly shorter than the others, and the rest are in no order.
    shortest = min(len(part) for parts in lists for part in parts)
    are_rising = all(int(a) < int(b) for parts in lists for a, b in pairwise(parts))
    later = {part for parts in lists for part in parts[1:]}
    recurring = sum(text.split(separator)[0] in later for text in texts)
    do_recur = len(later) <= _MOST_RECURRING and recurring >= max(2, 0.3 * len(texts))
    if shortest >= 3 or (are_rising and len(longest) > 2):
        return NumberLists(separator, example, do_recur or (are_rising and len(later) >= 30))
    # Sizes such as 38,40 and 40,42, which might pass for decimals.
    are_pairs = shortest == 2 and are_rising and do_recur
    return NumberLists(separator, example, True) if are_pairs else None
