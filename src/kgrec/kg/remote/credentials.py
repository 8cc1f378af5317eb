"""Credentials from the environment, and the Authorization header that they make."""

import os
import re
from base64 import b64encode
from urllib.error import URLError
from urllib.request import (
    HTTPDigestAuthHandler,
    HTTPPasswordMgrWithDefaultRealm,
    Request,
    parse_http_list,
    parse_keqv_list,
)

from kgrec.errors import KgrecError

USER, PASSWORD, TOKEN = "KGREC_ENDPOINT_USER", "KGREC_ENDPOINT_PASSWORD", "KGREC_ENDPOINT_TOKEN"
HOW_TO_SIGN_IN = f"Set {USER} and {PASSWORD}, or {TOKEN}, in the environment."


class Credentials:
    """Signs requests to one address.

    SPARQLWrapper's own `setCredentials` must be told Digest's realm beforehand, and installs
    the password in urllib's opener for the whole process.
    """

    def __init__(self, url: str, basic_unasked: bool) -> None:
        self._user, self._password, token = (os.environ.get(n, "") for n in (USER, PASSWORD, TOKEN))
        self._token = token.strip()
        self._check()
        passwords = HTTPPasswordMgrWithDefaultRealm()
        passwords.add_password(None, url, self._user, self._password)
        self._digest = HTTPDigestAuthHandler(passwords)
        self._digest_challenge: str | None = None
        self._basic = b64encode(os.fsencode(f"{self._user}:{self._password}")).decode()
        self._use_basic = basic_unasked and bool(self._user)

    def _check(self) -> None:
        if self._token and self._user:
            raise KgrecError(f"Both {TOKEN} and {USER} are set. Unset one of them.")
        if bool(self._user) != bool(self._password):
            raise KgrecError(f"Only one of {USER} and {PASSWORD} is set. Set both, or neither.")
        if not re.fullmatch(r"[!-~]*", self._token):
            raise KgrecError(f"{TOKEN} has a space or an odd character. Set it to the token alone.")
        if not self._user.isprintable():
            raise KgrecError(f"{USER} has a line break or a control character. Take it out.")

    def sign(self, request: Request) -> None:
        if self._token:
            header = f"Bearer {self._token}"
        elif self._digest_challenge is not None:
            header = f"Digest {self._digest_response(request, self._digest_challenge)}"
        elif self._use_basic:
            header = f"Basic {self._basic}"
        else:
            return
        request.add_unredirected_header("Authorization", header)

    def _digest_response(self, request: Request, challenge: str) -> str:
        try:
            fields = parse_keqv_list(
                [field for field in parse_http_list(challenge) if "=" in field]
            )
            response = self._digest.get_authorization(request, fields)
        except (ValueError, IndexError, URLError):
            response = None
        if not response:
            raise KgrecError(
                "The endpoint asks for a kind of Digest authentication that kgrec can't give. "
                "Have the server accept Digest with MD5, Basic or a bearer token."
            )
        return response

    def accept(self, challenges: list[str]) -> bool:
        """Take up a 401 answer's WWW-Authenticate headers. Says whether to ask again."""
        if not self._user:
            return False
        # Where a server offers several algorithms, MD5 is the one that every urllib knows.
        for challenge in sorted(challenges, key=lambda text: "SHA-" in text.upper()):
            if digest := re.search(r"(?:^|,)\s*digest\s+(.*)", challenge, re.I):
                self._digest_challenge = digest[1]
                return True
        if self._use_basic or self._digest_challenge is not None:
            return False
        self._use_basic = any(re.search(r"(^|,)\s*basic\b", text, re.I) for text in challenges)
        return self._use_basic

    def advice(self) -> str:
        """What to do about a refusal."""
        if self._token:
            return f"Check {TOKEN}."
        return f"Check {USER} and {PASSWORD}." if self._user else HOW_TO_SIGN_IN

    def hide(self, text: str) -> str:
        """A server's words without any secret that they echo."""
        secrets = [self._basic, self._password] if self._user else [self._token]
        for secret in filter(None, secrets):
            text = text.replace(secret, "***")
        return text
