"""The time to draw a radar chart as a PNG in a warm process, and what a thousand leave behind.

python -m benchmarks.charts PROJECT
"""

import gc
import resource
import sys
import time
from itertools import islice

import numpy as np
from matplotlib.figure import Figure

import kgrec
from benchmarks.measuring import MAXRSS_UNIT

WARM_UP, CHARTS = 50, 1000


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_UNIT / 2**20


if __name__ == "__main__":
    project = kgrec.Project(sys.argv[1], progress=False)
    lists = islice(project.recommend_all(), (WARM_UP + CHARTS) // 10)
    explanations = [item.explanation for result in lists for item in result]
    for explanation in explanations[:WARM_UP]:
        explanation.chart_bytes()
    print(f"Warm: peak memory {peak_megabytes():.0f} MB")
    # Matplotlib keeps the sizes of up to 4,096 texts. The second round tells that from a leak.
    for name in ("New charts", "The same again"):
        times = []
        for explanation in explanations[WARM_UP:]:
            start = time.process_time()
            explanation.chart_bytes()
            times.append(1000 * (time.process_time() - start))
        median, slow = np.percentile(times, (50, 95))
        print(
            f"{name} ({len(times):,}): median {median:.1f} ms of processor, mean "
            f"{np.mean(times):.1f} ms, 95% {slow:.1f} ms; peak memory {peak_megabytes():.0f} MB"
        )
    gc.collect()
    print("Figures left:", sum(isinstance(each, Figure) for each in gc.get_objects()))
