"""Serving the page's files."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from kgrec.project import Project
from kgrec.service.page.plan import StudyPlan

_STATIC = Path(__file__).with_name("static")


def add_page(app: FastAPI, project: Project, study: StudyPlan | None) -> None:
    app.mount("/page", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")
