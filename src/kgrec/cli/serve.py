"""The command that starts the HTTP service."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kgrec.cli import options
from kgrec.errors import KgrecError
from kgrec.extras import require_extra


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but this machine's own needs a token.")
    ] = "127.0.0.1",
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=64, help="Processes. By default, one for each core, up to 4."),
    ] = None,
    token_file: Annotated[
        Path | None,
        options.file_option("Holds the token that clients must send. Or set KGREC_TOKEN."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A name that clients reach it by, as through a proxy. Needs a token. Repeat for "
            "more.",
        ),
    ] = None,
    access_log: Annotated[
        bool, typer.Option("--access-log", help="Log each request's route, without ids or wishes.")
    ] = False,
    study: Annotated[
        Literal["styles", "tones"] | None, typer.Option(help="Serve a user study, and only that.")
    ] = None,
    answers: Annotated[Path | None, options.file_option("Where the study saves answers.")] = None,
    compare: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A style or tone for the study to show. Repeat for more."
        ),
    ] = None,
    project: options.ProjectOption = options.DEFAULT_PROJECT,
) -> None:
    """Answer over HTTP, with a page to try it on. It follows `kgrec update` without a restart.

    \b
    kgrec serve
    curl 'http://127.0.0.1:8000/recommend?user=u7&n=10'
    """
    require_extra("serve", "Serving", "fastapi", "uvicorn")
    if (study or answers or compare) and not (study and answers):
        raise KgrecError("A study needs both --study and --answers. Give them both.")
    from kgrec.service.page import StudyPlan
    from kgrec.service.server import run
    from kgrec.service.settings import Settings, read_token

    settings = Settings(
        project=project,
        host=host,
        port=port,
        allowed_hosts=allow_host or [],
        token=read_token(token_file),
        study=StudyPlan(study, answers, tuple(compare or ())) if study and answers else None,
        access_log=access_log,
    )
    run(settings, workers)
