"""Users a second in a batch: on one core and on all, and on one Dask worker and on two.

python -m benchmarks.batch PROJECT [SECONDS]

"Whole" is the command, start-up included. "Warm" repeats the users for about SECONDS of one
core's work, and times the second half of the parts, by when the workers have started.
"""

import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import kgrec
from kgrec.progress import Progress
from kgrec.workflows.batch.processes import core_count
from tests.batch.clusters import local_dask

SECONDS = 20
TRIAL_USERS = 1024


class Clock(Progress):
    @contextmanager
    def stage(self, description, total=None):
        self.ticks = []
        yield lambda lists: self.ticks.append((time.perf_counter(), lists))

    def rate(self):
        (start, _), *later = self.ticks[len(self.ticks) // 2 :]
        return sum(lists for _, lists in later) / (later[-1][0] - start)


def whole_rate(project, out, explain):
    asked = "--all-users", "--format", "json", "--out", out, "--project", project.path
    command = [sys.executable, "-m", "kgrec", "recommend", *asked]
    start = time.perf_counter()
    subprocess.run(command + ["--no-explain"] * (not explain), check=True, capture_output=True)
    return len(project.users) / (time.perf_counter() - start)


def warm_rate(project, out, count, **options):
    project._progress, project._opened = Clock(), None
    project.write_lists(out, users=islice(cycle(project.users), count), **options)
    return project._progress.rate()


def main(project, seconds, out):
    counts = {}
    for explain in (True, False):
        trial = warm_rate(project, out, TRIAL_USERS, explain=explain, workers=1)
        counts[explain] = count = max(int(trial * seconds), TRIAL_USERS)
        one, every = (warm_rate(project, out, count, explain=explain, workers=n) for n in (1, None))
        print(
            f"{explain=}: whole {whole_rate(project, out, explain):,.0f} users/s; warm {one:,.0f} "
            f"on 1 core and {every:,.0f} on {core_count()}, {every / one:.2f} times",
            flush=True,
        )
    rates = []
    with local_dask(workers=0) as dask:
        for _ in range(2):
            dask.add_workers(1)
            warm_rate(project, out, TRIAL_USERS, scheduler=dask.address)  # for their imports
            rates.append(warm_rate(project, out, counts[True], scheduler=dask.address))
    one, two = rates
    print(
        f"Dask, explained: warm {one:,.0f} on 1 worker and {two:,.0f} on 2, {two / one:.2f} times"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        seconds = float(sys.argv[2]) if sys.argv[2:] else SECONDS
        main(kgrec.Project(sys.argv[1]), seconds, Path(folder) / "lists.json")
