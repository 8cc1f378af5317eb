"""Showing a command's lists, and what was written beside them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kgrec.templates.written import Written


def tell(written: "Written", charts: Path | None) -> None:
    for line in written.note_lines():
        print(line, file=sys.stderr)
    if charts:
        print(f"Saved {written.charts:,} charts in {charts}\n", file=sys.stderr)
