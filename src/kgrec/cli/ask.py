"""The commands that question a project: recommend, explain and why-not."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

import kgrec
from kgrec.cli import options
from kgrec.cli.output import tell
from kgrec.errors import KgrecError

if TYPE_CHECKING:
    from kgrec.project import Project
    from kgrec.templates.results import Recommendations
    from kgrec.workflows.api.arguments import Asking

_ASKED = (
    "wish",
    "require",
    "liked",
    "n",
    "candidates",
    "match",
    "model",
    "explainer",
    "style",
    "tone",
    "counterfactuals",
    "paths",
)


def _asking(context: typer.Context) -> "Asking":
    """The options that go to the project under their own names."""
    given = {name: context.params.get(name) for name in _ASKED}
    return cast("Asking", {name: value for name, value in given.items() if value is not None})


def _show(
    context: typer.Context, opened: "Project", title: str, result: "Recommendations", **asked: Any
) -> None:
    from kgrec.workflows.batch.output import Output

    given = context.params
    out, charts = (None if given[name] is None else Path(given[name]) for name in ("out", "charts"))
    cover = partial(opened.report_cover, title, given | asked)
    tell(
        Output(given["format_"], out, charts, given["chart_format"], cover).write_one(result),
        charts,
    )


def _show_many(context: typer.Context, opened: "Project", **asked: Any) -> None:
    given = context.params
    where = {name: given[name] for name in ("charts", "chart_format", "workers", "scheduler")}
    tell(
        opened.write_lists(given["out"], format=given["format_"], **where, **asked), given["charts"]
    )


def _refuse_workers(context: typer.Context, many: str) -> None:
    for name in ("workers", "scheduler"):
        if context.params[name] is not None:
            raise KgrecError(f"--{name} is for many lists, with {many}. Drop it.")


def recommend(
    context: typer.Context,
    user: options.User = None,
    all_users: Annotated[bool, typer.Option("--all-users", help="A list for every user.")] = False,
    text: options.Text = None,
    queries: Annotated[
        Path | None, options.file_option("Many texts: id, and title, abstract, keywords or text.")
    ] = None,
    n: options.Length = None,
    wish: options.Wishes = None,
    require: options.Requirements = None,
    liked: options.Liked = None,
    candidates: options.Candidates = None,
    match: options.Match = "ontology",
    model: options.Model = None,
    explainer: options.Explainer = "template",
    style: options.Style = "default",
    tone: options.Tone = "neutral",
    counterfactuals: options.Counterfactuals = False,
    paths: options.Paths = False,
    no_explain: Annotated[bool, typer.Option("--no-explain", help="Just the list.")] = False,
    format_: options.OutputFormat = "text",
    out: options.Out = None,
    charts: options.Charts = None,
    chart_format: options.ChartFormat = "png",
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    project: options.ProjectOption = options.DEFAULT_PROJECT,
) -> None:
    """List the best items, each with its reasons.

    \b
    kgrec recommend --user u7 --charts charts
    kgrec recommend --require 'price<=30000' --wish 'seats>=7' --wish eco-friendly
    kgrec recommend --all-users --format csv --out lists.csv
    kgrec recommend --text 'Gait in children with cerebral palsy'
    """
    if sum([all_users or user is not None, text is not None, queries is not None]) > 1:
        raise KgrecError("A list is for users, for --text or for --queries. Give only one of them.")
    if all_users and (user is not None or liked):
        raise KgrecError("--all-users can't go with --user or --liked. Drop one of them.")
    if charts and no_explain:
        raise KgrecError("Charts are drawn from explanations. Drop --no-explain or --charts.")
    opened, asking, text = kgrec.Project(project), _asking(context), options.read_text(text)
    asking["explain"] = not no_explain
    if all_users or queries:
        _show_many(context, opened, queries=queries, **asking)
    else:
        _refuse_workers(context, "--all-users or --queries")
        result = opened.recommend(user, text=text, **asking)
        _show(context, opened, "Recommendations", result, text=text)


def explain(
    context: typer.Context,
    item: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="The item to explain. Repeat for more.")
    ] = None,
    lists: Annotated[
        Path | None, options.file_option("Another recommender's user_id, item_id and rank.")
    ] = None,
    user: options.User = None,
    n: options.Length = None,
    wish: options.Wishes = None,
    require: options.Requirements = None,
    liked: options.Liked = None,
    match: options.Match = "ontology",
    model: options.Model = None,
    explainer: options.Explainer = "template",
    style: options.Style = "default",
    tone: options.Tone = "neutral",
    counterfactuals: options.Counterfactuals = False,
    paths: options.Paths = False,
    format_: options.OutputFormat = "text",
    out: options.Out = None,
    charts: options.Charts = None,
    chart_format: options.ChartFormat = "png",
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    project: options.ProjectOption = options.DEFAULT_PROJECT,
) -> None:
    """Say how any item, or another recommender's lists, fit a user or some wishes.

    \b
    kgrec explain --item 412 --user u7 --format table
    kgrec explain --lists theirs.csv --format json
    """
    opened = kgrec.Project(project)
    if item and not lists:
        _refuse_workers(context, "--lists")
        _show(context, opened, "Explanations", opened.explain(item, user, **_asking(context)))
    elif lists and not item:
        _show_many(context, opened, lists=lists, users=user, **_asking(context))
    else:
        raise KgrecError("Say what to explain, with either --item or --lists.")


def why_not(
    context: typer.Context,
    item: Annotated[str, typer.Option(metavar="ID", help="The item that you expected.")],
    user: options.User = None,
    n: options.Length = None,
    wish: options.Wishes = None,
    require: options.Requirements = None,
    liked: options.Liked = None,
    candidates: options.Candidates = None,
    match: options.Match = "ontology",
    model: options.Model = None,
    tone: options.Tone = "neutral",
    format_: options.OutputFormat = "text",
    out: options.Out = None,
    charts: options.Charts = None,
    chart_format: options.ChartFormat = "png",
    project: options.ProjectOption = options.DEFAULT_PROJECT,
) -> None:
    """Say why recommend leaves an item out, and give the nearest alternative.

    \b
    kgrec why-not --item 412 --user u7
    """
    opened = kgrec.Project(project)
    _show(context, opened, "Why not?", opened.why_not(item, user, **_asking(context)))
