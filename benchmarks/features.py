"""Time and peak memory of every feature, through each interface, on two simulated inputs.

python -m benchmarks.features [--small 2000] [--large 50000] [--only WORD]... [--folder DIR]

A command is timed as a whole process. Python's first call opens the project, with kgrec and
LightGBM imported. Warm calls and requests are medians, each for another user, item or text.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir
from importlib.util import find_spec
from pathlib import Path

from benchmarks.features_calls import Cost, as_command, in_python, service
from benchmarks.features_table import FEATURES, INTERFACES, Feature
from benchmarks.measuring import CommandError
from kgrec import KgrecError

Costs = dict[str, Cost | str]
"""By interface. Text is the message of a refusal."""

# Time may grow this much faster than the input, as 13-fold does for ten times the input.
_GROWTH = 1.3
# One warm question shouldn't cost more than this, nor grow by half as much as the input does.
_QUESTION_SECONDS = 0.1
# An interface stands out at twice the call beneath it, plus this for start-up or transport.
_OVERHEAD_SECONDS = {"CLI": 2.0, "HTTP": 0.01}


class Bench:
    """One size's input files and projects."""

    def __init__(self, folder: Path, servers: ExitStack, times_long_calls: bool) -> None:
        self._folder, self._servers, self._times_long_calls = folder, servers, times_long_calls
        self._served: dict[str, Callable[[Feature], Cost]] = {}

    def measure(self, feature: Feature) -> Costs:
        command, endpoint = INTERFACES[feature.method]
        ways = {
            "CLI": command and (lambda: self._run(feature, as_command)),
            "Python": (self._times_long_calls or not feature.is_long)
            and (lambda: self._run(feature, in_python)),
            "HTTP": endpoint and feature.http and (lambda: self._server(feature.project)(feature)),
        }
        costs: Costs = {}
        for interface, way in ways.items():
            try:
                if way:
                    costs[interface] = way()
            except (CommandError, KgrecError) as error:
                costs[interface] = str(error).strip().splitlines()[-1]
        return costs

    def _run(self, feature: Feature, call: Callable[[Feature, Path], Cost]) -> Cost:
        start = self._project(feature.project) if feature.project else None
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            copy = Path(scratch) / "project"
            if not feature.makes:
                return call(feature, start or copy)
            if start:
                shutil.copytree(start, copy)
            cost = call(feature, copy)
            if not (self._folder / feature.makes).exists():
                copy.rename(self._folder / feature.makes)
            return cost

    def _project(self, name: str) -> Path:
        if not (self._folder / name).exists():
            self._run(next(feature for feature in FEATURES if feature.makes == name), as_command)
        return self._folder / name

    def _server(self, name: str) -> Callable[[Feature], Cost]:
        if name not in self._served:
            self._served[name] = self._servers.enter_context(service(self._project(name)))
        return self._served[name]


def measure_size(
    folder: Path, size: int, features: list[Feature], times_long_calls: bool
) -> dict[str, Costs]:
    from benchmarks.features_inputs import write_inputs

    if not (folder / "turns.csv").exists():
        write_inputs(folder, size)
    (folder / "out").mkdir(exist_ok=True)
    print(f"\n## {size:,} items\n")
    print("| Feature | CLI | Python, first | Python, warm | HTTP | MB: CLI | Python | HTTP |")
    print("|---|" + "--:|" * 7)
    found = {}
    with chdir(folder), ExitStack() as servers:
        bench = Bench(folder, servers, times_long_calls)
        for feature in features:
            found[feature.name] = bench.measure(feature)
            print(f"| {feature.name} | {' | '.join(_cells(found[feature.name]))} |", flush=True)
    shutil.rmtree(folder / "out")
    return found


def _times(costs: Costs) -> dict[str, float | None]:
    cli, python, http = (_cost(costs, interface) for interface in ("CLI", "Python", "HTTP"))
    return {
        "CLI": cli and cli.seconds,
        "first call": python and python.seconds,
        "warm call": python and python.warm_seconds,
        "HTTP": http and http.warm_seconds,
    }


def _cost(costs: Costs, interface: str) -> Cost | None:
    return cost if isinstance(cost := costs.get(interface), Cost) else None


def _cells(costs: Costs) -> Iterator[str]:
    yield from (_duration(seconds) if seconds else "" for seconds in _times(costs).values())
    for cost in (costs.get(interface) for interface in ("CLI", "Python", "HTTP")):
        if isinstance(cost, Cost):
            yield f"{cost.peak_bytes / 1e6:,.0f}"
        else:
            yield "failed" if cost else ""


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.{int(seconds < 0.01)}f} ms"


def standing_out(feature: Feature, small: Costs, large: Costs, growth: float) -> Iterator[str]:
    for costs in (small, large):
        yield from (f"{way} failed: {cost}" for way, cost in costs.items() if isinstance(cost, str))
        times = _times(costs)
        for way, beneath in (("CLI", "first call"), ("HTTP", "warm call")):
            above, below = times[way], times[beneath]
            if above and below and above > 2 * below + _OVERHEAD_SECONDS[way]:
                yield f"{way} takes {_duration(above)}, and the {beneath} {_duration(below)}"
    before, after = _times(small), _times(large)
    is_question = INTERFACES[feature.method][1] is not None
    for way in before:
        if before[way] and after[way]:
            is_warm_question = is_question and way in ("warm call", "HTTP")
            grown = after[way] / before[way]
            if grown > growth * (0.5 if is_warm_question else _GROWTH):
                yield f"the time of the {way} grows {grown:.0f}-fold, to {_duration(after[way])}"
    if is_question and (warm := after["warm call"]) and warm > _QUESTION_SECONDS:
        yield f"a warm call takes {_duration(warm)}"
    for way in small:
        less, more = _cost(small, way), _cost(large, way)
        if less and more and more.peak_bytes > less.peak_bytes * growth / 2:
            yield f"memory by {way} grows {more.peak_bytes / less.peak_bytes:.0f}-fold"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=2000, help="items, at least 1000; 0 skips it")
    parser.add_argument("--large", type=int, default=50_000, help="likewise")
    parser.add_argument("--only", action="append", help="features whose names hold this")
    parser.add_argument("--folder", type=Path, help="keeps inputs and projects for the next run")
    parser.add_argument("--thorough", action="store_true", help="long jobs from Python too")
    options = parser.parse_args()
    features = [f for f in FEATURES if any(word in f.name for word in options.only or [""])]
    if not find_spec("torch"):
        print("EPER is skipped, since torch is not installed.", file=sys.stderr)
        features = [feature for feature in features if not feature.name.startswith("eper")]
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.folder or Path(scratch)).resolve()

        def at(size: int, chosen: list[Feature], thorough: bool) -> dict[str, Costs]:
            return measure_size(root / str(size), size, chosen, thorough) if size else {}

        small = at(options.small, features, True)
        large = at(options.large, [f for f in features if not f.small_only], options.thorough)
    print("\n## What stands out\n")
    growth = options.large / (options.small or 1)
    findings = [
        f"- {f.name}: {finding}"
        for f in features
        for finding in standing_out(f, small.get(f.name, {}), large.get(f.name, {}), growth)
    ]
    print("\n".join(findings) or "Nothing.")


if __name__ == "__main__":
    main()
