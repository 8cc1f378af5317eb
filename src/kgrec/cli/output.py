"""Printing a command's result, and its notes."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import typer

from kgrec.templates.formats import csv_lines
from kgrec.templates.plain import one_line

if TYPE_CHECKING:
    from kgrec.templates.written import Written


class _Result(Protocol):
    def to_dict(self) -> object: ...


def show(result: _Result, format_: str) -> None:
    """As JSON, or else as it prints itself."""
    typer.echo(json.dumps(result.to_dict()) if format_ == "json" else result)


def show_csv(rows: Iterable[Iterable[object]], notes: Iterable[str] = ()) -> None:
    """CSV has no room for notes, so they go to standard error."""
    typer.echo(csv_lines(rows), nl=False)
    for note in notes:
        typer.echo(f"Note: {one_line(note)}", err=True)


def tell(written: "Written", charts: Path | None) -> None:
    """What goes beside a list: its notes, and where its charts are."""
    for line in written.note_lines():
        print(line, file=sys.stderr)
    if charts:
        noun = "chart" if written.charts == 1 else "charts"
        print(f"Saved {written.charts:,} {noun} in {charts}\n", file=sys.stderr)
