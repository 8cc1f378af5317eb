import re
import socket
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from kgrec import KgrecError
from kgrec.cli import app as cli
from kgrec.service.app import create_app
from kgrec.service.refusals import for_a_client
from kgrec.service.settings import Settings, read_token
from tests.service.servers import client_for

TOKEN = "a-token-for-these-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def guarded(cars):
    return client_for(cars, token=TOKEN, hosts=["shop.example"])


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("SHOP.example", 200),
        ("other.example", 400),
        ("127.0.0.1.other.example", 400),
        ("localhost:80@other.example", 400),
        ("", 400),
    ],
)
def test_the_host_is_checked(guarded, host, status):
    assert guarded.get("/", headers={"Host": host}).status_code == status


def test_a_load_balancer_may_check_health_by_any_address(guarded, client):
    for service in (guarded, client):
        headers = {"Host": "pod.example:8000", "X-Forwarded-For": "192.0.2.1"}
        assert service.get("/health", headers=headers).status_code == 200


def test_without_a_token_nothing_is_served_through_a_proxy_or_to_another_machine(client, guarded):
    for name in ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP"):
        forwarded = {name: "192.0.2.1"}
        assert "needs a token" in client.get("/users", headers=forwarded).json()["error"]
        assert guarded.get("/users", headers=forwarded | BEARER).status_code == 200
    for address, status in {"192.0.2.1": 403, "127.0.0.1": 200, "::ffff:127.0.0.1": 200}.items():
        caller = TestClient(client.app, "http://localhost", client=(address, 50000))
        assert caller.get("/users").status_code == status


def test_the_page_works_behind_a_proxy_that_changes_the_host_or_adds_a_prefix(cars):
    app = create_app(cars, token=TOKEN, hosts=["*"])
    proxied = TestClient(app, "http://upstream.example:8000", root_path="/recs")
    assert proxied.get("/recs/").status_code == 200
    assert proxied.get("/recs/page/icon.svg").status_code == 200
    assert proxied.get("/recs/users").status_code == 401
    headers = BEARER | {"Origin": "https://shop.example", "Sec-Fetch-Site": "same-origin"}
    assert proxied.post("/recs/recommend", json={}, headers=headers).status_code == 200


def test_an_app_for_other_hosts_needs_a_token(cars):
    with pytest.raises(KgrecError, match="needs a token"):
        create_app(cars, hosts=["shop.example"])


@pytest.mark.parametrize("user", ["u7x", "zzz", ""])
def test_a_mistaken_id_gives_away_no_other_users(client, user):
    for path in ("/recommend", "/user"):
        answer = client.get(path, params={"user": user})
        assert answer.status_code == 404
        assert re.findall("'(.*?)'", answer.json()["error"]) == [user]


def test_a_field_for_one_value_is_refused_twice(client):
    assert client.get("/recommend?user=u7&user=u8").status_code == 422


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:8000"}, 200),
        ({"Origin": "https://shop.example"}, 200),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_other_sites_cannot_post(guarded, headers, status):
    assert guarded.post("/recommend", json={}, headers=BEARER | headers).status_code == status


def test_all_but_the_page_and_health_need_the_token(guarded):
    described = guarded.get("/openapi.json", headers=BEARER).json()["paths"]
    for path in {*described, "/openapi.json", f"/recommend?token={TOKEN}"} - {"/health"}:
        assert guarded.get(path).status_code == 401
    for wrong in (
        b"Bearer",
        f"Bearer {TOKEN}x".encode(),
        f"Basic {TOKEN}".encode(),
        b"Bearer \xe9",
    ):
        assert guarded.get("/recommend", headers={b"Authorization": wrong}).status_code == 401
    assert guarded.get("/").status_code == guarded.get("/page/icon.svg").status_code == 200
    assert guarded.get("/recommend", headers=BEARER).status_code == 200


@pytest.mark.parametrize("path", ["/", "/health", "/recommend"])
def test_answers_and_refusals_have_security_headers(guarded, path):
    headers = guarded.get(path).headers
    assert headers["content-security-policy"].startswith("default-src 'self';")
    assert (headers["x-content-type-options"], headers["cache-control"]) == ("nosniff", "no-store")


