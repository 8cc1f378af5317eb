import traceback
import urllib.request
from base64 import b64encode
from hashlib import md5

import pytest

from kgrec.errors import KgrecError
from kgrec.kg.remote.credentials import PASSWORD, TOKEN, USER
from tests.remote.graphs import ONE_TRIPLE, assert_same_graph, fetch
from tests.remote.mock import Reply

SECRET = "s3same"
BASIC = f"Basic {b64encode(f'ada:{SECRET}'.encode()).decode()}"
DIGEST_CHALLENGE = 'Digest realm="shop", nonce="n1", qop="auth"'
SCHEMES = ["basic", "digest", "bearer"]


def is_valid_digest(header):
    """RFC 2617, section 3.2.2.1."""

    def digest(*parts):
        return md5(":".join(parts).encode()).hexdigest()

    sent = urllib.request.parse_keqv_list(urllib.request.parse_http_list(header[len("Digest ") :]))
    account, target = digest("ada", "shop", SECRET), digest("POST", "/sparql")
    return sent["response"] == digest(account, "n1", sent["nc"], sent["cnonce"], "auth", target)


def guard(scheme, then=lambda _: None):
    """A fault that demands credentials, and then does what `then` does."""

    def check(request):
        header = request.headers.get("Authorization", "")
        challenge, is_valid = {
            "basic": ('Basic realm="shop"', header == BASIC),
            "digest": (DIGEST_CHALLENGE, header.startswith("Digest") and is_valid_digest(header)),
            "bearer": ("Bearer", header == f"Bearer {SECRET}"),
        }[scheme]
        return then(request) if is_valid else Reply(b"", 401, {"WWW-Authenticate": challenge})

    return check


@pytest.fixture
def sign_in(monkeypatch):
    def set_variables(scheme, secret=SECRET):
        variables = {TOKEN: secret} if scheme == "bearer" else {USER: "ada", PASSWORD: secret}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return set_variables


def failure(url, **settings):
    """All that a traceback would show."""
    with pytest.raises(KgrecError) as error:
        fetch(url, **settings)
    return "".join(traceback.format_exception(error.value))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_scheme_signs_in_and_leaves_nothing_in_urllib(mock, sign_in, scheme):
    sign_in(scheme)
    opener = urllib.request._opener
    assert_same_graph(fetch(mock(fault=guard(scheme)).url), ONE_TRIPLE)
    assert urllib.request._opener is opener


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_wrong_secret_is_tried_once(mock, sign_in, scheme):
    sign_in(scheme, "barley")
    endpoint = mock(fault=guard(scheme))
    assert "refused access (HTTP 401). Check KGREC_ENDPOINT_" in failure(endpoint.url)
    assert sum("Authorization" in request.headers for request in endpoint.requests) == 1


def test_a_password_is_sent_unasked_only_on_request(mock, sign_in):
    sign_in("basic")
    for auth, header in [("auto", None), ("basic", BASIC)]:
        endpoint = mock()
        fetch(endpoint.url, auth=auth)
        assert {request.headers["Authorization"] for request in endpoint.requests} == {header}


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("status", [301, 302, 307])
def test_nothing_is_sent_across_a_redirect(mock, sign_in, scheme, status):
    sign_in(scheme)
    other = mock()
    redirect = Reply(status=status, headers={"Location": f"{other.url}?session=1"})
    message = failure(mock(fault=guard(scheme, lambda _: redirect)).url)
    assert f"redirects to '{other.url}'" in message
    assert not other.requests


@pytest.mark.parametrize("scheme", ["basic", "bearer"])
def test_secrets_that_a_server_echoes_are_not_printed(mock, sign_in, scheme):
    def echo(request):
        return Reply(f"Rejected {request.headers['Authorization']} for {SECRET}".encode(), 400)

    sign_in(scheme)
    assert f"Rejected {scheme.title()} *** for ***" in failure(mock(fault=guard(scheme, echo)).url)


@pytest.mark.parametrize("challenge", ["Digest realm=", f"{DIGEST_CHALLENGE}, algorithm=ROT13"])
def test_a_digest_challenge_that_cannot_be_met(mock, sign_in, challenge):
    sign_in("digest")
    endpoint = mock(fault=lambda _: Reply(b"", 401, {"WWW-Authenticate": challenge}))
    assert "kind of Digest authentication" in failure(endpoint.url)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({USER: "ada"}, "Set both"),
        ({PASSWORD: SECRET}, "Set both"),
        ({USER: "ada", PASSWORD: SECRET, TOKEN: SECRET}, "Unset one"),
        ({TOKEN: f"{SECRET}\r\nX-Other: 1"}, "the token alone"),
        ({USER: "ada\n", PASSWORD: SECRET}, "line break"),
    ],
)
def test_muddled_variables_are_named_but_not_shown(mock, monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    shown = failure(mock().url)
    assert message in shown
    assert SECRET not in shown


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("http://ada:{secret}@{host}/sparql", "holds credentials"),
        ("http://{secret}@{host}/sparql", "holds credentials"),
        ("http://{host}/{secret}@{host}/sparql", "holds credentials"),
        ("http://{host}/sparql?access_token={secret}", "holds credentials"),
        ("http://{host}/sparql?user=ada&Password={secret}", "holds credentials"),
        ("http://{host}/sparql?apikey={secret}", "holds credentials"),
        ("ftp://ada:{secret}@{host}/sparql", "http:// or https://"),
        ("file://{folder}/results.json", "http:// or https://"),
        ("{host}/sparql", "http:// or https://"),
        ("http://{host}x/sparql", "http:// or https://"),
        ("http://{host}/spar\nql", "http:// or https://"),
        ("", "http:// or https://"),
    ],
)
def test_an_unfit_address_is_refused_unasked_and_not_repeated(mock, tmp_path, address, message):
    endpoint = mock()
    shown = failure(address.format(secret=SECRET, host=endpoint.url.split("/")[2], folder=tmp_path))
    assert message in shown
    assert SECRET not in shown
    assert not endpoint.requests
