"""A real Dask scheduler and its workers, as processes that listen on 127.0.0.1 alone."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
_NO_ROUTES = {f"DASK_DISTRIBUTED__{role}__HTTP__ROUTES": "[]" for role in ("SCHEDULER", "WORKER")}


def wait_until(is_so, seconds=60):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


class LocalDask:
    def __init__(self, folder):
        self._folder, self.processes, self.workers = folder, [], {}

    def connect(self):
        file = self._folder / "scheduler.json"
        self._start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)
        return self.client

    def add_workers(self, count):
        """`workers` has each one's process, by its address."""
        options = "--nthreads", 1, "--no-nanny", "--memory-limit", 0
        for _ in range(count):
            self._start("worker", self.address, *options, "--local-directory", self._folder)
        if count:
            self.client.wait_for_workers(len(self.workers) + count, timeout=60)
        by_id = {process.pid: process for process in self.processes}
        self.workers = {address: by_id[pid] for address, pid in self.client.run(os.getpid).items()}

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *_LOOPBACK]
        with (self._folder / "dask.log").open("ab") as log:
            process = subprocess.Popen(command, env=os.environ | _NO_ROUTES, stdout=log, stderr=log)
        self.processes.append(process)


@contextmanager
def local_dask(workers):
    with TemporaryDirectory() as folder:
        cluster = LocalDask(Path(folder))
        try:
            with cluster.connect():
                cluster.add_workers(workers)
                yield cluster
        finally:
            for process in cluster.processes:
                process.kill()
                process.wait()
