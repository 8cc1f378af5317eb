"""The command that writes a page to send to a colleague."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import kgrec
from kgrec.cli import options

_OWN = ("out", "project", "text")


def report(
    context: typer.Context,
    user: options.User = None,
    text: options.Text = None,
    n: options.Length = None,
    wish: options.Wishes = None,
    require: options.Requirements = None,
    liked: options.Liked = None,
    candidates: options.Candidates = None,
    match: options.Match = "ontology",
    explainer: options.Explainer = "template",
    style: options.Style = "default",
    tone: options.Tone = "neutral",
    counterfactuals: options.Counterfactuals = False,
    paths: options.Paths = False,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The list's model. In an evaluation, repeat to compare."),
    ] = None,
    lists: options.OtherLists = None,
    split: options.Split = None,
    test_share: options.TestShare = 0.2,
    test: options.Test = None,
    k: options.Cutoffs = None,
    seed: options.Seed = 0,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The page's file, or - for standard output.")
    ] = Path("kgrec-report.html"),
    project: options.ProjectOption = options.DEFAULT_PROJECT,
) -> None:
    """Write one HTML file of a list, or of an evaluation with feature importance.

    With a user, a text, wishes or liked items, it takes recommend's options. With none of
    them it evaluates, and takes evaluate's.

    \b
    kgrec report --user u7 --out u7.html
    kgrec report --require 'price<=30000' --wish 'seats>=7'
    kgrec report --model default --model wrmf
    """
    given = {
        option.name: value
        for option in context.command.params
        if option.name
        and option.name not in _OWN
        and (value := context.params[option.name]) not in (option.default, ())
    }
    file = None if str(out) == "-" else out
    page = kgrec.Project(project).report(text=options.read_text(text), out=file, **given)
    if file:
        print(f"Saved the report as {file}", file=sys.stderr)
    else:
        sys.stdout.write(page.html)
