"""The commands for studies with people."""

from pathlib import Path
from typing import Annotated

import typer

import kgrec
from kgrec.cli.options import DEFAULT_PROJECT, FiguresFormat, ProjectOption
from kgrec.cli.output import show, show_csv

app = typer.Typer(help="Analyse what people said of explanations.", no_args_is_help=True)


@app.command()
def analyse(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The table of answers.")],
    scale: Annotated[
        int, typer.Option(metavar="POINTS", help="Styles were rated from 1 to this.")
    ] = 5,
    format_: FiguresFormat = "table",
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Analyse a study of explanation styles or tones.

    \b
    Styles: user_id, style, and answers such as satisfaction, from 1 to 5.
    Tones:  user_id, tone_a, tone_b, and answers from -3 (B is better) to 3 (A is).
    """
    from kgrec.config import read_config
    from kgrec.kg.folder import ProjectFolder

    tables = read_config(ProjectFolder(project).settings_file).tables
    result = kgrec.analyse_study(file, scale=scale, tables=tables)
    if format_ == "csv":
        frame = result.to_frame()
        show_csv([frame.columns, *frame.rows()], result.notes)
    else:
        show(result, format_)
