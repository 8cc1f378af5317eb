"""Explained top-ten lists from `kgrec serve` under load, with an update in the middle.

python -m benchmarks.service DEMO_PROJECT [--requests 20000] [--connections 8] [--workers 2]

It works on a copy. The clients and the update share the machine's cores with the service.
"""

import argparse
import http.client
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import polars as pl
import psutil

import kgrec
from benchmarks.measuring import kgrec_command, serving

PARTS = 10
COMPARED_USERS = 40


def get(connection, path):
    connection.request("GET", path)
    response = connection.getresponse()
    return response.status, response.read()


def path_for(user):
    return f"/recommend?{urlencode({'user': user, 'n': 10})}"


class Load:
    """Each connection asks again as soon as it has its answer."""

    def __init__(self, port, users):
        self.port, self.waiting = port, iter(users)
        self.finished, self.errors = [], []

    def client(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        for user in self.waiting:
            start = time.perf_counter()
            try:
                status, body = get(connection, path_for(user))
                if status != 200 or body.count(b'"drivers":[{') != 10:
                    self.errors.append(f"{status} {body[:200]}")
            except (OSError, http.client.HTTPException) as error:
                self.errors.append(repr(error))
                connection.close()
            self.finished.append((start, time.perf_counter()))


def start_update(project):
    """A twentieth of the stock is sold."""
    stock = pl.read_csv(project / "simulated" / "vehicles.csv", infer_schema=False)
    stock.filter(pl.int_range(pl.len()) % 20 > 0).write_csv(today := project.parent / "today.csv")
    command = kgrec_command("update", "--items", today, "--project", project)
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def workers_of(server):
    children = psutil.Process(server.pid).children()
    return [c for c in children if "spawn_main" in c.cmdline()[-2]] or [psutil.Process(server.pid)]


def figures(rows):
    times = np.array(rows)
    median, slow, slowest = 1000 * np.percentile(times[:, 1] - times[:, 0], (50, 95, 100))
    rate = len(rows) / (times[:, 1].max() - times[:, 0].min())
    return f"{rate:4.0f} a second, median {median:3.0f}, p95 {slow:3.0f}, worst {slowest:4.0f} ms"


def measure(server, port, project, options):
    users, workers = kgrec.Project(project).users, workers_of(server)
    load = Load(port, random.Random(0).choices(users, k=options.requests))
    processor = sum(sum(worker.cpu_times()[:2]) for worker in workers)
    with ThreadPoolExecutor(options.connections) as pool:
        for _ in range(options.connections):
            pool.submit(load.client)
        for part in range(1, PARTS + 1):
            first, last = (options.requests * at // PARTS for at in (part - 1, part))
            while len(load.finished) < last:
                time.sleep(0.02)
            memory = " ".join(f"{worker.memory_info().rss / 1e6:.0f}" for worker in workers)
            print(f"{last:6,}: {figures(load.finished[first:last])}; workers hold {memory} MB")
            if part == PARTS // 2:
                print("        update starts")
                update = start_update(project)
    processor = sum(sum(worker.cpu_times()[:2]) for worker in workers) - processor
    print(f"   all: {figures(load.finished)}; {len(load.errors)} errors", *load.errors[:3])
    print(f"Workers' processor time for a request: {1000 * processor / options.requests:.1f} ms")
    if update.poll() is None:
        print("The update outlasted the requests. Ask for more, to measure the switch under load.")
    if update.wait():
        sys.exit("The update failed.")
    return users


def compare_with_serial(server, port, project, users, connections):
    for _ in workers_of(server):
        next(line for line in server.stderr if "Now serving" in line)

    def answer(user):
        return json.loads(get(http.client.HTTPConnection("127.0.0.1", port), path_for(user))[1])

    with ThreadPoolExecutor(connections) as pool:
        served = list(pool.map(answer, users))
    opened = kgrec.Project(project)
    same = sum(opened.recommend(u).to_dict() == s for u, s in zip(users, served, strict=True))
    print(f"After the update, {same} of {len(users)} concurrent answers equal serial ones.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("demo", type=Path)
    for name, default in (("--requests", 20_000), ("--connections", 8), ("--workers", 2)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(options.demo, Path(folder) / "project")
        with serving(project, options.workers) as (server, port):
            users = measure(server, port, project, options)
            compare_with_serial(server, port, project, users[:COMPARED_USERS], options.connections)
