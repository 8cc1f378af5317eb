"""projects/ holds one small project for each format version. They are never made again."""

import shutil
from pathlib import Path

import polars as pl
import pytest

from kgrec import Project
from kgrec.kg.folder import FORMAT
from tests.support import ids, snapshot_of, values


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_project_opens_whole(version, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / f"projects/format-{version}.zip", tmp_path)
    project = Project(tmp_path, progress=False)
    assert values(project, "price") == {"leaf": 14_000, "golf": 12_000, "juke": 9_000}
    assert snapshot_of(project).interactions.ratings.tolist() == [5, 1, 4, 5]
    assert snapshot_of(project).reviews_of(2) == ["The seats are comfortable."]

    (listed,) = project.recommend("u1")
    assert listed.item_id == "leaf"
    assert "every electric car is eco-friendly" in listed.explanation.text
    assert ids(project.recommend(text="a quiet battery"))[0] == "leaf"
    assert len(project.query("SELECT ?car { ?car a kgrec:Item }").rows) == 3

    new = pl.DataFrame({"user_id": ["u2"], "item_id": ["juke"], "rating": [2]})
    assert project.update(interactions=new).interactions_added == 1
    assert project.build_kg().items == 3
