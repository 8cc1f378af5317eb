"""Whole processes: `kgrec --help`, and one question beside a bare `import lightgbm`.

python -m benchmarks.startup PROJECT [USER]
"""

import os
import resource
import subprocess
import sys
import tempfile
import time

import numpy as np

RUNS = 9
# LightGBM imports these wherever they are installed, and a question needs none of them.
HIDING = "import sys; sys.modules.update(dict.fromkeys(['pandas', 'sklearn', 'dask'])); "
KGREC = "from kgrec.cli import main; main()"


def seconds(arguments: list[str], environment: dict[str, str]) -> tuple[float, float]:
    """On the clock, and of processor."""

    def clocks() -> np.ndarray:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), usage.ru_utime + usage.ru_stime])

    start, command = clocks(), [sys.executable, "-c", *arguments]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return tuple(clocks() - start)


if __name__ == "__main__":
    question = ["recommend", "--project", sys.argv[1], "--user", (*sys.argv, "u10")[2]]
    commands = {
        "kgrec --help": [KGREC, "--help"],
        "import lightgbm": ["import lightgbm"],
        "kgrec recommend": [KGREC, *question],
        "import lightgbm, its optional imports hidden": [HIDING + "import lightgbm"],
    }
    with tempfile.TemporaryDirectory() as bytecode:
        # The first round compiles the modules, as pip does on installing.
        environment = os.environ | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        rounds = [[seconds(c, environment) for c in commands.values()] for _ in range(RUNS + 1)]
    for name, (wall, processor) in zip(commands, np.median(rounds[1:], axis=0), strict=True):
        print(f"{name}: median {wall:.2f} s, {processor:.2f} s of processor")
