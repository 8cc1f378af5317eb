"""One SELECT query over HTTP: a whole answer in bounded time, or an error that says why not."""

import json
import re
import ssl
import time
from http.client import HTTPException, HTTPResponse, IncompleteRead
from typing import Any
from urllib import request as urllib_request

from SPARQLWrapper import JSON, POST, SPARQLWrapper

from kgrec.errors import KgrecError
from kgrec.kg.remote.address import check_address
from kgrec.kg.remote.credentials import Credentials
from kgrec.kg.remote.settings import EndpointSettings

Binding = dict[str, dict[str, str]]
"""A row of SPARQL's JSON results: each bound variable's `type`, `value` and so on."""

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30.0
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_CHECK_ADDRESS = "Check that this is the address for SPARQL queries, often /sparql or /query."


class _PassingError(Exception):
    """A failure that another try may not meet."""

    def __init__(self, problem: str, retry_after: float = 0) -> None:
        super().__init__(problem)
        self.retry_after = retry_after


class _Wrapper(SPARQLWrapper):
    """Sends through an opener of its own, which follows no redirect and returns any status."""

    def __init__(self, url: str, credentials: Credentials, timeout: float) -> None:
        super().__init__(url, returnFormat=JSON, agent="kgrec")
        self.setMethod(POST)
        self.setOnlyConneg(True)
        self._credentials, self._seconds = credentials, timeout
        self._opener = urllib_request.OpenerDirector()
        self._opener.add_handler(urllib_request.ProxyHandler())
        self._opener.add_handler(urllib_request.HTTPHandler())
        self._opener.add_handler(urllib_request.HTTPSHandler())

    def _query(self) -> tuple[HTTPResponse, str]:
        request = self._createRequest()
        self._credentials.sign(request)
        return self._opener.open(request, timeout=self._seconds), self.returnFormat


class Endpoint:
    def __init__(self, url: str, settings: EndpointSettings) -> None:
        check_address(url)
        self._url, self._settings = url, settings
        self._credentials = Credentials(url, basic_unasked=settings.auth == "basic")
        self._wrapper = _Wrapper(url, self._credentials, settings.timeout)

    def error(self, problem: str) -> KgrecError:
        return KgrecError(f"The endpoint {self._url} {problem}")

    def quote(self, text: str) -> str:
        """The start of something that the server sent, made safe to print."""
        words = " ".join(self._credentials.hide(text).split())
        return repr(words if len(words) <= 200 else f"{words[:200]}...")

    def select(self, query: str) -> list[Binding]:
        self._wrapper.setQuery(query)
        tries = 0
        while True:
            tries += 1
            try:
                return self._bindings(*self._exchange())
            except _PassingError as failure:
                if tries > self._settings.retries:
                    note = f" Tried {tries} times." if tries > 1 else ""
                    raise self.error(f"{failure}{note}") from None
                pause = max(FIRST_PAUSE * 2 ** (tries - 1), failure.retry_after)
                time.sleep(min(pause, LONGEST_PAUSE))

    def values(self, query: str, variable: str) -> list[str]:
        """The text of one variable in each row of the answer."""
        try:
            return [str(row[variable]["value"]) for row in self.select(query)]
        except (KeyError, TypeError):
            raise self.error(
                f"did not answer the query that it was asked. {_CHECK_ADDRESS}"
            ) from None

    def _exchange(self) -> tuple[HTTPResponse, bytes]:
        deadline = time.monotonic() + self._settings.timeout
        try:
            response = self._wrapper.query().response
            challenges = response.headers.get_all("WWW-Authenticate", [])
            if response.status == 401 and self._credentials.accept(challenges):
                response.close()
                response = self._wrapper.query().response
            with response:
                return response, _body(response, deadline)
        except (OSError, HTTPException, UnicodeError) as error:
            raise self._connection_error(error) from None

    def _connection_error(self, error: Exception) -> Exception:
        cause = error.args[0] if error.args and isinstance(error.args[0], OSError) else error
        if isinstance(cause, TimeoutError):
            return _PassingError(
                f"did not answer within {self._settings.timeout:g} s. "
                "Raise endpoint.timeout or lower endpoint.page_size in kgrec.toml."
            )
        if isinstance(cause, ssl.SSLCertVerificationError):
            return self.error(
                f"has a certificate that can't be trusted: {cause.verify_message}. "
                "For a private authority, name its certificate in SSL_CERT_FILE."
            )
        return _PassingError(
            f"could not be reached, or broke off: {self.quote(str(cause))}. "
            "Check the address, and that the server is running."
        )

    def _bindings(self, response: HTTPResponse, body: bytes) -> list[Binding]:
        if response.status != 200:
            raise self._status_error(response, body)
        # Virtuoso's "anytime" queries return what they had when time ran out, with status 200.
        if state := response.headers.get("X-SQL-State"):
            raise _PassingError(
                f"gave only part of an answer (state {self.quote(state)}). Raise the server's "
                "time limit (MaxQueryExecutionTime), or name fewer graphs in endpoint.graphs."
            )
        try:
            rows: Any = json.loads(body, strict=False)["results"]["bindings"]
        except (ValueError, RecursionError):
            if body.lstrip().startswith(b"{"):
                raise _PassingError(
                    "gave only part of an answer. Lower endpoint.page_size in kgrec.toml."
                ) from None
            rows = None
        except (KeyError, TypeError):
            rows = None
        if not isinstance(rows, list):
            raise self.error(f"sent {self._describe(body)}, not SPARQL results. {_CHECK_ADDRESS}")
        return rows

    def _status_error(self, response: HTTPResponse, body: bytes) -> Exception:
        status = response.status
        if status in (401, 403):
            return self.error(f"refused access (HTTP {status}). {self._credentials.advice()}")
        if 300 <= status < 400:
            target = re.sub(r"(?<=//)[^/]*@|[?#].*", "", response.headers.get("Location", ""))
            return self.error(
                f"redirects to {self.quote(target)}, and kgrec asks only the address that it "
                "was given. If you trust the new address, give that one."
            )
        problem = f"answered HTTP {status} with {self._describe(body)}."
        if status not in _PASSING_STATUSES:
            return self.error(f"{problem} {_CHECK_ADDRESS}")
        seconds = response.headers.get("Retry-After", "")
        return _PassingError(
            f"{problem} Try again later, or look in the server's log.",
            retry_after=float(seconds) if seconds.isdecimal() else 0,
        )

    def _describe(self, body: bytes) -> str:
        text = body[:100_000].decode(errors="replace")
        if re.search(r"<(!doctype\s+)?html", text, re.I):
            return "a web page"
        return self.quote(text) if text.strip() else "an empty answer"


def _body(response: HTTPResponse, deadline: float) -> bytes:
    """A socket's time-out restarts with each byte, so a trickle needs a deadline too."""
    chunks = []
    while chunk := response.read1(1 << 20):
        if time.monotonic() > deadline:
            raise TimeoutError
        chunks.append(chunk)
    if response.length:
        raise IncompleteRead(b"", response.length)
    return b"".join(chunks)
