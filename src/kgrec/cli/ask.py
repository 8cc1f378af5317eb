"""The commands that question a project: recommend and explain."""

from pathlib import Path
from typing import Annotated, Any

import typer

import kgrec
from kgrec.cli import options
from kgrec.cli.output import Output
from kgrec.errors import KgrecError


def recommend(
    user: options.User = None,
    all_users: Annotated[bool, typer.Option("--all-users", help="A list for every user.")] = False,
    n: Annotated[int, typer.Option("-n", help="How many items to list.")] = 10,
    wish: options.Wishes = None,
    require: options.Requirements = None,
    liked: options.Liked = None,
    candidates: Annotated[
        Path | None, options.file_option("Rank only the items in its item_id column.")
    ] = None,
    match: options.Match = "ontology",
    model: options.Model = None,
    no_explain: Annotated[bool, typer.Option("--no-explain", help="Just the list.")] = False,
    format_: options.OutputFormat = "text",
    out: options.Out = None,
    charts: options.Charts = None,
    chart_format: options.ChartFormat = "png",
    project: options.ProjectOption = options.DEFAULT_PROJECT,
) -> None:
    """List the best items, each with its reasons.

    \b
    kgrec recommend --user u7 --charts charts
    kgrec recommend --require 'price<=30000' --wish 'seats>=7' --wish eco-friendly
    kgrec recommend --all-users --format csv --out lists.csv
    """
    if all_users and (user is not None or liked):
        raise KgrecError("--all-users can't go with --user or --liked. Drop one of them.")
    if charts and no_explain:
        raise KgrecError("Charts are drawn from explanations. Drop --no-explain or --charts.")
    opened = kgrec.Project(project)
    output = Output(format_, out, charts, chart_format)
    question: dict[str, Any] = {
        "n": n,
        "wish": wish or (),
        "require": require or (),
        "candidates": candidates,
        "match": match,
        "model": model,
        "explain": not no_explain,
    }
    if all_users:
        output.write(opened.recommend_all(**question), total=len(opened.users))
    else:
        output.write([opened.recommend(user, liked=liked or (), **question)])


def explain(
    item: Annotated[
        list[str], typer.Option(metavar="ID", help="The item to explain. Repeat for more.")
    ],
    user: options.User = None,
    wish: options.Wishes = None,
    require: options.Requirements = None,
    liked: options.Liked = None,
    match: options.Match = "ontology",
    model: options.Model = None,
    format_: options.OutputFormat = "text",
    out: options.Out = None,
    charts: options.Charts = None,
    chart_format: options.ChartFormat = "png",
    project: options.ProjectOption = options.DEFAULT_PROJECT,
) -> None:
    """Say how any item fits a user or some wishes.

    \b
    kgrec explain --item 412 --user u7 --format table
    """
    result = kgrec.Project(project).explain(
        item,
        user,
        wish=wish or (),
        require=require or (),
        liked=liked or (),
        match=match,
        model=model,
    )
    Output(format_, out, charts, chart_format).write([result])
