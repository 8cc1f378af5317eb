import errno
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import Future
from functools import partial

import polars as pl
import psutil
import pytest

from kgrec import KgrecError
from kgrec.templates.formats import formatted, header
from kgrec.workflows.batch import frozen, run
from kgrec.workflows.batch.ordering import in_order
from kgrec.workflows.batch.processes import Processes
from tests.batch.clusters import wait_until
from tests.support import snapshot_of, write


@pytest.fixture
def parts_of_ten(monkeypatch):
    monkeypatch.setattr(run, "_part_size", lambda job: 10)


def raising(error):
    def action():
        raise error

    return action


def interrupt(project, out, after_part, parts=3, **asking):
    after_part(parts, raising(KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        project.write_lists(out, workers=1, **asking)


@pytest.mark.parametrize("format_", ["text", "csv"])
def test_parts_join_up_to_the_lists(market, tmp_path, parts_of_ten, format_):
    lists = list(market.recommend_all(explain=False, require="seats>=7"))
    out = tmp_path / "lists"
    written = market.write_lists(out, format=format_, workers=1, explain=False, require="seats>=7")
    assert out.read_text() == header(format_) + "".join(formatted(r, format_) for r in lists)
    assert (written.lists, [*tmp_path.iterdir()]) == (90, [out])
    notes = [note for result in lists for note in result.notes if format_ == "csv"]
    assert sorted(written.notes.elements()) == sorted(notes)
    assert sum(map(len, lists)) > 100 and (notes or format_ == "text")


def test_standard_output_is_in_order(market, all_json, parts_of_ten, capsys):
    market.write_lists(format="json", workers=1)
    assert capsys.readouterr().out == all_json


def test_a_resumed_run_makes_only_the_missing_parts(
    market, all_json, tmp_path, parts_of_ten, after_part, made_here
):
    out = write(tmp_path / "lists.json", "yesterday's")
    interrupt(market, out, after_part)
    assert out.read_text() == "yesterday's"
    after_part(2, raising(OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(KgrecError, match=r"lists\.json: No space .* same command again"):
        market.write_lists(out, workers=1)
    # The fifth part didn't reach the disk whole, though its line in the journal did.
    draft = tmp_path / ".lists.json.parts"
    draft.write_bytes(draft.read_bytes()[:-9] + bytes(9))
    made_here.clear()
    assert market.write_lists(out, workers=1).resumed == 40
    assert made_here == [(user,) for user in market.users[40:]]
    assert (out.read_text(), [*tmp_path.iterdir()]) == (all_json, [out])


def test_a_resumed_page_has_one_cover_and_every_chart(market, tmp_path, after_part):
    out, charts = tmp_path / "lists.html", tmp_path / "charts"
    asked = {"users": market.users[:3], "n": 1, "charts": charts, "chart_format": "svg"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "_part_size", lambda job: 1)
        interrupt(market, out, after_part, 2, **asked)
        next(charts.glob(f"{market.users[1]}-*")).unlink()
        written = market.write_lists(out, workers=1, **asked)
    assert (written.resumed, written.charts, len([*charts.iterdir()])) == (1, 3, 3)
    page = out.read_text()
    assert (page.count("<body"), page.count("</body>")) == (1, 1)


CHANGES = {
    "question": lambda project: {"wish": "seats>=7"},
    "candidates": lambda project: {"candidates": list(snapshot_of(project).catalogue.items)[:50]},
    "users": lambda project: {"users": project.users[::-1][:20]},
    "format": lambda project: {"format": "json"},
    "model": lambda project: project.train("most-popular"),
    "settings": lambda project: write(project.path / "kgrec.toml", "[lists]\nnear_identical = 1"),
    "snapshot": lambda project: project.update(
        wishes=pl.DataFrame({"user_id": ["u1"], "require": ["seats>=7"]})
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_parts_of_another_batch_are_never_kept(
    own_market, tmp_path, parts_of_ten, after_part, change
):
    out, asked = tmp_path / "lists.csv", {"users": own_market.users[:20], "explain": False}
    interrupt(own_market, out, after_part, 1, **asked)
    asked |= found if isinstance(found := CHANGES[change](own_market), dict) else {}
    assert own_market.write_lists(out, workers=1, **asked).resumed == 0
    own_market.write_lists(tmp_path / "fresh.csv", workers=1, **asked)
    assert out.read_bytes() == (tmp_path / "fresh.csv").read_bytes()


def test_a_second_run_to_one_file_is_refused(market, all_json, tmp_path, after_part):
    out, refusals = tmp_path / "lists.json", []

    def second_run():
        with pytest.raises(KgrecError, match="Another run is writing") as refusal:
            market.write_lists(out, n=1)
        refusals.append(refusal)

    after_part(1, second_run)
    market.write_lists(out, workers=1)
    assert (len(refusals), out.read_text()) == (1, all_json)


def test_a_late_worker_gives_the_same_lists_after_updates(
    own_market, all_json, tmp_path, monkeypatch, made_here
):
    began_on = snapshot_of(own_market).folder

    class Late(Processes):
        def __init__(self, count, warm_up):
            for seats in (5, 7):
                wishes = pl.DataFrame({"user_id": ["u1"], "require": [f"seats>={seats}"]})
                own_market.update(wishes=wishes)
            shutil.rmtree(own_market.path / "models")
            super().__init__(count, warm_up)

        def take_back(self, future):
            return False

    monkeypatch.setattr(run, "Processes", Late)
    own_market.write_lists(tmp_path / "lists.json", workers=2)
    assert not began_on.exists()
    assert (made_here, (tmp_path / "lists.json").read_text()) == ([], all_json)
    assert not [*(own_market.path / ".batches").iterdir()]


def test_a_killed_script_leaves_no_worker_and_resumes(own_market, all_json, tmp_path):
    # It has no `__main__` guard. It stops after two parts, so the kill can't come too late.
    script = f"""
        import time, kgrec
        from kgrec.workflows.batch.part_file import PartFile
        append = PartFile.append
        def slowly(file, part):
            append(file, part)
            if file.tally.lists == 128:
                print("halfway", flush=True)
                time.sleep(60)
        PartFile.append = slowly
        project = kgrec.Project({str(own_market.path)!r})
        project.write_lists("lists.json", users=project.users * 2, workers=2)
    """
    command = [sys.executable, write(tmp_path / "script.py", script)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as killed:
        try:
            assert killed.stdout.readline() == b"halfway\n"
            (worker,) = psutil.Process(killed.pid).children()
        finally:
            killed.kill()
    wait_until(lambda: _has_ended(worker), 10)
    written = own_market.write_lists(tmp_path / "lists.json", users=own_market.users * 2, workers=1)
    assert (written.resumed, written.file.read_text()) == (128, all_json * 2)
    assert not [*(own_market.path / ".batches").iterdir()]


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_work_of_a_dead_worker_is_done_here():
    workers = Processes(1, partial(abs, 1))
    try:
        assert workers.result(workers.submit(partial(abs, -2))) == 2
        assert workers.result(workers.submit(partial(os._exit, 9))) is None
        assert [*in_order(workers, time.sleep, str, range(5))] == [*"01234"]
    finally:
        workers.close()


def test_few_parts_are_held_at_once():
    submitted = []

    class Eager:
        def size(self):
            return 2

        def submit(self, call):
            submitted.append(future := Future())
            future.set_result(call())
            return future

        result = staticmethod(Future.result)

    results = in_order(Eager(), str, None, range(1000))
    assert [next(results) for _ in range(5)] == [*"01234"]
    assert len(submitted) < 15


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"workers": 0}, "1 or more"),
        ({"format": "jsno"}, "Did you mean 'json'"),
        ({"users": ["u1", "nobody"]}, "no user 'nobody'"),
        ({"wish": "price<<5"}, "is not a number"),
        ({"workers": 2, "rewrite": str}, "only in this process"),
        ({"scheduler": ""}, "no scheduler's address"),
    ],
)
def test_a_mistake_leaves_nothing_behind(market, tmp_path, asked, message):
    with pytest.raises(KgrecError, match=message):
        market.write_lists(tmp_path / "lists.json", **asked)
    assert not [*tmp_path.iterdir()]


def test_a_model_pruned_while_it_is_linked_is_linked_later(own_market, tmp_path, monkeypatch):
    link, failures = frozen._link, [FileNotFoundError()]

    def cut_short(entry, into):
        if entry.name.startswith("default-") and failures:
            into.with_name(f".{into.name}").mkdir(parents=True)
            raise failures.pop()
        link(entry, into)

    monkeypatch.setattr(frozen, "_link", cut_short)
    own_market.write_lists(tmp_path / "lists.json", users="u1")
    assert not failures
    assert (tmp_path / "lists.json").read_text() == formatted(own_market.recommend("u1"), "json")
