import pytest

from kgrec import Project
from tests.support import write
from tests.texts.library import ITEMS, documents


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """Five venues on three subjects, with three topics, and one venue with no documents."""
    folder = tmp_path_factory.mktemp("library")
    project = Project(folder / "project", progress=False)
    project.path.mkdir()
    write(project.path / "kgrec.toml", "[texts]\ntopics = 3\nretrieved = 5\n")
    project.build_kg(items=write(folder / "venues.csv", ITEMS), documents=documents())
    return project
