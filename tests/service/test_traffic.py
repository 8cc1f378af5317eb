from types import SimpleNamespace

from fastapi import Response
from fastapi.testclient import TestClient

from kgrec.service import traffic


def test_only_a_worker_with_a_longer_queue_closes_connections(monkeypatch):
    with traffic.queue_board() as board:

        def closes(pid, waiting):
            monkeypatch.setattr(traffic, "os", SimpleNamespace(getpid=lambda: pid))
            worker = traffic.Rebalancing(Response(), SimpleNamespace(waiting=waiting), board)
            return TestClient(worker).get("/").headers.get("connection") == "close"

        assert not closes(1, 7)  # alone
        assert not closes(2, 0)
        assert closes(1, 7)
        assert not closes(2, 3)
        assert not closes(1, 4)
