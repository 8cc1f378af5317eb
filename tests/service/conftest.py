import shutil

import pytest

from kgrec import Project
from tests.service.servers import client_for
from tests.texts.conftest import library  # noqa: F401


@pytest.fixture(scope="session")
def client(market):
    return client_for(market)


@pytest.fixture
def own_market(market, tmp_path):
    """A copy to change, with only the default model."""
    project = Project(shutil.copytree(market.path, tmp_path / "market"), progress=False)
    for entry in (*project.path.glob("models/*"), *project.path.glob("cache/*")):
        if not entry.name.startswith("default-"):
            shutil.rmtree(entry)
    project.tables = market.tables
    return project
