"""The page's files, and the endpoints that only it needs."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from kgrec.errors import KgrecError
from kgrec.project import Project
from kgrec.service.live import LiveProject
from kgrec.service.page.schemas import Facts, ItemIds, Readings, UsersWishes
from kgrec.service.page.study.plan import StudyPlan
from kgrec.service.page.study.routes import add_study
from kgrec.service.page.study.sessions import Study
from kgrec.templates.records import Record

_STATIC = Path(__file__).with_name("static")
_OPEN_IN_A_STUDY = {"/openapi.json", "/health", "/catalogue", "/items"}


def add_page(app: FastAPI, project: Project, study: StudyPlan | None) -> None:
    """Call it last: a study closes the endpoints that would show participants a real user."""
    live: LiveProject = app.state.live
    if study:
        routes = app.router.routes
        routes[:] = [route for route in routes if getattr(route, "path", "") in _OPEN_IN_A_STUDY]
        add_study(app.router, live, Study(study, project))
    # Browsers refuse a module of another type, and some systems call .js plain text.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/page", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / ("study.html" if study else "index.html"))

    @app.post("/facts", response_model=Facts, operation_id="facts")
    async def facts(asked: ItemIds) -> Record:
        """Items' titles and values, in words."""
        return {"items": await live.ask(lambda served: served.item_facts(asked.items))}

    @app.post("/preferences", response_model=Readings, operation_id="preferences")
    async def preferences(asked: UsersWishes) -> Record:
        """How wishes are read, and which of the user's stored ones they replace."""
        if study and asked.user is not None:
            raise KgrecError("No user can be asked about during a study. Leave the user out.")
        return await live.ask(
            lambda served: served.read_wishes(asked.user, wish=asked.wish, require=asked.require)
        )
