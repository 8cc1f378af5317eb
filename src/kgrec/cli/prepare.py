"""The commands that make a project: demo, build-kg, update and train."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import kgrec
from kgrec.cli.options import DEFAULT_PROJECT, ProjectOption, Scheduler, file_option
from kgrec.cli.output import tell
from kgrec.errors import NeedsConfirmationError


def demo(
    project: ProjectOption = Path("kgrec-demo"),
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another market.")] = 0,
) -> None:
    """Try it all on a simulated used-car market, offline."""
    from kgrec.demo.run import DEMO_QUESTIONS
    from kgrec.workflows.batch.output import Output

    typer.echo(
        "This market is simulated: the makes are real, the listings, buyers and reviews are not.\n"
    )
    built = kgrec.build_demo(project, seed=seed)
    output = Output(charts=project / "charts")
    for heading, question in DEMO_QUESTIONS:
        typer.echo(f"== {heading}\n")
        tell(output.write_one(built.recommend(**question)), output.charts)
    typer.echo(f"Now try: kgrec recommend --project {project} --user u42 --format table")


def build_kg(
    items: Annotated[Path | None, file_option("One row for each item, with any columns.")] = None,
    interactions: Annotated[
        Path | None, file_option("user_id, item_id, and perhaps rating and timestamp.")
    ] = None,
    wishes: Annotated[
        Path | None,
        file_option("user_id, then columns such as price_max and fuel, or wish and require."),
    ] = None,
    facts: Annotated[Path | None, file_option("subject, predicate, object.")] = None,
    users: Annotated[Path | None, file_option("user_id, then any attributes.")] = None,
    reviews: Annotated[
        Path | None, file_option("user_id, item_id, rating, then text, or sentence and feature.")
    ] = None,
    documents: Annotated[
        Path | None, file_option("item_id or venue, and any of title, abstract, keywords, text.")
    ] = None,
    rdf: Annotated[
        list[Path] | None,
        file_option("Items, users, interactions or wishes as RDF. Repeat for more."),
    ] = None,
    ontology: Annotated[
        list[Path] | None, file_option("Your own classes and rules, in OWL, RDFS or SWRL.")
    ] = None,
    rules: Annotated[
        list[Path] | None, file_option("A rule as a SPARQL CONSTRUCT query. Repeat for more.")
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Read the RDF from a SPARQL endpoint.")
    ] = None,
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Build the knowledge graph from tables or RDF.

    It works out what each column means, prints that, and writes it to kgrec.toml for you to
    correct. Given no data, it builds again from the project's own, with your edits.
    """
    report = kgrec.Project(project).build_kg(
        items=items,
        interactions=interactions,
        wishes=wishes,
        facts=facts,
        users=users,
        reviews=reviews,
        documents=documents,
        rdf=rdf or (),
        ontology=ontology or (),
        rules=rules or (),
        endpoint=endpoint,
    )
    typer.echo(report)


def update(
    items: Annotated[
        Path | None, file_option("All of today's items. Those missing count as sold.")
    ] = None,
    facts: Annotated[Path | None, file_option("All of today's facts.")] = None,
    interactions: Annotated[Path | None, file_option("New rows for the log.")] = None,
    wishes: Annotated[
        Path | None, file_option("Replaces the wishes of the users that it names.")
    ] = None,
    documents: Annotated[Path | None, file_option("All of today's documents.")] = None,
    rdf: Annotated[list[Path] | None, file_option("All of today's RDF. Repeat for more.")] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Go ahead even if most items would go.")
    ] = False,
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Take in today's listings, interactions or wishes, without retraining."""
    run = partial(
        kgrec.Project(project).update,
        items=items,
        facts=facts,
        interactions=interactions,
        wishes=wishes,
        documents=documents,
        rdf=rdf or (),
    )
    try:
        typer.echo(run(yes=yes))
    except NeedsConfirmationError as error:
        if not (sys.stdin and sys.stdin.isatty() and typer.confirm(f"{error} Go ahead?", err=True)):
            raise
        typer.echo(run(yes=True))


def train(
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="default, entity2rec, entity2rec-2017, transe, transh, transr, wrmf, bpr-mf, "
            "biased-mf, item-knn or most-popular.",
        ),
    ] = "default",
    scheduler: Scheduler = None,
    project: ProjectOption = DEFAULT_PROJECT,
) -> None:
    """Train the ranker, and show which features matter.

    recommend trains by itself when there is no model yet. Settings go under [train] in kgrec.toml.
    """
    typer.echo(kgrec.Project(project).train(model, scheduler=scheduler))
