"""Who runs training's jobs: threads here, or a cluster's workers."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol

from threadpoolctl import ThreadpoolController, threadpool_limits

from kgrec.recsys.runtime import default_threads
from kgrec.recsys.settings import TrainSettings


class Workers(Protocol):
    """A task is a future that only its workers can read."""

    def share(self, *large: object) -> None:
        """Say that many jobs, or their results, refer to these, which they never change."""

    def start(self, job: Callable[[], Any]) -> Any:
        """Gives a task."""

    def after(self, tasks: Sequence[Any], job: Callable[[list[Any]], Any]) -> Any:
        """Gives a task for a job that takes the results of others."""

    def result(self, task: Any) -> Any: ...


class Threads:
    def __init__(self, pool: Executor) -> None:
        self.pool = pool

    def share(self, *large: object) -> None:
        """Threads share everything."""

    def start(self, job: Callable[[], Any]) -> "Future[Any]":
        return self.pool.submit(job)

    def after(self, tasks: Sequence[Any], job: Callable[[list[Any]], Any]) -> "Future[Any]":
        """In this thread, so that it needn't wait for every job that was started before it."""
        task: Future[Any] = Future()
        task.set_result(job([each.result() for each in tasks]))
        return task

    def result(self, task: "Future[Any]") -> Any:
        return task.result()


def limit_blas() -> threadpool_limits:
    """To one thread, since it rounds by their number. As a context, it puts the old limit back."""
    import scipy.linalg  # noqa: F401  # it brings a BLAS of its own, which the limit must see

    return threadpool_limits(1, "blas")


@contextmanager
def threads(settings: TrainSettings) -> Iterator[Threads]:
    with limit_blas():
        # The BLAS that faiss brings keeps a limit for each thread.
        limit = partial(ThreadpoolController().limit, limits=1, user_api="blas")
        pool = ThreadPoolExecutor(settings.threads or default_threads(), initializer=limit)
        try:
            yield Threads(pool)
        finally:
            pool.shutdown(cancel_futures=True)
