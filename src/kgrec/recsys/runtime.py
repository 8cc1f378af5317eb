"""How many threads the models use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

from threadpoolctl import ThreadpoolController

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS", "POLARS_MAX_THREADS",
)  # fmt: skip
ONE_THREAD = dict.fromkeys(_THREAD_VARIABLES, "1")
"""The environment for a worker process that has one core."""
_MAX_DEFAULT_THREADS = 8
_BLAS_LOCK = RLock()


def core_count() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@cache
def default_threads() -> int:
    return min(core_count(), _MAX_DEFAULT_THREADS)


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """BLAS rounds by its number of threads, and is slower with several on small products.

    The limit holds for the whole process, so callers take turns.
    """
    with _BLAS_LOCK, _controller().limit(limits=1, user_api="blas"):
        yield
