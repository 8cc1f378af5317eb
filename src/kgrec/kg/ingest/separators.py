"""Whether a column's cells hold several values, and what stands between them."""

import re
from collections import Counter

from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.number_lists import number_lists
from kgrec.kg.tables.dates import looks_like_date

_GROUPED_FIGURE = re.compile(r"(?<![\d,])\d{1,3}(,\d{3})+(?!,?\d)")


def guess_separator(cells: Cells) -> str | None:
    if cells.section == "predicates" or cells.are_resources:
        return None
    if all(map(looks_like_date, cells.sample)):
        return None
    if all(text.startswith("[") and text.endswith("]") for text in cells.sample):
        return ","
    if numbers := number_lists(cells):
        return numbers.separator
    texts = [_GROUPED_FIGURE.sub("0", text) for text in cells.sample]
    for separator in "|;,":
        lists = [text.split(separator) for text in texts]
        pieces = [piece.strip() for parts in lists for piece in parts]
        if len(pieces) == len(lists) or sum(len(p.split()) for p in pieces) > 4 * len(pieces):
            continue
        # "Bentley, WA" is one value: always two parts, and each keeps its side of the comma.
        varied = max(Counter(map(len, lists)).values()) < 0.9 * len(lists)
        later = {piece.strip() for parts in lists for piece in parts[1:]}
        mobile = sum(parts[0].strip() in later for parts in lists) >= 0.2 * len(lists)
        if separator == "|" or mobile or varied:
            return separator
    return None
