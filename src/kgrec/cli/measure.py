"""The command that measures how good the lists, and their explanations, are."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import kgrec
from kgrec.cli import options
from kgrec.cli.output import show, show_csv
from kgrec.errors import KgrecError

if TYPE_CHECKING:
    from kgrec.evaluation.explanations.report import ExplanationEvaluation
    from kgrec.evaluation.report import Evaluation


def evaluate(
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Repeat to compare. By default the one in use, and most-popular."
        ),
    ] = None,
    lists: options.OtherLists = None,
    split: options.Split = None,
    test_share: options.TestShare = 0.2,
    test: options.Test = None,
    k: options.Cutoffs = None,
    seed: options.Seed = 0,
    save_split: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write train.csv and test.csv here.")
    ] = None,
    plot: Annotated[
        Path | None, options.file_option("Save the first model's feature importance as PNG or SVG.")
    ] = None,
    explanations: Annotated[
        bool, typer.Option("--explanations", help="Measure the explanations in place of the lists.")
    ] = False,
    style: options.Style = "default",
    tone: options.Tone = "neutral",
    users: Annotated[
        int, typer.Option(metavar="N", help="With --explanations, how many users to sample.")
    ] = 50,
    format_: options.FiguresFormat = "table",
    project: options.ProjectOption = options.DEFAULT_PROJECT,
) -> None:
    """Measure lists on held-out rows of your own log, or their explanations.

    \b
    kgrec evaluate --model default --model wrmf --plot importance.png
    kgrec evaluate --test next-week.csv --lists theirs.csv
    kgrec evaluate --explanations --style item-based
    """
    if explanations:
        if any((lists, split, test, save_split, plot, (model or [])[1:], (k or [])[1:])):
            raise KgrecError(
                "--explanations measures one --model at one -k, on the whole log. Leave out "
                "--lists, --split, --test, --save-split, --plot and any repeats."
            )
        measured = kgrec.Project(project).evaluate_explanations(
            style, tone=tone, users=users, k=(k or [10])[0], model=(model or [""])[0], seed=seed
        )
        _show(measured, format_)
        return
    if (style, tone) != ("default", "neutral"):
        raise KgrecError("--style and --tone don't change the lists. Add --explanations.")
    if plot:
        from kgrec.templates.pictures import format_of

        format_of(plot)  # refused before the training, not after it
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
    _show(result, format_, result.notes)
    if plot:
        result.save_importance_plot(plot)


def _show(
    result: "Evaluation | ExplanationEvaluation", format_: str, notes: tuple[str, ...] = ()
) -> None:
    if format_ == "csv":
        rows = result.rows()
        show_csv([rows[0], *(row.values() for row in rows)], notes)
    else:
        show(result, format_)
