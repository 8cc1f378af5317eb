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
        self._served = _warmed(project)
        self._asking = ThreadPoolExecutor(1, "kgrec-asking")
        self._drawing = ThreadPoolExecutor(1, "kgrec-drawing")
        self._stopping = Event()
        self.is_up_to_date = True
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
            self._served = _warmed(self._source)
        except Exception as error:
            is_fault = not isinstance(error, KgrecError | OSError)
            log.warning("Still serving the project as it was. %s", error, exc_info=is_fault)
            return
        # On that thread, so that it follows any question that is using the old one.
        self._asking.submit(free_memory).result()
        self.is_up_to_date = True
        log.info("Now serving the project's new state.")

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


def _warmed(project: Project) -> Project:
    """Pinned, with all loaded that the usual questions need."""
    pinned = project.pinned()
    pinned.warm()
    return pinned
