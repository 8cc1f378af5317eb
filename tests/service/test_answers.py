import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from kgrec import Project
from kgrec.cli import app as cli
from kgrec.service import live, schemas
from tests.service.servers import client_for
from tests.support import files_under

MARKUP = "<script>alert(1)</script>"


def as_options(fields):
    for name, given in fields.items():
        option = "-n" if name == "n" else f"--{name}"
        for value in given if isinstance(given, list) else [given]:
            yield from [option] if value is True else [option, str(value)]


def assert_same_everywhere(project, client, verb, fields):
    options = [verb, *as_options(fields), "--format", "json", "--project", str(project.path)]
    printed = CliRunner().invoke(cli, options, catch_exceptions=False).stdout
    assert json.loads(printed)["items"]
    assert client.get(f"/{verb}", params=fields).text + "\n" == printed
    assert client.post(f"/{verb}", json=fields).text + "\n" == printed
    assert getattr(project, verb.replace("-", "_"))(**fields).to_dict() == json.loads(printed)
    schemas.Recommendations.model_validate_json(printed, strict=True, extra="forbid")


@pytest.mark.parametrize(
    ("verb", "fields"),
    [
        ("recommend", {"user": "u7", "n": 10}),
        ("recommend", {"wish": ["seats>=7", "eco-friendly"], "require": ["price<=40000"]}),
        ("recommend", {"liked": ["3", "4"], "tone": "formal", "style": "content", "paths": True}),
        ("explain", {"user": "u7", "item": ["5", "6"], "counterfactuals": True}),
        ("why-not", {"user": "u7", "item": "5", "require": "seats>=7"}),
    ],
)
def test_the_command_the_library_and_the_service_agree(market, client, verb, fields):
    assert_same_everywhere(market, client, verb, fields)


def test_they_agree_on_a_text(library):
    fields = {"text": "Coral reef\nA study of whale and plankton.", "wish": "fee<=1000", "n": 3}
    assert_same_everywhere(library, client_for(library), "recommend", fields)


def test_candidates_are_ids_and_never_a_file(client, tmp_path):
    listed = client.post("/recommend", json={"candidates": ["3", 4]}).json()["items"]
    assert {item["item_id"] for item in listed} == {"3", "4"}
    assert client.post("/recommend", json={"candidates": []}).json()["items"] == []
    (file := tmp_path / "ids.csv").write_text("item_id\n3\n")
    assert client.post("/recommend", json={"candidates": str(file)}).status_code == 404


def test_concurrent_answers_equal_serial_ones(market):
    paths = [f"/recommend?user={user}&wish=eco-friendly&tone=auto" for user in market.users[:24]]
    paths += ["/chart?item=5&user=u7&format=svg", "/why-not?item=5&user=u8"] * 2
    with client_for(market) as client, ThreadPoolExecutor(8) as pool:
        concurrent = [answer.content for answer in pool.map(client.get, paths)]
    with client_for(market) as client:
        assert concurrent == [client.get(path).raise_for_status().content for path in paths]


def test_a_slow_question_holds_up_no_health_check_and_a_full_queue_is_refused(cars, monkeypatch):
    started, finish = Event(), Event()
    monkeypatch.setattr(live, "MOST_WAITING", 1)
    monkeypatch.setattr(Project, "profile", lambda *_: started.set() or finish.wait(30))
    with client_for(cars) as client, ThreadPoolExecutor(1) as pool:
        slow = pool.submit(client.get, "/user?user=any")
        assert started.wait(30)
        assert client.get("/health").json() == {"status": "ok", "up_to_date": True}
        assert client.get("/recommend").status_code == 429
        assert not slow.done()
        finish.set()


def test_charts_are_the_librarys(market, client):
    from kgrec.templates.pictures import render

    result = market.explain(["5", "6"], "u7", paths=True)
    first = result[0].explanation
    figures = {"radar": first.chart, "waterfall": first.waterfall, "paths": first.path_chart}
    for kind, figure in (figures | {"compare": result.compare}).items():
        items = ["5", "6"] if kind == "compare" else "5"
        fields = {"item": items, "user": "u7", "kind": kind, "format": "svg"}
        assert client.get("/chart", params=fields).content == render(figure(), "svg")
    png = client.post("/chart", json={"item": "5", "user": "u7"})
    assert (png.headers["content-type"], png.content) == ("image/png", first.chart_bytes())


