import os
from pathlib import Path

import pytest
from hypothesis import settings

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
