"""Times an update of 1% of a simulated market against building and training it, and then
kills writers at random moments.

    python -m benchmarks.update [ITEMS] [KILLS]
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

import kgrec
from benchmarks.measuring import kgrec_command, run_kgrec
from kgrec.demo.market import simulate_market


def seconds(*arguments: object) -> float:
    return run_kgrec(*arguments).seconds


def write_market(folder: Path, items: int) -> None:
    """In today.csv a third of a percent is sold, as much is new, and as much is cheaper."""
    market = simulate_market(users=items // 25, vehicles=items, interactions=4 * items)
    third, vehicles = max(items // 300, 1), market.vehicles
    new = vehicles[:third].with_columns(pl.col("item_id") + items)
    cheaper = vehicles[third : 2 * third].with_columns(pl.col("price_eur") - 100)
    vehicles.write_csv(folder / "items.csv")
    pl.concat([new, cheaper, vehicles[2 * third :]]).write_csv(folder / "today.csv")
    market.interactions.write_csv(folder / "log.csv")


def time_update(folder: Path) -> None:
    project = "--project", folder / "project"
    log = "--interactions", folder / "log.csv"
    build = seconds("build-kg", "--items", folder / "items.csv", *log, *project)
    train = seconds("train", *project)
    update = seconds("update", "--items", folder / "today.csv", *project)
    share = update / (build + train)
    print(f"build {build:.1f} s, train {train:.1f} s, update {update:.1f} s: {share:.0%} of both")


def kill_writers(folder: Path, kills: int) -> None:
    good, victim = folder / "good", folder / "victim"
    tables = "--items", folder / "today.csv", "--interactions", folder / "log.csv"
    seconds("build-kg", "--items", folder / "items.csv", *tables[2:], "--project", good)
    writers = [("build-kg", *tables), ("update", *tables[:2]), ("train", "--model", "most-popular")]

    def answer() -> object:
        project = kgrec.Project(victim, progress=False)
        return project.recommend("u1", wish="eco-friendly", n=999, model="most-popular").to_dict()

    def reset() -> None:
        shutil.rmtree(victim, ignore_errors=True)
        shutil.copytree(good, victim)

    reset()
    answers, durations = [answer()], []
    for writer in writers:
        reset()
        durations.append(seconds(*writer, "--project", victim))
        answers.append(answer())
    chance, killed, intact = random.Random(0), 0, 0
    while killed < kills:
        reset()
        at = killed % len(writers)
        process = subprocess.Popen(
            kgrec_command(*writers[at], "--project", victim),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        # The first half is start-up, which writes nothing.
        time.sleep(durations[at] * chance.uniform(0.5, 1))
        process.kill()
        if process.wait() != 0:
            killed += 1
            intact += answer() in (answers[0], answers[at + 1])
    print(f"{intact} of {killed} killed writers left the old project or the new one")


if __name__ == "__main__":
    size, kill_count = (*map(int, sys.argv[1:]), *(50_000, 50)[len(sys.argv) - 1 :])
    with tempfile.TemporaryDirectory() as large, tempfile.TemporaryDirectory() as small:
        write_market(Path(large), size)
        time_update(Path(large))
        write_market(Path(small), 500)
        kill_writers(Path(small), kill_count)