def test_a_texts_charts_are_of_items_on_its_list(library):
    client, fields = client_for(library), {"text": "coral reef whale", "n": 2, "format": "svg"}
    svg = client.post("/chart", json=fields | {"item": "marine", "kind": "waterfall"}).text
    assert "Marine Reports" in svg
    assert client.post("/chart", json=fields | {"item": "astro"}).status_code == 404


def test_the_catalogue_describes_a_form(cars):
    described = client_for(cars).get("/catalogue").json()
    schemas.Catalogue.model_validate(described, extra="forbid")
    by_name = {attribute["name"]: attribute for attribute in described["attributes"]}
    assert described["counts"] == {"items": 8, "available": 8, "users": 0, "interactions": 0}
    assert [by_name["price"][key] for key in ("min", "max", "better")] == [9000, 35000, "lower"]
    assert by_name["transmission"]["values"][-1].lower() == "cvt"
    assert by_name["eco-friendly"]["kind"] == "class"
    assert (described["text_queries"], described["eper"]) == (False, False)


def test_search_puts_the_id_itself_first(cars, client):
    found = client.get("/users?q=U1&limit=2").json()
    assert ([user["user_id"] for user in found["users"]], found["total"]) == (["u1", "u10"], 11)
    assert [item["item_id"] for item in cars.find_items("MIRAI toyota")["items"]] == ["mirai"]
    assert cars.find_items(".*")["total"] == 0


def test_a_profile_has_stored_wishes_and_the_newest_items(build):
    project = build(
        items="id,price\na,1\nb,2\nc,3\n",
        interactions="user_id,item_id,timestamp\nx/y,b,2024-01-01\nx/y,a,2024-02-01\n",
        wishes="user_id,require\nx/y,price<=2\n",
    )
    project.train("most-popular")
    client = client_for(project)
    profile = client.get("/users/x/y").json()
    assert profile == client.get("/user?user=x/y").json()
    assert profile["wishes"] == [{"expression": "price<=2", "required": True}]
    assert [item["item_id"] for item in profile["history"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("query", "remedy"),
    [
        ("model=wrmf", "kgrec train --model wrmf"),
        ("explainer=eper", "eper"),
        ("text=hybrid", None),
    ],
)
def test_a_request_trains_and_writes_nothing(own_market, query, remedy):
    before, client = files_under(own_market.path), client_for(own_market)
    answer = client.get(f"/recommend?{'user=u7&' * bool(remedy)}{query}")
    assert answer.status_code == 400
    assert (remedy or "--documents") in answer.json()["error"]
    assert files_under(own_market.path) == before


def test_wishes_on_text_need_no_stored_word_vectors(own_market):
    before, fields = files_under(own_market.path), {"wish": "title=golf estate", "match": "triple"}
    answer = client_for(own_market).get("/recommend", params=fields).json()
    assert files_under(own_market.path) == before
    assert answer == own_market.recommend(**fields).to_dict()


def test_markup_stays_text(build):
    client = client_for(build(items=f"id,title,price,make\n1,{MARKUP},5,{MARKUP}\n2,B,6,Kia\n"))
    for path, fields in [
        ("/recommend", {"wish": f"make= {MARKUP}"}),
        ("/recommend", {"wish": MARKUP}),
        ("/items", {"q": MARKUP}),
        ("/user", {"user": MARKUP}),
    ]:
        answer = client.get(path, params=fields)
        assert MARKUP in answer.text
        assert answer.headers["content-type"] == "application/json"
        assert answer.headers["x-content-type-options"] == "nosniff"
    chart = client.get("/chart", params={"item": "1", "wish": f"make= {MARKUP}", "format": "svg"})
    picture = ElementTree.fromstring(chart.content)
    assert MARKUP in "".join(picture.itertext())
    assert not [element for element in picture.iter() if "script" in element.tag]
    assert "sandbox" in chart.headers["content-security-policy"]
