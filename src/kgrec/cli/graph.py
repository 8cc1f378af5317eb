"""The commands that read a project's graph: query and export."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import kgrec
from kgrec.cli.options import DEFAULT_PROJECT, ProjectOption, file_option
from kgrec.errors import KgrecError


def query(
    sparql: Annotated[
        str | None, typer.Argument(metavar="SPARQL", help="SELECT, ASK, CONSTRUCT or DESCRIBE.")
    ] = None,
    file: Annotated[Path | None, file_option("Read the query from this file.")] = None,
    format_: Annotated[
        Literal["table", "json", "csv"],
        typer.Option("--format", help="json is the W3C's format for SPARQL results."),
    ] = "table",
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Run read-only SPARQL over the stated and inferred facts.

    The usual prefixes, and those of your own files, are declared already.

    \b
    kgrec query 'SELECT ?class (COUNT(*) AS ?n) { ?x a kgrec:Item, ?class } GROUP BY ?class'
    """
    from kgrec.kg.tables.reader import read_text

    if (sparql is None) == (file is None):
        raise KgrecError("Give one query: either its text, or --file.")
    text = read_text(file, "query") if file else sparql or ""
    sys.stdout.write(kgrec.Project(project).query(text).formatted(format_))


def export(
    out: Annotated[Path, file_option("The file to write.")],
    format_: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="turtle, rdfxml, ntriples, nquads, jsonld, graphml, word2vec or word2vec-binary. "
            "By default, the file's ending decides.",
        ),
    ] = None,
    stated_only: Annotated[
        bool, typer.Option("--stated-only", help="Leave out the inferred facts.")
    ] = False,
    relation: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose embeddings: feedback, or an attribute's."),
    ] = None,
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Write the graph as RDF or GraphML, or the items' embeddings.

    \b
    kgrec export --out cars.ttl
    kgrec export --out cars.graphml
    kgrec export --out fuel.vec --relation fuel
    """
    file = kgrec.Project(project).export(out, format_, stated_only=stated_only, relation=relation)
    typer.echo(f"Wrote {file}", err=True)
