"""The options that several commands share."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from kgrec.errors import KgrecError

DEFAULT_PROJECT = Path("kgrec-project")


def file_option(help_: str) -> Any:
    return typer.Option(metavar="FILE", help=help_, show_default=False)


ProjectOption = Annotated[
    Path, typer.Option("--project", metavar="DIR", help="The project's folder.")
]
User = Annotated[
    str | None, typer.Option(metavar="ID", help="Use this user's history and stored wishes.")
]
Wishes = Annotated[
    list[str] | None,
    typer.Option(
        "--wish",
        metavar="EXPR",
        help="A soft wish: 'seats>=7', 'mileage<=40000mi', fuel=diesel,hybrid, or a class such "
        "as eco-friendly. Repeat for more, and quote < and >.",
    ),
]
Requirements = Annotated[
    list[str] | None,
    typer.Option(
        "--require",
        metavar="EXPR",
        help="A hard limit, written like a wish. An unknown value fails it.",
    ),
]
Liked = Annotated[
    list[str] | None,
    typer.Option(metavar="ID", help="An item that the person liked. Repeat for more."),
]
Match = Annotated[
    Literal["ontology", "triple"],
    typer.Option(help="Match by class trees and scales, or by the similarity of triples."),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Use this model in place of the one last trained. For a text, default or subprofiles.",
    ),
]
OutputFormat = Annotated[
    Literal["text", "table", "json", "csv", "html"],
    typer.Option("--format", help="json is one line for each user."),
]
FiguresFormat = Annotated[
    Literal["table", "json", "csv"], typer.Option("--format", help="How to print it.")
]
Out = Annotated[Path | None, file_option("Write to this file in place of standard output.")]
Workers = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Processes for many lists. By default, one a core."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://10.0.0.5:8786."),
]
Charts = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Save each item's charts in this folder.")
]
ChartFormat = Annotated[Literal["png", "svg"], typer.Option(help="The charts' file type.")]
Length = Annotated[int | None, typer.Option("-n", help="The length of the list, 10 by default.")]
Candidates = Annotated[Path | None, file_option("Rank only the items in its item_id column.")]
Explainer = Annotated[
    Literal["template", "eper"],
    typer.Option(help="eper generates a sentence from reviews, after `kgrec eper train`."),
]
Style = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="default, user-based, item-based, popularity, content, content-nonpersonal, "
        "content-random, hybrid-peer, hybrid-self, hybrid-peer-user or hybrid-self-user.",
    ),
]
Tone = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="neutral, formal, attractive, humorous, romantic, simple, auto, or one in the "
        "project's tones folder.",
    ),
]
Counterfactuals = Annotated[
    bool, typer.Option("--counterfactuals", help="Find a small change that would drop each item.")
]
Paths = Annotated[
    bool,
    typer.Option("--paths", help="Give paths from the history to each item. --charts draws them."),
]
Text = Annotated[
    str | None, typer.Option(help="Find items for this text. - reads it from standard input.")
]
OtherLists = Annotated[
    list[Path] | None, file_option("Another system's user_id, item_id and rank, to score.")
]
Split = Annotated[
    Literal["time", "latest", "random"] | None,
    typer.Option(help="The log's end (if dated, the default), each user's latest, or random rows."),
]
TestShare = Annotated[float, typer.Option(metavar="SHARE", help="Of the log.")]
Test = Annotated[
    Path | None, file_option("Test on these interactions, and learn from the whole log.")
]
Cutoffs = Annotated[
    list[int] | None, typer.Option("-k", help="The list length, 10 by default. Repeat for more.")
]
Seed = Annotated[int, typer.Option(min=0, help="For the split, samples and bootstrap.")]


def read_text(text: str | None) -> str | None:
    if text != "-":
        return text and os.fsencode(text).decode(errors="replace")
    if sys.stdin is None:
        raise KgrecError("--text - reads standard input, which is closed. Give the text itself.")
    return sys.stdin.buffer.read().decode(errors="replace")
