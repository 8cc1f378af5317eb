"""Logging requests without saying whose they are, and sharing connections among workers."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.shared_memory import SharedMemory

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgrec.service.live import LiveProject, log

_BOARD_BYTES = 1024


class AccessLog:
    """The route alone, since addresses hold ids and wishes."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = time.perf_counter()

        async def send_logged(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "-")
                taken = 1000 * (time.perf_counter() - start)
                log.info("%s %s %d %.0f ms", scope["method"], route, message["status"], taken)
            await send(message)

        await self._app(scope, receive, send_logged)


@contextmanager
def queue_board() -> Iterator[str]:
    """The name of some memory in which each worker shows the others how long its queue is."""
    board = SharedMemory(create=True, size=_BOARD_BYTES)
    try:
        yield board.name
    finally:
        board.close()
        board.unlink()


class Rebalancing:
    """A kept-alive connection stays with its first worker, which may have accepted them all.

    So a worker with a longer queue than another's ends a connection after its answer, and the
    client's next one may go to the other.
    """

    def __init__(self, app: ASGIApp, live: LiveProject, board: str) -> None:
        self._app, self._live, self._board = app, live, SharedMemory(board)
        self._is_busier()

    def _is_busier(self) -> bool:
        """A worker's byte is one more than its queue, and 0 stands for no worker."""
        lengths = self._board.buf
        assert lengths
        lengths[os.getpid() % _BOARD_BYTES] = own = min(self._live.waiting + 1, 255)
        return own - min(bytes(lengths).replace(b"\0", b"")) > 1

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_or_close(message: Message) -> None:
            if message["type"] == "http.response.start" and self._is_busier():
                MutableHeaders(scope=message)["Connection"] = "close"
            await send(message)

        await self._app(scope, receive, send_or_close)
