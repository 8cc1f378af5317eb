"""A Dask cluster, as an executor for a batch's parts and as workers for training's jobs."""

import logging
import os
import re
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kgrec.errors import KgrecError
from kgrec.workflows.distributed.parcels import Parcel, pack, run_packed, unpack

_ADDRESS = re.compile(r"((tcp|tls)://)?[^\s/]+:\d{1,5}")
_CONNECT_SECONDS = 3
_FIRST_WORKER_SECONDS = 3
# Long enough for a dead worker to be replaced.
_NO_WORKER_SECONDS = 60


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._shared: dict[int, object] = {}
        self._parcels: dict[int, Any] = {}
        self._refers_to: dict[str, set[int]] = {}

    def size(self) -> int:
        with self._connection():
            return sum(self._client.nthreads().values())

    def submit(self, call: Callable[[], Any]) -> Any:
        return self._submit("part", _run_part, pack(call, {})[0])

    def take_back(self, future: Any) -> bool:
        """The workers do it all, since this machine may be a small one."""
        return False

    def share(self, *large: object) -> None:
        for each in large:
            number = len(self._shared)
            self._shared[number] = each
            # As a task, which the scheduler can run again if the worker that holds it dies.
            self._parcels[number] = self._submit("data", Parcel, pack(each, {})[0])

    def start(self, job: Callable[[], Any]) -> Any:
        return self._job("fit", job, None)

    def after(self, tasks: Sequence[Any], job: Callable[[list[Any]], Any]) -> Any:
        return self._job("label", job, [*tasks])

    def result(self, task: Any) -> Any:
        from distributed import KilledWorker

        self._wait_for(task)
        with self._connection():
            try:
                packed = task.result()
            except KilledWorker:
                raise KgrecError(
                    f"One task killed several of the workers at {self._address} in turn. See "
                    "their logs: they probably need a higher --memory-limit."
                ) from None
        return unpack(packed, self._shared)

    def check_versions(self) -> None:
        with self._connection():
            # These functions are the standard library's, so they run where there is no kgrec.
            found = self._client.run(version, "kgrec", on_error="return")
            try:
                found[self._address] = self._client.run_on_scheduler(version, "kgrec")
            except ImportError:
                found[self._address] = None
        for place, theirs in found.items():
            _check_version(place, theirs if isinstance(theirs, str) else None, version("kgrec"))

    def check_sees(self, folder: Path, project: Path) -> None:
        with self._connection():
            found = self._client.run(os.access, str(folder), os.R_OK | os.X_OK, on_error="ignore")
        for worker in (worker for worker, sees in found.items() if not sees):
            raise KgrecError(
                f"The Dask worker {worker} can't see the project {project}. A batch needs it on a "
                "shared file system, at that path on every worker."
            )

    def tell_workers(self, function: Callable[[], None]) -> None:
        with suppress(KgrecError), self._connection():
            self._client.run(function, on_error="ignore")

    def _job(self, name: str, job: Callable[..., Any], tasks: list[Any] | None) -> Any:
        packed, used = pack(job, self._shared)
        used = used.union(*(self._refers_to[task.key] for task in tasks or ()))
        parcels = {number: self._parcels[number] for number in used}
        task = self._submit(name, run_packed, packed, parcels, tasks)
        self._refers_to[task.key] = used
        return task

    def _submit(self, name: str, function: Callable[..., Any], *arguments: object) -> Any:
        key = f"kgrec-{name}-{uuid.uuid4().hex}"
        with self._connection(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(_checked, version("kgrec"), function, *arguments, key=key)

    def _wait_for(self, task: Any) -> None:
        """Dask itself would wait for ever once the last worker is gone."""
        last_seen = time.monotonic()
        while not task.done():
            with self._connection(), suppress(TimeoutError):
                task.exception(timeout=2)  # which waits, without fetching a result
            if task.done() or self.size():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > _NO_WORKER_SECONDS:
                raise KgrecError(
                    f"The Dask scheduler at {self._address} has had no workers for "
                    f"{_NO_WORKER_SECONDS} seconds. Start some, and run the same command again."
                )

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except (OSError, CancelledError) as error:
            if isinstance(error, OSError) and error.filename:  # a task's own
                raise
            raise KgrecError(
                f"The connection to the Dask scheduler at {self._address} was lost. When it is "
                "back, run the same command again."
            ) from None


def _checked(expected: str, function: Callable[..., Any], *arguments: object) -> Any:
    """For a worker that joined after the first check."""
    from distributed import get_worker

    _check_version(get_worker().address, version("kgrec"), expected)
    return function(*arguments)


def _check_version(place: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        raise KgrecError(
            f"Dask at {place} has {f'kgrec {theirs}' if theirs else 'no kgrec'}, and this is "
            f"{ours}. Install the same version for the scheduler and every worker."
        )


def _run_part(call: bytes) -> bytes:
    from kgrec.workflows.learnt.artefacts import NotLearntError

    try:
        return pack(unpack(call, {})(), {})[0]
    except NotLearntError:
        return pack(None, {})[0]


@contextmanager
def connected(address: str | None) -> Iterator[Cluster | None]:
    if address is None:
        yield None
        return
    if find_spec("distributed") is None:
        raise KgrecError(
            """--scheduler needs Dask. Run `pip install "dask[distributed]"`, or """
            """`pip install ".[dask]"` in kgrec's source folder."""
        )
    # Given anything else, Dask might start a cluster of its own.
    if not (isinstance(address, str) and _ADDRESS.fullmatch(address)):
        raise KgrecError(
            f"{address!r} is no scheduler's address. Write it as tcp://HOST:PORT or tls://HOST:PORT."
        )
    with _client(address) as client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise KgrecError(
                f"The Dask scheduler at {address} has no workers. Start some with `dask worker "
                f"{address} --nthreads 1`."
            ) from None
        cluster = Cluster(client, address)
        cluster.check_versions()
        yield cluster


@contextmanager
def _client(address: str) -> Iterator[Any]:
    import distributed

    connect: Callable[..., Any] = partial(distributed.Client, address, set_as_default=False)
    try:
        # Only the first try is impatient. Later, a scheduler may be busy for longer.
        connect(timeout=_CONNECT_SECONDS).close()
        client = connect()
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise KgrecError(
            f"No Dask scheduler answers at {address} ({str(error).strip()}). Check the address, "
            "and for tls:// Dask's own settings, or start one with `dask scheduler`."
        ) from None

    def is_shown(record: logging.LogRecord) -> bool:
        """A lost scheduler gets one message of ours, in place of Dask's tracebacks."""
        return bool(client.status == "running")

    log = logging.getLogger("distributed.client")
    log.addFilter(is_shown)
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close()
        log.removeFilter(is_shown)
