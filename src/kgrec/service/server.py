"""Starting the workers, and what each does first."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import time
from contextlib import nullcontext
from importlib import import_module
from threading import Thread

import uvicorn
from fastapi import FastAPI

from kgrec.errors import KgrecError
from kgrec.project import Project
from kgrec.recsys.runtime import ONE_THREAD, default_threads
from kgrec.service.app import create_app
from kgrec.service.live import free_memory, log
from kgrec.service.settings import Settings
from kgrec.service.traffic import AccessLog, Rebalancing, queue_board

_SETTINGS_VARIABLE = "KGREC_SERVICE_SETTINGS"
_MOST_DEFAULT_WORKERS = 4
# LightGBM is told its number of threads, so only OMP_THREAD_LIMIT holds it back.
_MOST_HEADER_BYTES = 64_000


def run(settings: Settings, workers: int | None = None) -> None:
    """Until it is interrupted or terminated."""
    settings.check()
    port = _free_port(settings.host, settings.port)
    project = Project(settings.project)
    project.prepare()
    # A mistake in the project or the study is reported here once, and not by each worker.
    create_app(project, settings.study)
    del project
    free_memory()
    workers = workers or min(default_threads(), _MOST_DEFAULT_WORKERS)
    if workers > 1:
        os.environ.update(ONE_THREAD)
    Thread(target=_announce, args=(settings, port, workers), daemon=True).start()
    with queue_board() if workers > 1 else nullcontext() as board:
        _run_workers(settings.model_copy(update={"port": port, "queue_board": board}), workers)


def _run_workers(settings: Settings, workers: int) -> None:
    os.environ[_SETTINGS_VARIABLE] = settings.model_dump_json()
    uvicorn.run(
        f"{__name__}:worker_app",
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=workers,
        # The faster parser, httptools, reads headers of any length.
        http="h11",
        h11_max_incomplete_event_size=_MOST_HEADER_BYTES,
        ws="none",
        lifespan="on",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=30,
        timeout_worker_healthcheck=60,
    )


def worker_app() -> FastAPI:
    settings = Settings.model_validate_json(os.environ[_SETTINGS_VARIABLE])
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    project = Project(settings.project, progress=False)
    # A first question imports the libraries. Frozen, they are left out of garbage collections,
    # each of which would hold up requests for over 100 ms. Snapshots must stay collectable.
    project.for_serving().warm()
    import_module("gensim.models")  # or else the first update would, under load
    free_memory()
    gc.freeze()
    app = create_app(project, settings.study, token=settings.token, hosts=settings.hosts())
    if settings.access_log:
        app.add_middleware(AccessLog)
    if settings.queue_board:
        app.add_middleware(Rebalancing, live=app.state.live, board=settings.queue_board)
    if parent := multiprocessing.parent_process():
        Thread(target=_stop_with, args=(parent,), daemon=True).start()
    return app


def _stop_with(parent: multiprocessing.process.BaseProcess) -> None:
    """A worker that outlived a killed server would keep its port."""
    parent.join()
    signal.raise_signal(signal.SIGTERM)


def _free_port(host: str, port: int) -> int:
    """Tried before anything is loaded. Port 0 stands for any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as trial:
            return int(trial.getsockname()[1])
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise KgrecError(
            f"Can't listen on {host!r}, port {port}: {cause}. Choose another --port or --host."
        ) from None


def _announce(settings: Settings, port: int, workers: int) -> None:
    """Once the port is open, which is when a worker is warm."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    while True:
        try:
            socket.create_connection((host, port)).close()
            break
        except OSError:
            time.sleep(0.1)
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    also = "" if host == settings.host else " and this machine's other addresses"
    lines = [
        f"Serving on {address}{also} with {workers} worker{'s' * (workers > 1)}. Ctrl+C stops."
    ]
    if settings.study:
        lines.append(f"It shows only the study, and saves answers in {settings.study.answers}.")
    print(*lines, sep="\n", file=sys.stderr, flush=True)
