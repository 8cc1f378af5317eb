"""Local worker processes, as an executor.

They are new interpreters that run `worker.py`. A fork would be unsafe once polars or OpenMP has
started threads, and multiprocessing's spawn would run the user's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any

from kgrec.recsys.runtime import ONE_THREAD, core_count
from kgrec.workflows.batch.memory import free_bytes

Call = Callable[[], Any]

# The thread that reads a pipe has to wait for the GIL each time that it is emptied.
_PIPE_BYTES = 2**20


def room_for_processes(bytes_each: int) -> int:
    """How many the cores and the free memory allow, this one included."""
    return max(min(core_count(), free_bytes() // bytes_each), 1)


class Processes:
    """A worker takes calls only once it has run `warm_up`, so none waits for a worker to start.

    A call that fails, or whose worker dies, gives None.
    """

    def __init__(self, count: int, warm_up: Call) -> None:
        self._calls: SimpleQueue[tuple[Future[Any], Call] | None] = SimpleQueue()
        self._workers: list[tuple[subprocess.Popen[bytes], Thread]] = []
        with suppress(OSError):  # fewer workers will do
            for _ in range(count):
                process = _start()
                thread = Thread(target=self._feed, args=(process, warm_up), daemon=True)
                self._workers.append((process, thread))
                thread.start()

    def size(self) -> int:
        return sum(thread.is_alive() for _, thread in self._workers)

    def submit(self, call: Call) -> "Future[Any]":
        future: Future[Any] = Future()
        if self.size():
            self._calls.put((future, call))
        return future

    def take_back(self, future: "Future[Any]") -> bool:
        return future.cancel()

    def result(self, future: "Future[Any]") -> Any:
        return future.result()

    def close(self) -> None:
        for process, _ in self._workers:
            process.kill()
            self._calls.put(None)
        for process, thread in self._workers:
            thread.join()
            with suppress(OSError), process:  # which closes its pipes
                process.wait()

    def _feed(self, process: "subprocess.Popen[bytes]", warm_up: Call) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):  # the worker has died
            _exchange(process, warm_up)
            for future, call in iter(self._calls.get, None):
                if future.set_running_or_notify_cancel():
                    answer = None
                    try:
                        answer = _exchange(process, call)
                    finally:
                        future.set_result(answer)


def _start() -> "subprocess.Popen[bytes]":
    search_path = os.pathsep.join(filter(None, sys.path))
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "kgrec.workflows.batch.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD | {"PYTHONPATH": search_path},
        start_new_session=True,  # Ctrl-C goes to the parent alone
    )
    if sys.platform == "linux" and process.stdout:
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return process


def _exchange(process: "subprocess.Popen[bytes]", call: Call) -> Any:
    assert process.stdin and process.stdout
    pickle.dump(pickle.dumps(call), process.stdin)
    process.stdin.flush()
    return pickle.load(process.stdout)
