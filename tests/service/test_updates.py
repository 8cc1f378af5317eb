import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import polars as pl

from kgrec.recsys import models
from kgrec.workflows.learnt import stand_ins
from tests.service.servers import client_for, served
from tests.support import files_under

QUESTION = "/recommend?user=u7&n=3"
TOKEN = "a-token-for-these-tests"


def sell_the_best(project):
    best = project.recommend("u7")[0].item_id
    project.update(items=project.tables.vehicles.filter(pl.col("item_id").cast(str) != best))
    return best


def test_the_old_snapshot_answers_until_the_new_one_is_warm_and_is_then_freed(own_market):
    client = client_for(own_market)
    live, before = client.app.state.live, client.get(QUESTION).json()
    old = weakref.ref(live._served._open()[0].snapshot)
    sold = sell_the_best(own_market)
    assert client.get(QUESTION).json() == before
    gc.disable()
    try:
        live.refresh()
        assert old() is None
    finally:
        gc.enable()
    assert sold not in [item["item_id"] for item in client.get(QUESTION).json()["items"]]


def test_damaged_settings_leave_the_project_served_as_it_was(own_market, caplog):
    client, settings = client_for(own_market), own_market.path / "kgrec.toml"
    before, whole = client.get(QUESTION).json(), settings.read_text()
    for damaged in ("[train", f"{whole}\n[train]\nseed = 99\n"):
        settings.write_text(damaged)
        client.app.state.live.refresh()
        assert client.get(QUESTION).json() == before
        assert client.get("/health").json() == {"status": "ok", "up_to_date": False}
    assert "kgrec.toml" in caplog.text
    assert "kgrec train" in caplog.text
    settings.write_text(whole)
    client.app.state.live.refresh()
    assert client.get("/health").json()["up_to_date"]


def test_a_new_build_is_served_at_once_with_popularity_until_it_is_trained(own_market, caplog):
    own_market.train("item-knn")
    client, tables = client_for(own_market), own_market.tables
    sold = client.get(QUESTION).json()["items"][0]["item_id"]
    left = tables.vehicles.filter(pl.col("item_id").cast(str) != sold)
    own_market.build_kg(items=left, interactions=tables.interactions, wishes=tables.wishes)
    files = files_under(own_market.path)
    client.app.state.live.refresh()
    meanwhile = client.get(QUESTION).json()
    assert client.get(f"/explain?item={sold}").status_code == 404
    assert "kgrec train --model item-knn" in meanwhile["notes"][0]
    assert not client.get("/health").json()["up_to_date"]
    assert "kgrec train" in caplog.text
    assert files_under(own_market.path) == files
    popular = own_market.recommend("u7", n=3, model="most-popular").to_dict()
    assert meanwhile["items"] == popular["items"]

    own_market.train("item-knn")
    client.app.state.live.refresh()
    assert client.get(QUESTION).json() == own_market.recommend("u7", n=3).to_dict()
    assert client.get("/health").json()["up_to_date"]


def test_styles_learn_their_factors_in_memory_and_give_the_librarys_answer(own_market, monkeypatch):
    files, client = files_under(own_market.path), client_for(own_market)
    assert "user-based" in client.get("/catalogue").json()["styles"]
    let_go, train = Event(), models.train
    with monkeypatch.context() as patch:
        patch.setattr(stand_ins, "_PATIENCE_SECONDS", 0)
        patch.setattr(models, "train", lambda *given: let_go.wait(30) and train(*given))
        assert "being learnt" in client.get(f"{QUESTION}&style=user-based").json()["error"]
        let_go.set()
    monkeypatch.setattr(stand_ins, "_PATIENCE_SECONDS", 120)
    answer = client.get(f"{QUESTION}&style=user-based").json()
    assert files_under(own_market.path) == files
    assert answer == own_market.recommend("u7", n=3, style="user-based").to_dict()


def test_a_lost_file_of_word_vectors_holds_back_no_update(build):
    project = build(items="id,price\na,1\nb,2\nc,3\n")
    client = client_for(project)
    with (project.path / "kgrec.toml").open("a") as settings:
        settings.write('\n[match]\nvectors = "lost.vec"\n')
    project.update(items=pl.DataFrame({"id": ["b", "c"], "price": [2, 3]}))
    client.app.state.live.refresh()
    assert [item["item_id"] for item in client.get("/recommend").json()["items"]] == ["b", "c"]


def test_a_newly_trained_model_is_served(own_market):
    client = client_for(own_market)
    before = client.get(QUESTION).json()
    own_market.train("most-popular")
    client.app.state.live.refresh()
    assert before != client.get(QUESTION).json() == own_market.recommend("u7", n=3).to_dict()


def test_two_workers_follow_an_update_under_load_and_stop_cleanly(own_market):
    before, done, answers = own_market.recommend("u7", n=3).to_dict(), Event(), []

    def keep_asking(port):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        with httpx.Client(headers=headers, timeout=60, trust_env=False) as client:
            while not done.is_set():
                answers.append(client.get(f"http://127.0.0.1:{port}{QUESTION}").json())
            styled = client.get(f"http://127.0.0.1:{port}{QUESTION}&style=user-based")
            assert styled.status_code == 200

    with (
        served(own_market, "--workers=2", "--access-log", KGREC_TOKEN=TOKEN) as server,
        ThreadPoolExecutor(4) as pool,
    ):
        clients = [pool.submit(keep_asking, server.port) for _ in range(4)]
        try:
            while not (answers or clients[0].done()):
                time.sleep(0.01)
            sell_the_best(own_market)
            after, log = own_market.recommend("u7", n=3).to_dict(), ""
            while answers[-40:] != [after] * 40 and log.count("\n") < 20_000:
                log += server.stderr.readline()
        finally:
            done.set()
        for client in clients:
            client.result()
    assert answers[0] == before != after == answers[-1]
    assert all(answer in (before, after) for answer in answers)
    log += server.log
    assert (server.returncode, "Traceback" in log) == (0, False)
    assert "GET /recommend 200" in log
    assert "u7" not in log
    assert TOKEN not in log
