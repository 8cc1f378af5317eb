"""Logging requests without saying whose they are, and sharing connections among workers."""

import time

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgrec.service.live import LiveProject, log

_WAITS_PER_CLOSE = 60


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


class Rebalancing:
    """A kept-alive connection stays with its first worker, which may have accepted them all.

    So a worker ends a connection now and then, the more often the longer its queue, and the
    client's next one goes to whichever worker is free.
    """

    def __init__(self, app: ASGIApp, live: LiveProject) -> None:
        self._app, self._live = app, live
        self._waits = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_or_close(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._waits += self._live.waiting
                if self._waits >= _WAITS_PER_CLOSE:
                    self._waits = 0
                    MutableHeaders(scope=message)["Connection"] = "close"
            await send(message)

        await self._app(scope, receive, send_or_close)
