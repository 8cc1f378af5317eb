"""How the service is to run. Workers are new processes, and get this from their environment."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel, Field

from kgrec.errors import KgrecError
from kgrec.service.guard import host_name, is_loopback
from kgrec.service.page import StudyPlan

TOKEN_VARIABLE = "KGREC_TOKEN"
_TOKEN = re.compile(r"[!-~]{16,1000}")
_MAKE_ONE = "Make one with: python -c 'import secrets; print(secrets.token_urlsafe())'"


class Settings(BaseModel):
    project: Path
    host: str
    port: int
    allowed_hosts: list[str] = []
    token: str | None = Field(None, repr=False)
    study: StudyPlan | None = None
    access_log: bool = False
    queue_board: str | None = None
    """Set by the server, where there are several workers."""

    def hosts(self) -> list[str]:
        """The names to answer to beside the loopback's. On an open address, by default any."""
        names = []
        for given in self.allowed_hosts:
            if not (name := host_name(given)):
                raise KgrecError(f"{given!r} is no host. Give --allow-host a name, as example.org.")
            names.append(name)
        if is_loopback(self.host):
            return names
        return [*names, self.host] if names else ["*"]

    def check(self) -> None:
        check_token(self.hosts(), self.token)


def check_token(hosts: Collection[str], token: str | None) -> None:
    if hosts and not token:
        raise KgrecError(
            "Lists reveal people's tastes, so serving beyond this machine needs a token. Put "
            f"it in {TOKEN_VARIABLE}, or in a file named by --token-file. {_MAKE_ONE}"
        )


def read_token(file: Path | None) -> str | None:
    """Never an argument, which other users could read in the list of processes."""
    try:
        token = file.read_text("utf-8-sig", "replace") if file else os.environ.get(TOKEN_VARIABLE)
    except OSError as error:
        raise KgrecError(f"Can't read {file}: {error.strerror}. Check --token-file.") from None
    if token is not None and not _TOKEN.fullmatch(token.strip()):
        raise KgrecError(
            f"The token in {file or TOKEN_VARIABLE} must be 16 to 1,000 ASCII characters, with no "
            f"spaces. {_MAKE_ONE}"
        )
    return token and token.strip()
