"""Which addresses may be asked, and kept in kgrec.toml."""

import re
from urllib.parse import parse_qsl, urlsplit

from kgrec.errors import KgrecError
from kgrec.kg.remote.credentials import HOW_TO_SIGN_IN

_SECRET_PARAMETER = re.compile(r"pass(word|wd)?$|pwd|token|secret|key$|^auth(orization)?$", re.I)


def check_address(url: str) -> None:
    """Refuse all but a plain web address. No message repeats it, as it may hold a password."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or not re.fullmatch(r"[!-~]+", url):
        raise KgrecError(
            "The endpoint must be an http:// or https:// address, such as "
            "https://example.org/sparql, with spaces and accents percent-encoded."
        )
    has_secret = any(_SECRET_PARAMETER.search(name) for name, _ in parse_qsl(parts.query))
    # Anywhere, since a / or # in a password pushes the @ out of what parses as the host.
    if has_secret or "@" in url:
        raise KgrecError(
            "The endpoint's address holds credentials, which would be saved in kgrec.toml. "
            f"Take them out, and write any other @ as %40. {HOW_TO_SIGN_IN}"
        )
