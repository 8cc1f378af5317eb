from contextlib import ExitStack

import pytest

from kgrec.kg.remote import client, credentials
from tests.remote.graphs import ONE_TRIPLE
from tests.remote.mock import MockEndpoint, serving
from tests.remote.servers import running_oxigraph, running_virtuoso


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """No credentials or proxy of the developer's, and no waiting between tries."""
    for name in (credentials.USER, credentials.PASSWORD, credentials.TOKEN):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(client, "FIRST_PAUSE", 0)


@pytest.fixture
def mock():
    """Starts a MockEndpoint with the given arguments."""
    with ExitStack() as stack:
        yield lambda turtle=ONE_TRIPLE, **faults: stack.enter_context(
            serving(MockEndpoint(turtle, **faults))
        )


@pytest.fixture(scope="session")
def _oxigraph_process(tmp_path_factory):
    with running_oxigraph(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(scope="session")
def _virtuoso_process(tmp_path_factory):
    with running_virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield server


@pytest.fixture
def oxigraph(_oxigraph_process):
    _oxigraph_process.clear()
    return _oxigraph_process


@pytest.fixture
def virtuoso(_virtuoso_process):
    _virtuoso_process.clear()
    return _virtuoso_process


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    """Each real server in turn, empty."""
    return request.getfixturevalue(request.param)
