import shutil
import ssl
import subprocess

import pytest

from kgrec.errors import KgrecError
from kgrec.kg.remote import client
from tests.remote.graphs import ONE_TRIPLE, assert_same_graph, fetch
from tests.remote.mock import MockEndpoint, Reply, is_page, results, serving
from tests.remote.servers import free_port

PAGE = b"<!DOCTYPE html><html><body>Please sign in</body></html>"
IRI = {"type": "uri", "value": "urn:a"}


@pytest.mark.parametrize(
    ("reply", "message", "tries"),
    [
        (Reply(PAGE), "sent a web page, not SPARQL results", 1),
        (Reply(PAGE, 404), "HTTP 404 with a web page", 1),
        (Reply(), "an empty answer", 1),
        (Reply(b'{"status": "ok"}'), "not SPARQL results", 1),
        (Reply(b"[1]"), "not SPARQL results", 1),
        (Reply(b"no such \x1b[2Jfunction", 400), r"HTTP 400 with 'no such \\x1b", 1),
        (Reply(b"busy", 503), "HTTP 503.*Tried 3 times", 3),
        (Reply(b'{"results": {"bindings": [{"s"'), "only part of an answer", 3),
        (Reply(results([]).body, headers={"X-SQL-State": "S1TAT"}), "only part.*S1TAT", 3),
        (Reply(results([]).body, headers={"Content-Length": 999}), "broke off", 3),
    ],
)
def test_a_bad_answer_is_an_error_after_bounded_tries(mock, reply, message, tries):
    endpoint = mock(fault=lambda _: reply)
    with pytest.raises(KgrecError, match=message) as error:
        fetch(endpoint.url, retries=2)
    assert endpoint.url in str(error.value)
    assert len(endpoint.requests) == tries


def test_passing_failures_are_outlasted_with_growing_and_bounded_pauses(mock, monkeypatch):
    pauses = []
    monkeypatch.setattr(client, "FIRST_PAUSE", 1)
    monkeypatch.setattr(client.time, "sleep", pauses.append)
    failures = [Reply(status=502), Reply(status=503)]
    failures += [Reply(status=429, headers={"Retry-After": seconds}) for seconds in (7, 86400)]
    endpoint = mock(fault=lambda _: failures.pop(0) if failures else None)
    assert_same_graph(fetch(endpoint.url, retries=4), ONE_TRIPLE)
    assert pauses == [1, 2, 7, client.LONGEST_PAUSE]


def test_a_silent_server_times_out(mock):
    endpoint = mock(fault=lambda _: endpoint.closing.wait(60) and Reply())
    with pytest.raises(KgrecError, match=r"within 0\.1 s.*endpoint\.timeout.*Tried 2 times"):
        fetch(endpoint.url, timeout=0.1, retries=1)


def test_an_endless_trickle_times_out(mock):
    def trickle(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while not endpoint.closing.wait(0.01):
            request.wfile.write(b" ")
        return Reply()

    endpoint = mock(fault=trickle)
    with pytest.raises(KgrecError, match="did not answer within"):
        fetch(endpoint.url, timeout=0.2, retries=0)


def test_a_server_that_is_not_running():
    with pytest.raises(KgrecError, match=r"could not be reached.*refused"):
        fetch(f"http://127.0.0.1:{free_port()}/sparql")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch):
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem "
        "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with serving(MockEndpoint(ONE_TRIPLE), tls) as endpoint:
        with pytest.raises(KgrecError, match=r"can't be trusted.*SSL_CERT_FILE"):
            fetch(endpoint.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        assert_same_graph(fetch(endpoint.url), ONE_TRIPLE)


@pytest.mark.parametrize("rows", [[], [{}], [{"n": {"type": "literal", "value": "many"}}]])
def test_a_count_that_is_no_count(mock, rows):
    endpoint = mock(fault=lambda request: results(rows) if "COUNT" in request.query else None)
    with pytest.raises(KgrecError, match=r"did not (count|answer the query)"):
        fetch(endpoint.url)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"o": {"type": "uri", "value": "urn:a> . <urn:s> <urn:p> <urn:o"}}, "invalid term"),
        ({"o": {"type": "literal", "value": "1", "datatype": "urn:t> . <urn:s"}}, "invalid term"),
        ({"o": {"type": "literal", "value": "x", "xml:lang": "en .\n"}}, "invalid term"),
        ({"o": {"type": "literal", "value": "\ud800"}}, "invalid term"),
        ({"o": {"type": "literal", "value": 5}}, "invalid term"),
        ({"o": {"type": "triple", "value": {}}}, "not a plain triple"),
        ({"o": None}, "not a plain triple"),
        ({"s": {"type": "literal", "value": "x"}}, "RDF forbids"),
        ({"p": {"type": "bnode", "value": "x"}}, "RDF forbids"),
    ],
)
def test_a_term_cannot_leave_its_place(mock, change, message):
    page = results([{"s": IRI, "p": IRI, "o": IRI, **change}])
    with pytest.raises(KgrecError, match=message):
        fetch(mock(fault=lambda request: page if is_page(request.query) else None).url)


def test_a_graph_name_cannot_change_the_query(mock):
    endpoint = mock()
    with pytest.raises(KgrecError, match=r"endpoint\.graphs in kgrec\.toml can't hold"):
        fetch(endpoint.url, graphs=["urn:a> { ?s ?p ?o } } #"])
    assert not endpoint.requests
