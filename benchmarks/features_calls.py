"""Calls a feature as a command, from Python and over HTTP, in the folder of its input files."""

import csv
import http.client
import json
import multiprocessing
import os
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import kgrec
from benchmarks.features_table import INTERFACES, Feature
from benchmarks.measuring import MemoryWatch, peak_of, run_kgrec, serving

# Warm calls stop once they have taken this long.
_WARM_SECONDS = 0.5
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["kgrec.project", "lightgbm", __name__])


class Cost(NamedTuple):
    seconds: float
    """Of the process, of the first call in Python, or of the first request."""
    warm_seconds: float | None
    peak_bytes: int


def _turns(feature: Feature) -> list[dict[str, Any]]:
    def filled(value: Any, turn: dict[str, str]) -> Any:
        if isinstance(value, list):
            return [filled(each, turn) for each in value]
        return value.format(**turn) if isinstance(value, str) else value

    return [
        {name: filled(value, turn) for name, value in feature.options.items()}
        for turn in _rows("turns.csv")
    ]


def _rows(file: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(file).read_text("utf-8").splitlines()))


def _first_and_warm(feature: Feature, call: Callable[..., object]) -> tuple[float, float | None]:
    seconds: list[float] = []
    for options in _turns(feature):
        start = time.perf_counter()
        call(**options)
        seconds.append(time.perf_counter() - start)
        if feature.is_long or sum(seconds[1:]) > _WARM_SECONDS:
            break
    return seconds[0], statistics.median(seconds[1:]) if seconds[1:] else None


def as_command(feature: Feature, project: Path) -> Cost:
    options = _turns(feature)[0]
    words = INTERFACES[feature.method][0].split()
    arguments = [options.pop(word[1:-1]) if word[0] == "<" else word for word in words]
    for name, given in options.items():
        flag = f"-{name}" if len(name) == 1 else f"--{name}"
        for value in given if isinstance(given, list) else [given]:
            arguments += [flag] if value is True else [flag, value]
    measured = run_kgrec(*arguments, "--project", project)
    return Cost(measured.seconds, None, measured.peak_bytes)


def in_python(feature: Feature, project: Path) -> Cost:
    """In a new process that has imported kgrec and LightGBM, and not yet opened the project."""
    with ProcessPoolExecutor(1, _FORKS) as pool:
        return pool.submit(_in_this_process, feature, project).result()


def _in_this_process(feature: Feature, folder: Path) -> Cost:
    project = kgrec.Project(folder, progress=False)

    def chart(**options: Any) -> bytes:
        return project.explain(**options)[0].explanation.chart_bytes()

    def call(**options: Any) -> None:
        owner = project if hasattr(project, feature.method) else kgrec
        answer = (chart if feature.method == "chart" else getattr(owner, feature.method))(**options)
        # Lists come lazily, and so do their words.
        for each in answer if isinstance(answer, Iterator) else [answer]:
            getattr(each, "to_dict", str)()

    with MemoryWatch(os.getpid()) as memory:
        times = _first_and_warm(feature, call)
    return Cost(*times, peak_of(memory, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))


@contextmanager
def service(project: Path) -> Iterator[Callable[[Feature], Cost]]:
    """Gives a function that times a feature's requests to one worker."""
    with serving(project, workers=1) as (server, port):
        yield partial(_over_http, server.pid, port)


def _over_http(pid: int, port: int, feature: Feature) -> Cost:
    connection, path = http.client.HTTPConnection("127.0.0.1", port), INTERFACES[feature.method][1]
    candidates = [row["item_id"] for row in _rows("candidates.csv")]

    def request(**options: Any) -> None:
        if "candidates" in options:
            body = json.dumps(options | {"candidates": candidates})
            connection.request("POST", path, body, {"Content-Type": "application/json"})
        else:
            fields = {"q" if name == "query" else name: value for name, value in options.items()}
            connection.request("GET", f"{path}?{urlencode(fields, doseq=True)}")
        response = connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise kgrec.KgrecError(f"{path} gave {response.status}: {answer.decode()}")

    with MemoryWatch(pid) as memory:
        times = _first_and_warm(feature, request)
    connection.close()
    return Cost(*times, memory.peak_bytes)
