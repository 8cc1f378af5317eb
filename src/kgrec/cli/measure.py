"""The command that measures how good the lists are."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

import kgrec
from kgrec.cli.options import DEFAULT_PROJECT, ProjectOption, file_option
from kgrec.templates.formats import csv_lines


def evaluate(
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Repeat to compare. By default the one in use, and most-popular."
        ),
    ] = None,
    lists: Annotated[
        list[Path] | None, file_option("Another system's user_id, item_id and rank, to score.")
    ] = None,
    split: Annotated[
        Literal["time", "latest", "random"] | None,
        typer.Option(
            help="The log's end (if dated, the default), each user's latest, or random rows."
        ),
    ] = None,
    test_share: Annotated[float, typer.Option(metavar="SHARE", help="Of the log.")] = 0.2,
    test: Annotated[
        Path | None, file_option("Test on these interactions, and learn from the whole log.")
    ] = None,
    k: Annotated[
        list[int] | None,
        typer.Option("-k", help="The list length, 10 by default. Repeat for more."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the split and the bootstrap.")] = 0,
    save_split: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write train.csv and test.csv here.")
    ] = None,
    plot: Annotated[
        Path | None, file_option("Save the first model's feature importance as PNG or SVG.")
    ] = None,
    format_: Annotated[Literal["table", "json", "csv"], typer.Option("--format")] = "table",
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Measure lists on held-out rows of your own log.

    \b
    kgrec evaluate --model default --model wrmf --plot importance.png
    kgrec evaluate --test next-week.csv --lists theirs.csv
    """
    result = kgrec.Project(project).evaluate(
        model or (),
        lists=lists or (),
        split=split,
        test_share=test_share,
        test=test,
        k=k or 10,
        seed=seed,
        save_split=save_split,
    )
    rows = result.rows()
    if format_ == "csv":
        typer.echo(csv_lines([rows[0], *(row.values() for row in rows)]), nl=False)
    else:
        typer.echo(json.dumps(result.to_dict()) if format_ == "json" else result)
    if plot:
        result.save_importance_plot(plot)
