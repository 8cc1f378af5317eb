"""Times a child process, and finds the peak memory of it and its own children together."""

import contextlib
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

SAMPLE_SECONDS = 0.05
# Linux starts a child's peak at its parent's, so a small process stands between the two.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as costs:
    print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss, file=costs)
sys.exit(os.waitstatus_to_exitcode(status))
"""
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of processor, "
            f"{self.peak_bytes / 1e9:.2f} GB)"
        )


class CommandError(Exception):
    """Holds what the command wrote to standard error."""


class MemoryWatch:
    """Samples the resident memory of a process and its descendants. Shared pages count for each."""

    def __init__(self, pid: int) -> None:
        self.peak_bytes = 0
        self._root = psutil.Process(pid)
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        while True:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = self._root, *self._root.children(recursive=True)
                self.peak_bytes = max(self.peak_bytes, sum(p.memory_info().rss for p in family))
            if self._done.wait(SAMPLE_SECONDS):
                return


def peak_of(memory: MemoryWatch, maxrss: int) -> int:
    """The sampled sum or, if it is higher, the exact peak of the largest process."""
    return max(memory.peak_bytes, maxrss * MAXRSS_UNIT)


def kgrec_command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "kgrec", *map(str, arguments)]


@contextlib.contextmanager
def serving(project: Path, workers: int) -> Iterator[tuple["subprocess.Popen[str]", int]]:
    """The process of `kgrec serve`, once it answers, and its port."""
    options = "--host=127.0.0.1", "--port=0", f"--workers={workers}", "--project", project
    command = kgrec_command("serve", *options)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            announced = next(line for line in server.stderr if line.startswith("Serving"))
            yield server, int(re.search(r":(\d+)/", announced)[1])
        finally:
            server.terminate()


def run_kgrec(*arguments: object) -> Measured:
    return run(kgrec_command(*arguments))


def run(command: Sequence[str]) -> Measured:
    with tempfile.NamedTemporaryFile("r") as costs:
        launcher = [sys.executable, "-I", "-S", "-c", _LAUNCHER, costs.name, *command]
        pipe = subprocess.PIPE
        with (
            subprocess.Popen(launcher, stdout=pipe, stderr=pipe, text=True) as process,
            MemoryWatch(process.pid) as memory,
        ):
            output, errors = process.communicate()
        if process.returncode:
            raise CommandError(f"{' '.join(command)} failed:\n{errors}")
        seconds, cpu_seconds, largest = map(float, costs.read().split())
    return Measured(seconds, cpu_seconds, peak_of(memory, int(largest)), output)
