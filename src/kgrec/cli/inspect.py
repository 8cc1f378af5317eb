"""The commands that examine the reasoning: prove and check."""

from typing import Annotated, Literal

import typer

import kgrec
from kgrec.cli.options import DEFAULT_PROJECT, ProjectOption
from kgrec.cli.output import show

_Format = Annotated[Literal["text", "json"], typer.Option("--format", help="How to print it.")]


def prove(
    subject: Annotated[str, typer.Argument(help="An id, a prefixed name or an IRI.")],
    predicate: Annotated[str, typer.Argument(help="A property, or 'a' for a class.")],
    object_: Annotated[str, typer.Argument(metavar="OBJECT", help="A class, a thing or a value.")],
    format_: _Format = "text",
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Show why a fact holds, down to stated facts.

    \b
    kgrec prove 412 a eco-friendly
    """
    proof = kgrec.Project(project).prove(subject, predicate, object_)
    show(proof, format_)


def check(format_: _Format = "text", project: ProjectOption = DEFAULT_PROJECT) -> None:
    """List contradictions with their facts, and skipped axioms.

    With the owl extra and Java, HermiT judges the ontology too. The exit status is 1 if
    anything contradicts.
    """
    report = kgrec.Project(project).check()
    show(report, format_)
    raise typer.Exit(0 if report.is_sound else 1)
