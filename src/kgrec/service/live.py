"""The project that a worker serves: asked on one thread, and replaced in the background."""

import asyncio
import ctypes
import gc
import logging
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Thread
from typing import TypeVar

from kgrec.errors import KgrecError
from kgrec.project import Project

_Answer = TypeVar("_Answer")
_POLL_SECONDS = 0.5
_TRAIN = "Run `kgrec train`."
MOST_WAITING = 200
log = logging.getLogger("kgrec.service")


class BusyError(KgrecError):
    """Too many requests are waiting."""


class LiveProject:
    """Engines and matplotlib keep caches, so each has one thread, and requests take turns on it.

    That makes concurrent answers equal serial ones, and leaves the event loop free.
    """

    def __init__(self, project: Project) -> None:
        self._source = project
        self._seen: object = project.version()
        self._served = project.for_serving()
        self._served.warm()
        self._asking = ThreadPoolExecutor(1, "kgrec-asking")
        self._drawing = ThreadPoolExecutor(1, "kgrec-drawing")
        self._stopping = Event()
        self.is_up_to_date = not self._served.needs_training
        self.waiting = 0

    async def ask(self, question: Callable[[Project], _Answer]) -> _Answer:
        return await self._run(self._asking, lambda: question(self._served))

    async def draw(self, picture: Callable[[], bytes]) -> bytes:
        return await self._run(self._drawing, picture)

    async def _run(self, thread: ThreadPoolExecutor, work: Callable[[], _Answer]) -> _Answer:
        if self.waiting >= MOST_WAITING:
            raise BusyError("Too many requests are waiting. Try again in a moment.")
        self.waiting += 1
        try:
            return await asyncio.wrap_future(thread.submit(work))
        finally:
            self.waiting -= 1

    def refresh(self) -> None:
        """Serve the folder's newest state once it is warm, unless it can't answer."""
        try:
            version = self._source.version()
        except (KgrecError, OSError) as error:
            version = str(error)
        if version == self._seen:
            return
        self._seen, self.is_up_to_date = version, False
        try:
            self._served, is_untrained = self._successor()
        except Exception as error:
            is_fault = not isinstance(error, KgrecError | OSError)
            log.warning("Still serving the project as it was. %s", error, exc_info=is_fault)
            return
        # On that thread, so that it follows any question that is using the old one.
        self._asking.submit(free_memory).result()
        self.is_up_to_date = not is_untrained
        if is_untrained:
            log.warning("Now serving the new data, with popularity for a model. %s", _TRAIN)
        else:
            log.info("Now serving the project's new state.")

    def _successor(self) -> tuple[Project, bool]:
        """New data never waits for a model, or what is sold would still be listed."""
        project = self._source.for_serving()
        is_untrained = project.needs_training
        is_same_data = project.snapshot_id == self._served.snapshot_id
        if is_untrained and is_same_data and not self._served.needs_training:
            raise KgrecError(f"No model is trained with these settings. {_TRAIN}")
        project.warm()
        return project, is_untrained

    def watch(self) -> None:
        def poll() -> None:
            while not self._stopping.wait(_POLL_SECONDS):
                self.refresh()

        self._stopping.clear()
        self._watcher = Thread(target=poll, name="kgrec-watching")
        self._watcher.start()

    def stop_watching(self) -> None:
        self._stopping.set()
        self._watcher.join()


def free_memory() -> None:
    """Engines hold cycles, and glibc keeps what is freed unless it is asked to give it back."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
