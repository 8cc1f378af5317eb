import os
from pathlib import Path

import pytest
from hypothesis import settings

from kgrec import Project
from kgrec.demo.market import simulate_market
from tests.support import CARS, write

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    """Gives the path of a public data set under KGREC_DATA, or skips the test."""

    def find(name):
        folder = os.environ.get("KGREC_DATA")
        if not folder or not (Path(folder) / name).exists():
            pytest.skip(f"needs {name} in the folder that KGREC_DATA names")
        return Path(folder) / name

    return find


@pytest.fixture
def build(tmp_path):
    """Builds a project from tables given as CSV text or bytes. `.built` is the build's report."""

    def from_tables(name="project", **tables):
        project = Project(tmp_path / name, progress=False)
        files = {kind: write(tmp_path / f"{kind}.csv", text) for kind, text in tables.items()}
        project.built = project.build_kg(**files)
        return project

    return from_tables


@pytest.fixture(scope="session")
def cars(tmp_path_factory):
    """The eight cars of `CARS`, with no log."""
    folder = tmp_path_factory.mktemp("cars")
    project = Project(folder / "project", progress=False)
    project.build_kg(items=write(folder / "cars.csv", CARS))
    return project


@pytest.fixture(scope="session")
def market(tmp_path_factory):
    """A small simulated market, trained. `.tables` are its input tables."""
    project = Project(tmp_path_factory.mktemp("market") / "project", progress=False)
    project.tables = simulate_market(seed=1, users=90, vehicles=500, interactions=4000)
    tables = project.tables
    project.build_kg(items=tables.vehicles, interactions=tables.interactions, wishes=tables.wishes)
    project.train()
    return project
