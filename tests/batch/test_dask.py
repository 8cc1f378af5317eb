"""These share one real scheduler, and run in order: it starts with no workers and ends with one."""

import shutil
import signal
import socket
from threading import Thread

import polars as pl
import psutil
import pytest

from kgrec import KgrecError
from kgrec.recsys.workers import Threads
from kgrec.templates.formats import formatted
from kgrec.workflows.batch import run
from kgrec.workflows.distributed import cluster
from tests.batch.clusters import local_dask, wait_until
from tests.support import files_under, run_cli, snapshot_of, write
from tests.texts.library import ITEMS, documents


@pytest.fixture(scope="module")
def scheduler():
    with local_dask(workers=0) as running:
        yield running


@pytest.fixture
def dask(scheduler):
    scheduler.add_workers(2 - len(scheduler.workers))
    return scheduler


def contents(folder):
    return {path.relative_to(folder): data for path, data in files_under(folder).items()}


def test_no_workers(market, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "_FIRST_WORKER_SECONDS", 0.2)
    with pytest.raises(KgrecError, match=r"has no workers\. Start some with `dask worker tcp"):
        market.write_lists(scheduler=scheduler.address)


def test_no_scheduler(market, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(KgrecError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        market.train(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_no_extra(market, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    with pytest.raises(KgrecError, match=r"pip install .*dask"):
        market.train(scheduler=scheduler.address)


def test_the_cluster_listens_on_loopback_alone(dask):
    sockets = [each for p in dask.processes for each in psutil.Process(p.pid).net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_another_version(market, dask, tmp_path, monkeypatch):
    (tmp_path / "kgrec-99.dist-info").mkdir()
    write(tmp_path / "kgrec-99.dist-info/METADATA", "Name: kgrec\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(KgrecError, match=r"127\.0\.0\.1:\d+ has kgrec .*, and this is 99\."):
        market.train(scheduler=dask.address)


def test_a_worker_that_cannot_see_the_project(dask, tmp_path):
    with cluster.connected(dask.address) as workers:
        workers.check_sees(tmp_path, tmp_path)
        with pytest.raises(KgrecError, match=r"can't see the project .* shared file system"):
            workers.check_sees(tmp_path / "elsewhere", tmp_path)


def test_the_model_is_the_same(market, own_market, dask, monkeypatch):
    shutil.rmtree(own_market.path / "models")
    monkeypatch.delattr(Threads, "start")
    monkeypatch.delattr(Threads, "after")
    pickles, pack, unpack = [], cluster.pack, cluster.unpack

    def packed(*arguments):
        found = pack(*arguments)
        pickles.append(found[0])
        return found

    monkeypatch.setattr(cluster, "pack", packed)
    monkeypatch.setattr(
        cluster, "unpack", lambda data, to: pickles.append(data) or unpack(data, to)
    )
    own_market.train(scheduler=dask.address)
    (model,) = (own_market.path / "models").iterdir()
    assert contents(model) == contents(market.path / "models" / model.name)
    # The catalogue went out once, and came back in no result.
    node = snapshot_of(market).catalogue.nodes[0].encode()
    assert (len(pickles) > 30, sum(node in each for each in pickles)) == (True, 1)


def test_the_command_gives_the_same_csv_and_notes(market, dask, tmp_path):
    asked = "--all-users", "--format", "csv", "--require", "seats>=7", "--project", market.path
    there = run_cli("recommend", *asked, "--scheduler", dask.address, cwd=tmp_path)
    here = market.write_lists(tmp_path / "here.csv", workers=1, require="seats>=7")
    assert there.stdout == here.file.read_text()
    assert there.stdout.count("\n") > 500
    assert there.stderr.splitlines()[1:] == here.note_lines() != []


def test_their_lists_and_charts_are_the_same(market, dask, tmp_path, made_here):
    items = list(snapshot_of(market).catalogue.items)
    lists = pl.DataFrame({"user_id": ["u2", "stranger", "u1"], "item_id": items[:3]})
    for name, where in ("there", {"scheduler": dask.address}), ("here", {"workers": 1}):
        assert not made_here
        folder = tmp_path / name
        market.write_lists(folder / "lists.json", lists=lists, charts=folder, **where)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert [*(tmp_path / "there").glob("*.png")]


def test_lists_for_texts_are_the_same(build, dask, tmp_path, monkeypatch, made_here):
    monkeypatch.setattr(run, "_part_size", lambda job: 2)
    library = build(items=ITEMS, documents=documents().write_csv())
    queries = documents().head(5).select("title", "abstract")
    library.write_lists(tmp_path / "there.json", queries=queries, scheduler=dask.address)
    here = [formatted(result, "json") for result in library.recommend_queries(queries)]
    assert (made_here, (tmp_path / "there.json").read_text()) == ([], "".join(here))
    assert all('"rank":1' in line for line in here)


def test_workers_leave_training_to_the_main_process(own_market, dask, tmp_path, made_here):
    shutil.rmtree(own_market.path / "cache", ignore_errors=True)
    asked = {"users": ["u1"], "match": "triple", "wish": "body=suv"}
    own_market.write_lists(tmp_path / "there.json", scheduler=dask.address, **asked)
    assert made_here == [("u1",)]
    own_market.write_lists(tmp_path / "again.json", scheduler=dask.address, **asked)
    assert made_here == [("u1",)]
    assert (tmp_path / "there.json").read_text() == (tmp_path / "again.json").read_text()


def test_a_worker_killed_midway(
    market, all_json, dask, tmp_path, monkeypatch, after_part, made_here
):
    monkeypatch.setattr(run, "_part_size", lambda job: 3)
    out, draft = tmp_path / "lists.json", tmp_path / ".lists.json.parts"
    address, victim = dask.workers.popitem()
    at_the_kill = []

    def kill_once_it_has_work():
        wait_until(lambda: dask.client.processing()[address])
        at_the_kill.append(draft.read_text().count("\n"))
        victim.kill()

    def stop():
        victim.send_signal(signal.SIGSTOP)  # so that it never finishes the parts that it is given
        Thread(target=kill_once_it_has_work).start()

    after_part(4, stop)
    market.write_lists(out, scheduler=dask.address)
    assert 12 <= at_the_kill[0] < 90
    assert [*dask.client.nthreads()] == [*dask.workers]
    assert (made_here, out.read_text()) == ([], all_json)
