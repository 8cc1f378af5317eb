"""How many threads the models use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

from threadpoolctl import ThreadpoolController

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
