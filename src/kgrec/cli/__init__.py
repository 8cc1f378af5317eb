"""The command line. It only parses and formats; `kgrec.project` does the work."""

import atexit
import gc
import sys

import typer

from kgrec import extras
from kgrec.cli import ask, eper, graph, inspect, measure, prepare, report, serve, study
from kgrec.errors import KgrecError

app = typer.Typer(
    help="Recommend items from a knowledge graph, and say truthfully why.\n\n"
    "Start with `kgrec demo`, or with `kgrec build-kg` and then `kgrec recommend`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    prepare.demo,
    prepare.build_kg,
    prepare.update,
    prepare.train,
    ask.recommend,
    ask.explain,
    ask.why_not,
    report.report,
    serve.serve,
    measure.evaluate,
    inspect.prove,
    inspect.check,
    graph.query,
    graph.export,
):
    app.command()(command)
app.add_typer(eper.app, name="eper")
app.add_typer(study.app, name="study")


def main() -> None:
    extras.owns_process = True
    # Otherwise Python's last act is to search every library's objects for cycles, for 0.2 s.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8")
    try:
        app(prog_name="kgrec")
    except KgrecError as error:
        from kgrec.templates.plain import one_line

        print(f"Error: {one_line(str(error))}", file=sys.stderr)
        sys.exit(2)
