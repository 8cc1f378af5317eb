"""Build, train, answer, batch and update on a simulated market, and on one a tenth of its size.

python -m benchmarks.scale FOLDER [ITEMS]    # about 40 minutes, and 6 GB in FOLDER
"""

import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import kgrec
from benchmarks.large_market import write_market
from benchmarks.measuring import Measured, run_kgrec
from benchmarks.recall import REQUIREMENTS

USERS = 300


def steps(data: Path, project: Path) -> dict[str, Measured]:
    def files(prefix: str, *kinds: str) -> list[object]:
        return [part for kind in kinds for part in (f"--{kind}", data / f"{prefix}{kind}.csv")]

    lists = "--format", "csv", "--out", project / "lists.csv"
    commands = {
        "build-kg": ("build-kg", *files("", "items", "interactions", "wishes")),
        "train": ("train",),
        "recommend --user": ("recommend", "--user", "u1"),
        "recommend --all-users --no-explain": ("recommend", "--all-users", "--no-explain", *lists),
        "recommend --all-users": ("recommend", "--all-users", *lists),
        "update": ("update", *files("next-", "items", "interactions")),
    }
    measured = {}
    for name, arguments in commands.items():
        measured[name] = run_kgrec(*arguments, "--project", project)
        print(f"{data.name} items, {name}: {cell(measured[name])}", file=sys.stderr, flush=True)
    return measured


def latencies(folder: Path) -> dict[str, list[float]]:
    """The median and 95th percentile, in milliseconds, for ten explained items as JSON data."""
    project, random = kgrec.Project(folder, progress=False), np.random.default_rng(0)
    users = random.choice(project.users, 3 * USERS, replace=False).reshape(3, -1).tolist()
    budgets = random.integers(5_000, 40_000, USERS).tolist()
    questions = {
        "warming up": [{"user": user} for user in users[0][:50]],
        "A user": [{"user": user} for user in users[1]],
        "A user, with requirements": [
            {"user": user, "require": REQUIREMENTS[1 + at % (len(REQUIREMENTS) - 1)]}
            for at, user in enumerate(users[2])
        ],
        "Wishes alone": [
            {"wish": [f"price<={budget}", "seats>=7", "eco-friendly"]} for budget in budgets
        ],
    }
    found = {}
    for name, asked in questions.items():
        times = []
        for question in asked:
            start = time.perf_counter()
            project.recommend(**question).to_dict()
            times.append(1000 * (time.perf_counter() - start))
        found[name] = np.percentile(times, (50, 95)).tolist()
    del found["warming up"]
    return found


def cell(measured: Measured) -> str:
    return f"{measured.seconds:,.1f} s, {measured.peak_bytes / 1e9:.2f} GB"


def main(folder: Path, items: int) -> None:
    runs, answers = [], []
    for size in (items // 10, items):
        data, project = folder / str(size), folder / str(size) / "project"
        shutil.rmtree(project, ignore_errors=True)
        # In a process of its own, so that this one holds no memory while others are measured.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as apart:
            if not (data / "items.csv").exists():
                apart.submit(write_market, data, size, seed=11).result()
            runs.append(steps(data, project))
            answers.append(apart.submit(latencies, project).result())
    print(f"| Command | {items // 10:,} items | {items:,} items | Time grows | Memory grows |")
    for name, small in runs[0].items():
        large = runs[1][name]
        growth = f"{large.seconds / small.seconds:.1f} | {large.peak_bytes / small.peak_bytes:.1f}"
        print(f"| `{name}` | {cell(small)} | {cell(large)} | {growth} |")
    print("\n| Question | Median and 95th percentile, for each size |")
    for name in answers[0]:
        cells = (" and ".join(f"{ms:.1f}" for ms in each[name]) + " ms" for each in answers)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000)
