"""Whatever stops a write, the last good project stays usable."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from kgrec import KgrecError, Project
from tests.support import CARS, ids, snapshot_of, write

resource = pytest.importorskip("resource")

LOG = "user_id,item_id\nu1,golf\nu1,juke\nu2,golf\nu2,kuga\nu3,juke\n"
CHEAPER = CARS.replace("28500", "100")
# Kills itself just before its nth step that changes the folder for good.
DYING = """
import os, signal, sys
import kgrec
verb, path, items, left = sys.argv[1], sys.argv[2], sys.argv[3], [int(sys.argv[4])]
def count(event, arguments):
    if event == "os.rename" and str(arguments[0]).startswith(path):
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
getattr(kgrec.Project(path, progress=False), verb)(items=items)
"""


def cheapest(project):
    return ids(Project(project.path, progress=False).recommend(wish="price<=100", n=1))[0]


@pytest.mark.parametrize("verb", ["build_kg", "update"])
def test_a_kill_at_each_step_leaves_the_old_project_or_the_new(build, tmp_path, verb):
    project = build(items=CARS)
    today, seen = write(tmp_path / "today.csv", CHEAPER.replace("(km)", "(mi)")), []
    for step in range(1, 9):
        arguments = map(str, (verb, project.path, today, step))
        status = subprocess.run([sys.executable, "-c", DYING, *arguments], check=False).returncode
        seen.append(cheapest(project))
        if status != -signal.SIGKILL or seen[-1] == "tesla":
            break
    assert seen == ["juke"] * 4 + ["tesla"]
    # What the killed builds wrote to kgrec.toml is not mistaken for the user's edits.
    assert not any("has an entry" in note for note in build(items=CARS).built.notes)
    assert not list(project.path.glob(".unfinished*"))
    assert len(list((project.path / "snapshots").iterdir())) == 2


@pytest.mark.parametrize("room", [0, 500, 4000, 20_000])
@pytest.mark.parametrize("verb", ["build_kg", "update"])
def test_a_full_disk_is_one_message_and_loses_nothing(build, tmp_path, verb, room):
    project, today = build(items=CARS), write(tmp_path / "today.csv", CHEAPER)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(KgrecError, match="Could not write"):
            getattr(project, verb)(items=today)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert cheapest(project) == "juke"
    assert not list(project.path.glob(".unfinished*"))


def test_a_full_disk_while_training_leaves_no_half_model(build, monkeypatch):
    project = build(items=CARS, interactions=LOG)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: os.write(os.open("/dev/full", os.O_WRONLY), b"x"))
        with pytest.raises(KgrecError, match="Could not write"):
            project.train("most-popular")
    assert not list(project.path.glob("models/*"))
    assert ids(project.recommend("u3", model="most-popular"))[0] == "golf"


def test_two_writers_take_turns_and_a_reader_carries_on(build, tmp_path):
    project = build(items=CARS, interactions=LOG)
    opened = snapshot_of(project)
    files = [write(tmp_path / f"{n}.csv", f"user_id,item_id\nnew{n},tesla\n") for n in range(4)]
    writers = [
        threading.Thread(
            target=Project(project.path, progress=False).update, kwargs={"interactions": file}
        )
        for file in files
    ]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        assert cheapest(project) == "juke"
    assert project.users == ["new0", "new1", "new2", "new3", "u1", "u2", "u3"]
    assert not opened.folder.exists()
    assert (len(opened.interactions), len(opened.catalogue)) == (5, 8)
