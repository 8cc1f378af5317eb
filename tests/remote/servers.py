"""Real SPARQL servers on 127.0.0.1, each with its own folder and free ports."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

VIRTUOSO_ROW_CAP = 10_000

_VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {row_cap}
MaxQueryCostEstimationTime = 400
MaxQueryExecutionTime = 60
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _running(command, folder, ready):
    """Runs a server, from when its log says `ready` until the block ends."""
    log = folder / "output.log"
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while ready not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield
    finally:
        process.kill()
        process.wait()


class Oxigraph:
    def __init__(self, port):
        self._root = f"http://127.0.0.1:{port}"
        self.url = f"{self._root}/query"

    def load(self, turtle, graph=None):
        target = f"graph={graph}" if graph else "default"
        self._post(f"store?{target}", turtle, "text/turtle")

    def clear(self):
        self._post("update", "DROP ALL", "application/sparql-update")

    def _post(self, path, text, content_type):
        request = Request(f"{self._root}/{path}", text.encode(), {"Content-Type": content_type})
        build_opener(ProxyHandler({})).open(request, timeout=60).close()


class Virtuoso:
    def __init__(self, folder, sql_port, http_port):
        self._folder, self._sql_port, self._graphs = folder, sql_port, set()
        self.url = f"http://127.0.0.1:{http_port}/sparql"

    def load(self, turtle, graph=None):
        graph = graph or "urn:test:data"  # Virtuoso has no unnamed graph
        self._graphs.add(graph)
        (self._folder / "data.ttl").write_text(turtle, "utf-8")
        self.sql(f"DB.DBA.TTLP(file_to_string_output('data.ttl'), '', '{graph}')")

    def clear(self):
        while self._graphs:
            self.sql(f"SPARQL CLEAR GRAPH <{self._graphs.pop()}>")

    def sql(self, statement):
        # A new database's administrator is dba, with that password.
        command = ["isql-vt", f"127.0.0.1:{self._sql_port}", "dba", "dba", f"exec={statement};"]
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
        assert "*** Error" not in done.stdout + done.stderr, done.stdout + done.stderr


@contextmanager
def running_oxigraph(folder):
    port = free_port()
    program = shutil.which("oxigraph", path=Path(sys.executable).parent) or "oxigraph"
    with _running([program, "serve", "--bind", f"127.0.0.1:{port}"], folder, "Listening"):
        yield Oxigraph(port)


@contextmanager
def running_virtuoso(folder):
    if not (shutil.which("virtuoso-t") and shutil.which("isql-vt")):
        pytest.skip("needs Virtuoso: apt-get install virtuoso-opensource-7-bin")
    ports = {"sql_port": free_port(), "http_port": free_port()}
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(row_cap=VIRTUOSO_ROW_CAP, **ports))
    with _running(["virtuoso-t", "+foreground"], folder, "Server online"):
        yield Virtuoso(folder, **ports)
