import shutil

import pytest

from kgrec import Project
from kgrec.templates.formats import formatted
from kgrec.workflows.batch.part_file import PartFile
from kgrec.workflows.batch.parts import Job


@pytest.fixture
def own_market(market, tmp_path):
    """A copy of `market` that a test may change."""
    return Project(shutil.copytree(market.path, tmp_path / "market"), progress=False)


@pytest.fixture(scope="session")
def all_json(market):
    """Each user's list, asked for on its own."""
    return "".join(formatted(market.recommend(user), "json") for user in market.users)


@pytest.fixture
def after_part(monkeypatch):
    """Calls an action once, as soon as so many more parts are on disk."""
    append = PartFile.append

    def arrange(count, action):
        left = iter(range(count - 1, -(10**6), -1))

        def watched(file, part):
            append(file, part)
            if next(left) == 0:
                action()

        monkeypatch.setattr(PartFile, "append", watched)

    return arrange


@pytest.fixture
def made_here(monkeypatch):
    """The rows that this process answers."""
    made, part = [], Job.part

    def watched(job, engine, rows, **options):
        made.extend(rows)
        return part(job, engine, rows, **options)

    monkeypatch.setattr(Job, "part", watched)
    return made
