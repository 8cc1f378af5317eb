"""The page's files, and the endpoints that only it needs."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field

from kgrec.errors import KgrecError
from kgrec.project import Project
from kgrec.service.live import LiveProject
from kgrec.service.page.facts import ItemFacts, facts_of
from kgrec.service.page.plan import StudyPlan
from kgrec.service.page.preferences import Readings, read_preferences
from kgrec.service.page.study import Study
from kgrec.service.page.study_routes import Wishes, add_study
from kgrec.service.questions import Id

_STATIC = Path(__file__).with_name("static")
_OPEN_IN_A_STUDY = {"/openapi.json", "/health", "/catalogue", "/items"}


class UsersWishes(Wishes):
    user: Id | None = None


class ItemIds(BaseModel):
    model_config = ConfigDict(extra="forbid")
    items: list[Id] = Field(max_length=200)


class Facts(BaseModel):
    items: list[ItemFacts] = Field(description="Without ids that the catalogue lacks.")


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

    @app.post("/facts", operation_id="facts")
    async def facts(asked: ItemIds) -> Facts:
        """Items' titles and values, in words."""
        found = await live.ask(lambda served: [facts_of(served, id_) for id_ in asked.items])
        return Facts(items=[item for item in found if item])

    @app.post("/preferences", operation_id="preferences")
    async def preferences(asked: UsersWishes) -> Readings:
        """How wishes are read, and which of the user's stored ones they replace."""
        if study and asked.user is not None:
            raise KgrecError("No user can be asked about during a study. Leave the user out.")
        return await live.ask(
            lambda served: read_preferences(served, asked.user, asked.wish, asked.require)
        )
