"""The commands for the EPER text explainer."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import kgrec
from kgrec.cli.options import DEFAULT_PROJECT, ProjectOption, file_option
from kgrec.cli.output import show

app = typer.Typer(help="Learn from reviews to write explanations.", no_args_is_help=True)

_Device = Annotated[
    Literal["auto", "cpu", "cuda"], typer.Option(help="auto takes a GPU if it can.")
]


@app.command()
def train(
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="default, paper or peter+.")
    ] = "default",
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PART",
            help="Leave out rating, title, feature, rating-loss, context-loss or mask. Repeat for "
            "more.",
        ),
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="The most, in place of the preset's.")] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives another model.")] = 0,
    device: _Device = "auto",
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Train on the reviews of `build-kg --reviews`, for `recommend --explainer eper`.

    If it is interrupted, the same command resumes from the last epoch.
    """
    opened = kgrec.Project(project)
    typer.echo(
        opened.train_eper(preset, without=without or (), epochs=epochs, seed=seed, device=device)
    )


@app.command()
def evaluate(
    out: Annotated[Path | None, file_option("Write each test row's two texts here as CSV.")] = None,
    format_: Annotated[
        Literal["table", "json"], typer.Option("--format", help="How to print it.")
    ] = "table",
    device: _Device = "auto",
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Score the model on the test reviews, with the true feature and without it."""
    result = kgrec.Project(project).evaluate_eper(out, device=device)
    show(result, format_)
