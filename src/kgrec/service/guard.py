"""What every request passes through: who may ask, from where, and how much."""

import asyncio
import hmac
import ipaddress
import re
from collections.abc import Collection

from fastapi import Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgrec.service.questions import MOST_BODY_BYTES, MOST_URL_BYTES
from kgrec.service.refusals import refusal

_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d*)?")
_BODY_SECONDS = 30
_PROXY_HEADERS = "forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_TOO_LARGE = f"The body is over the limit of {MOST_BODY_BYTES:,} bytes. Send less."


def host_name(authority: str) -> str:
    """Without its port or brackets. Empty if it is no host."""
    found = _AUTHORITY.fullmatch(authority.lower())
    return (found[1] or found[2]) if found else ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, hosts: Collection[str]) -> None:
        """`hosts` are the names that it answers to beside the loopback's. "*" is any."""
        self._app, self._token = app, token
        self._hosts = {host_name(host) or host for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        body = self._refusal(scope, Headers(scope=scope)) or await _whole_body(receive)
        if isinstance(body, Response):
            return await body(scope, receive, send_secured)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send_secured)

    def _refusal(self, scope: Scope, headers: Headers) -> Response | None:
        host = host_name(headers.get("host", ""))
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        # A load balancer asks for it by an address of its own choice.
        is_health_check = path == "/health"
        if not (is_health_check or is_loopback(host) or self._answers_to(host)):
            return refusal(
                400,
                "The Host header doesn't name this service. Ask for 127.0.0.1, or start it with "
                "--allow-host.",
            )
        if self._token is None and not is_health_check and _is_from_elsewhere(scope, headers):
            return refusal(
                403,
                "This request came through a proxy or from another machine, which needs a token. "
                "Start the service with one in KGREC_TOKEN.",
            )
        if self._is_cross_site(scope["method"], headers):
            return refusal(403, "Another site's page may not ask. Ask from that site's server.")
        if not (_is_public(path) or self._has_token(headers)):
            message = "The token is missing or wrong. Send it as Authorization: Bearer TOKEN."
            return refusal(401, message, {"WWW-Authenticate": "Bearer"})
        if len(scope["path"]) + len(scope["query_string"]) > MOST_URL_BYTES:
            message = f"The address is over the limit of {MOST_URL_BYTES:,} bytes. Use POST."
            return refusal(414, message)
        length = headers.get("content-length", "")
        if length.isdecimal() and float(length) > MOST_BODY_BYTES:
            return refusal(413, _TOO_LARGE)
        return None

    def _is_cross_site(self, method: str, headers: Headers) -> bool:
        if method not in ("GET", "HEAD") and headers.get("sec-fetch-site") == "cross-site":
            return True
        if "origin" not in headers:
            return False
        origin = headers["origin"].partition("://")[2].lower()
        # A proxy may put its own Host in place of the browser's.
        return origin != headers.get("host", "").lower() and not self._answers_to(host_name(origin))

    def _answers_to(self, host: str) -> bool:
        return host in self._hosts or "*" in self._hosts

    def _has_token(self, headers: Headers) -> bool:
        if self._token is None:
            return True
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_same = hmac.compare_digest(given.strip().encode(), self._token.encode())
        return is_same and scheme.lower() == "bearer"


def _is_from_elsewhere(scope: Scope, headers: Headers) -> bool:
    """A Host of localhost proves nothing here: many proxies put it in, and any client can."""
    if any(name in headers for name in _PROXY_HEADERS):
        return True
    try:
        client = ipaddress.ip_address((scope.get("client") or ("",))[0])
    except ValueError:  # a Unix socket, or a call within this process
        return False
    return not (getattr(client, "ipv4_mapped", None) or client).is_loopback


def _is_public(path: str) -> bool:
    return path in ("/", "/health", "/favicon.ico") or path.startswith("/page/")


async def _whole_body(receive: Receive) -> bytes | Response:
    """Counted as it comes, since a chunked body states no length."""
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            while True:
                message = await receive()
                body += message.get("body", b"")
                if len(body) > MOST_BODY_BYTES:
                    return refusal(413, _TOO_LARGE)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        return refusal(408, f"The body took over {_BODY_SECONDS} seconds to come. Send it again.")
