import shutil
import socket
import time
from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from kgrec.service.app import create_app
from tests.texts.conftest import library  # noqa: F401

QUIET = [
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-quic", "--no-first-run",
]  # fmt: skip
expect.set_options(timeout=30_000)


@contextmanager
def served(project, study=None, token=None):
    """The service's address, on a free port of 127.0.0.1."""
    project.prepare()
    config = uvicorn.Config(create_app(project, study, token=token), log_level="error", ws="none")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            while thread.is_alive() and not server.started:
                time.sleep(0.01)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(served(*arguments, **options))


@pytest.fixture(scope="module")
def market_site(market):
    with served(market) as address:
        yield address


# Playwright runs an event loop on this thread, which later modules' tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails on a console error, or a request to anywhere else.

    The browser logs each refused request as an error, so `refusals` are the statuses expected.
    """
    context, faults = browser.new_context(), []

    def open_page(address, fragment="", width=1280, refusals=()):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})

        def logged(message):
            is_expected = any(f"status of {status} " in message.text for status in refusals)
            if message.type in ("error", "warning") and not is_expected:
                faults.append(message.text)

        page.on("console", logged)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        page.goto(f"{address}#{fragment}" if fragment else address)
        return page

    yield open_page
    context.close()
    assert not faults
