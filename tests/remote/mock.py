"""A small endpoint on 127.0.0.1 that answers from a real store, with faults to order."""

import json
import random
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pyoxigraph as ox


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def results(rows):
    return Reply(json.dumps({"results": {"bindings": rows}}).encode())


def is_page(query):
    return " OFFSET " in query


class MockEndpoint:
    """`fault(request)` may return a Reply, or None to leave the request to the store."""

    def __init__(self, turtle, *, cap=None, shuffle=False, relabel=None, fault=lambda _: None):
        self.store = ox.Store()
        self.store.load(turtle, ox.RdfFormat.TURTLE)
        self.cap, self.shuffle, self.relabel, self.fault = cap, shuffle, relabel, fault
        self.requests = []
        self.closing = threading.Event()

    def answer(self, query):
        window = slice(None)
        if page := re.search(r"LIMIT (\d+) OFFSET (\d+)", query):
            limit, offset = map(int, page.groups())
            query, window = query.replace(page[0], ""), slice(offset, offset + limit)
        answer = self.store.query(query).serialize(format=ox.QueryResultsFormat.JSON)
        rows = json.loads(answer)["results"]["bindings"]
        if self.shuffle and "ORDER BY" not in query:
            random.Random(len(self.requests)).shuffle(rows)
        rows = rows[window][: self.cap]
        if self.relabel:
            prefix = {"restart": "b", "fresh": f"r{len(self.requests)}b"}[self.relabel]
            labels = {}
            for cell in (cell for row in rows for cell in row.values() if cell["type"] == "bnode"):
                cell["value"] = labels.setdefault(cell["value"], f"{prefix}{len(labels)}")
        return results(rows)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server.mock
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.query = parse_qs(form).get("query", [""])[0]
        mock.requests.append(self)
        with suppress(ConnectionError):
            reply = mock.fault(self) or mock.answer(self.query)
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


@contextmanager
def serving(mock, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.mock = mock
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        mock.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/sparql"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        try:
            yield mock
        finally:
            mock.closing.set()
            server.shutdown()
