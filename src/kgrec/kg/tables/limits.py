"""How large a table may be. docs/limits.md states these."""

from kgrec.errors import KgrecError

FILE_BYTES = 2_000_000_000
COLUMNS = 10_000
CELLS = 200_000_000
CELL_LENGTH = 2_000_000
NESTING = 32
# Real tables pack to about a tenth of their size. A small file is harmless at any ratio.
PACKING_RATIO = 200
HARMLESS_BYTES = 100_000_000


def check_unpacked(name: str, packed_size: int, size: int) -> None:
    most = min(FILE_BYTES, max(HARMLESS_BYTES, PACKING_RATIO * packed_size))
    if size > most:
        raise KgrecError(
            f"{name} unpacks to more than {most / 1e6:,.0f} MB from {packed_size / 1e6:,.1f} MB, "
            "which is past the limit. If it is what you meant to give, save it as plain CSV."
        )


def check_size(name: str, size: int) -> None:
    if size > FILE_BYTES:
        raise KgrecError(
            f"{name} holds {size / 1e6:,.0f} MB, and the limit is {FILE_BYTES / 1e6:,.0f} MB. "
            "Leave out the rows or columns that you don't need."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise KgrecError(
            f"{name} has more than {COLUMNS:,} columns, which is the limit. Leave some out."
        )
    if rows * columns > CELLS:
        raise KgrecError(
            f"{name} has at least {rows:,} rows of {columns:,} columns, and the limit is "
            f"{CELLS:,} cells. Leave some out, or give sparse attributes as a facts table."
        )


def cell_too_long(name: str, line: int) -> KgrecError:
    return KgrecError(
        f"{name}, line {line}: a cell is longer than {CELL_LENGTH:,} characters, which is the "
        "limit. Shorten it, or close the quote that opens it."
    )


def nested_too_deep(name: str) -> KgrecError:
    return KgrecError(
        f"{name} is nested more than {NESTING} levels deep, which is the limit. Flatten it."
    )
