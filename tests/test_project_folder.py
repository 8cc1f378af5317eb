import json

import pytest

from kgrec import KgrecError, Project
from tests.support import CARS, files_under, ids, values, write

LOG = "user_id,item_id\nu1,golf\nu1,juke\nu2,golf\nu2,kuga\nu3,juke\n"


def edit_settings(project, old, new):
    file = project.path / "kgrec.toml"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"items": ""}, "is empty"),
        ({"items": CARS, "interactions": "who,item_id\nu1,golf\n"}, "has no user_id column"),
        ({"items": CARS, "facts": "subject,object\ngolf,x\n"}, "has no predicate column"),
        ({"items": CARS, "wishes": "user_id,wish\nu1,price<=\n"}, "It has no value"),
    ],
)
def test_a_failed_build_leaves_the_project_as_it_was(build, tables, message):
    project = build(items=CARS)
    before = files_under(project.path)
    with pytest.raises(KgrecError, match=message):
        build(**tables)
    assert files_under(project.path) == before


def test_edits_and_comments_survive_builds(build):
    project = build(items="id,fuel,mileage,note\na,diesel,100,x\nb,petrol,200,y\n")
    edit_settings(
        project, 'attribute = "mileage"}', 'attribute = "mileage", unit = "mi"}  # US stock'
    )
    edit_settings(project, 'role = "category", attribute = "note"', 'role = "ignore"')
    for _ in range(2):
        project.build_kg()
        assert ids(project.recommend(require="mileage<=200km")) == ["a"]
        assert 'unit = "mi"}  # US stock' in (project.path / "kgrec.toml").read_text()
        with pytest.raises(KgrecError, match="no attribute 'note'"):
            project.recommend(wish="note=x")


def test_an_untouched_guess_does_not_outlive_its_file(build):
    build(items="id,fuel,mileage\na,diesel,100 km\nb,petrol,200 km\n")
    project = build(items="id,fuel,mileage\na,diesel,100 mi\nb,petrol,200 mi\n")
    assert values(project, "mileage") == {"a": 100, "b": 200}


def test_a_misspelt_setting_is_named(build):
    project = build(items=CARS)
    edit_settings(project, "[files]", "[train]\ndimension = 8\n[files]")
    with pytest.raises(
        KgrecError, match=r"no setting train\.dimension\. Did you mean 'dimensions'"
    ):
        project.recommend()


def test_changed_data_or_settings_get_a_new_model(build):
    project = build(items=CARS, interactions=LOG)

    def models():
        project.recommend("u1")
        return len(list((project.path / "models").iterdir()))

    assert models() == 1
    project.build_kg()
    assert models() == 1
    edit_settings(project, "[files]", "[train]\np = 0.25\n[files]")
    assert models() == 2
    build(items=CARS, interactions=LOG + "u3,tesla\n")
    assert models() == 3


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    items = write(tmp_path / "cars.csv", CARS)
    with pytest.raises(KgrecError, match="not a kgrec project"):
        Project(tmp_path, progress=False).build_kg(items=items)
    assert list(tmp_path.iterdir()) == [items]


def test_a_newer_format_is_refused(build):
    project = build(items=CARS)
    pointer = project.path / "current.json"
    pointer.write_text(json.dumps(json.loads(pointer.read_text()) | {"format": 99}))
    with pytest.raises(KgrecError, match=r"format 99.*Upgrade"):
        project.recommend()