@pytest.mark.parametrize(
    ("path", "fields", "status", "said"),
    [
        ("/recommend", {"user": "nobody"}, 404, "no user 'nobody'"),
        ("/explain", {"item": "99999"}, 404, "no item '99999'"),
        ("/recommend", {"liked": "99999"}, 404, "no item '99999'"),
        ("/recommend", {"wish": "prise<=5"}, 400, "Did you mean 'price'"),
        ("/recommend", {"user": "u7", "text": "x"}, 400, "Drop user or text"),
        ("/recommend", {"requires": "price<=5"}, 422, "no field 'requires'"),
        ("/recommend", {"n": 101}, 422, "100"),
        ("/recommend", {"n": 11, "counterfactuals": True}, 422, "up to 10 items"),
        ("/recommend", {"wish": ["seats>=2"] * 21}, 413, "at most 20"),
        ("/recommend", {"liked": ["5"] * 201}, 413, "at most 200"),
        ("/explain", {"item": ["5"] * 101}, 413, "at most 100"),
        ("/chart", {"item": ["5", "6"]}, 422, "kind=compare"),
    ],
)
def test_mistakes_are_named(client, path, fields, status, said):
    for answer in (client.get(path, params=fields), client.post(path, json=fields)):
        assert answer.status_code == status
        assert said in answer.json()["error"]


def test_large_and_broken_bodies_are_refused(client):
    def post(content):
        headers = {"Content-Type": "application/json"}
        return client.post("/recommend", content=content, headers=headers)

    assert post(b"{}".ljust(1_000_000)).status_code == 200
    assert post(b"{}".ljust(1_000_001)).status_code == 413
    assert post(iter([b"{}", b" " * 999_999])).status_code == 413
    assert client.post("/recommend", json={"text": "x" * 50_001}).status_code == 413
    assert client.get("/recommend?text=" + "x" * 16_000).status_code == 414
    for broken in (b"", b"{", b"[]", b"\xff", b"[" * 100_000, b'{"n": NaN}', rb'{"wish":"\ud800"}'):
        assert post(broken).status_code in (400, 422)
        assert post(broken).json()["error"]


@pytest.mark.parametrize("path", ["/query", "/sparql", "/docs", "/redoc"])
def test_nothing_else_is_exposed(client, path):
    assert client.get(path).status_code == 404


def test_messages_hold_no_path_of_the_servers(build):
    project = build(items="id,price\n1,5\n")
    (project.path / "tones").mkdir()
    (project.path / "tones" / "own.j2").write_text("{% macro")
    error = client_for(project).get("/recommend?tone=own").json()["error"]
    assert error.startswith("PROJECT/tones/own.j2, line 1")
    said = for_a_client("/data/words.bin lacks 'https://shop.example/a/b'", Path("/srv/cars"))
    assert said == "words.bin lacks 'https://shop.example/a/b'"


def serve(*options):
    return CliRunner().invoke(cli, ["serve", *map(str, options)], catch_exceptions=False)


@pytest.mark.parametrize("beyond", [{"host": "0.0.0.0"}, {"allowed_hosts": ["shop.example"]}])
def test_serving_beyond_this_machine_needs_a_token(beyond):
    given = {"project": "any", "host": "127.0.0.1", "port": 0} | beyond
    with pytest.raises(KgrecError, match="needs a token"):
        Settings(**given).check()
    Settings(**given, token=TOKEN).check()


def test_a_token_must_be_long(tmp_path, monkeypatch):
    (file := tmp_path / "token").write_text(f"{TOKEN}\n")
    assert read_token(file) == TOKEN
    for weak in ("", "secret"):
        monkeypatch.setenv("KGREC_TOKEN", weak)
        with pytest.raises(KgrecError, match="16 to 1,000"):
            read_token(None)


def test_mistakes_at_the_start_are_named(cars, tmp_path):
    with pytest.raises(KgrecError, match="no built project"):
        serve("--port=0", "--project", tmp_path)
    with pytest.raises(KgrecError, match="both --study and --answers"):
        serve("--study=tones")
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(KgrecError, match="another --port"),
    ):
        serve("--port", taken.getsockname()[1], "--project", cars.path)


@pytest.mark.parametrize(
    "body", [r'{"\ud800": 1}', r'{"wish": ["title=\ud800"]}', r'{"user": "\ud800"}']
)
def test_half_a_character_is_refused(client, body):
    answer = client.post("/recommend", content=body, headers={"Content-Type": "application/json"})
    assert 400 <= answer.status_code < 500
