"""Every refusal as `{"error": message}`, with nothing in it about the server's files."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from kgrec.errors import KgrecError, NotFoundError
from kgrec.service.live import BusyError
from kgrec.service.questions import Recommend
from kgrec.templates import formats
from kgrec.templates.plain import shorten

_ABSOLUTE_PATH = re.compile(r"(?<![\w:/])(?:[A-Z]:)?(?:[/\\][^\s/\\'\"]+)+[/\\]")
_COMMAND_OR_OPTION = re.compile(rf"(`[^`]*`)|--({'|'.join(Recommend.model_fields)})\b")
_TOO_LARGE = {"too_long", "string_too_long"}
_REFERENCE = "/openapi.json lists the endpoints, fields and limits."


def as_json(record: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(formats.as_json(record), status, headers, "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return as_json({"error": message.encode(errors="replace").decode()}, status, headers)


def for_a_client(message: str, project: Path) -> str:
    """Files go by their last names, and options by their fields'."""
    message = _ABSOLUTE_PATH.sub("", message.replace(str(project), "PROJECT"))
    return _COMMAND_OR_OPTION.sub(lambda found: found[1] or found[2], message)


def add_refusals(app: FastAPI, project: Path) -> None:
    @app.exception_handler(KgrecError)
    async def mistake(_: Request, error: KgrecError) -> Response:
        if isinstance(error, BusyError):
            return refusal(429, str(error), {"Retry-After": "1"})
        status = 404 if isinstance(error, NotFoundError) else 400
        return refusal(status, for_a_client(str(error), project))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "")
        problem = first["msg"].removeprefix("Value error, ").replace(" after validation", "")
        if first["type"] == "extra_forbidden":
            problem = f"There is no field {shorten(field, 80)!r} here"
        elif field:
            problem = f"{field}: {problem}"
        elif first["type"] != "value_error":
            problem = "The body must be a JSON object, sent as Content-Type: application/json"
        return refusal(413 if first["type"] in _TOO_LARGE else 422, f"{problem}. {_REFERENCE}")

    @app.exception_handler(HTTPException)
    async def unserved(_: Request, error: HTTPException) -> Response:
        message = f"{error.detail.rstrip('.')}. {_REFERENCE}"
        return refusal(error.status_code, message, error.headers)

    @app.exception_handler(Exception)
    async def fault(_: Request, error: Exception) -> Response:
        return refusal(500, "kgrec failed to answer. The server's log has the cause.")
