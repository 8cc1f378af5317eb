"""The endpoints."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Query, Request, Response

from kgrec.project import Project
from kgrec.service import charts, questions, schemas
from kgrec.service.guard import Guard
from kgrec.service.live import LiveProject
from kgrec.service.page import StudyPlan, add_page
from kgrec.service.refusals import add_refusals, as_json, refusal
from kgrec.service.settings import check_token
from kgrec.templates.records import Record
from kgrec.templates.results import Recommendations

_REFUSED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": schemas.Error, "description": "Refused, with the remedy."}
}


def create_app(
    project: Project,
    study: StudyPlan | None = None,
    *,
    token: str | None = None,
    hosts: Collection[str] = (),
) -> FastAPI:
    """Loads the project at once, and follows its changes while the app runs.

    `hosts` are the names that it answers to beside the loopback's. "*" is any. They need a
    `token`.
    """
    check_token(hosts, token)
    live = LiveProject(project)

    @asynccontextmanager
    async def watching(_: FastAPI) -> AsyncIterator[None]:
        live.watch()
        try:
            yield
        finally:
            live.stop_watching()

    app = FastAPI(
        title="kgrec",
        summary="Recommends items from a knowledge graph, and says truthfully why.",
        version=version("kgrec"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=watching,
        responses=_REFUSED,
    )
    app.state.live = live

    @app.get("/health", response_model=schemas.Health, operation_id="health")
    async def health() -> Response:
        """Whether the service is up. It needs no token."""
        return as_json({"status": "ok", "up_to_date": live.is_up_to_date})

    _add_questions(app.router, live)
    _add_browsing(app.router, live)
    add_page(app, project.for_serving(), study)
    add_refusals(app, project.path.resolve())
    app.add_middleware(Guard, token=token or None, hosts=hosts)
    return app


def _add_questions(router: APIRouter, live: LiveProject) -> None:
    async def listed(
        asked: questions.Question, ask: Callable[..., Recommendations], *items: Any
    ) -> Response:
        def answer(project: Project) -> Response:
            project.check_ids(asked.user, asked.item_ids())
            return as_json(ask(project, *items, **asked.asking()).to_dict())

        return await live.ask(answer)

    async def recommend(asked: questions.Recommend) -> Response:
        """The best items for a user, for wishes and liked items, or for a text."""
        return await listed(asked, Project.recommend)

    async def explain(asked: questions.Explain) -> Response:
        """How any items fit a user or some wishes, with the scores that /recommend gives."""
        return await listed(asked, Project.explain, asked.item)

    async def why_not(asked: questions.WhyNot) -> Response:
        """Why /recommend leaves an item out, and the nearest one that it could list."""
        return await listed(asked, Project.why_not, asked.item[0])

    async def chart(asked: questions.Chart) -> Response:
        """A picture of an item's explanation, or of several items side by side."""

        def explained(project: Project) -> Recommendations:
            project.check_ids(asked.user, asked.item_ids())
            return charts.charted_items(project, asked)

        result = await live.ask(explained)
        picture = await live.draw(lambda: charts.picture(result, asked))
        policy = {"Content-Security-Policy": charts.POLICY}
        return Response(picture, 200, policy, charts.MEDIA_TYPES[asked.format])

    lists = {"response_model": schemas.Recommendations}
    content: Record = {media_type: {} for media_type in charts.MEDIA_TYPES.values()}
    pictures = {"responses": {200: {"content": content}}, "response_model": None}
    _add_twins(router, recommend, questions.Recommend, questions.RecommendBody, lists)
    _add_twins(router, explain, questions.Explain, questions.ExplainBody, lists)
    _add_twins(router, why_not, questions.WhyNot, questions.WhyNotBody, lists)
    _add_twins(router, chart, questions.Chart, questions.ChartBody, pictures)


def _add_twins(
    router: APIRouter,
    answer: Callable[[Any], Awaitable[Response]],
    query: Any,
    body: Any,
    described: dict[str, Any],
) -> None:
    """GET with the fields in the address, and POST with them as JSON."""

    async def get(asked: Annotated[query, Query()], request: Request) -> Response:
        for field, value in asked:
            if not isinstance(value, list) and len(request.query_params.getlist(field)) > 1:
                return refusal(422, f"{field} takes one value. Give it once.")
        return await answer(asked)

    async def post(asked: body) -> Response:
        return await answer(asked)

    name = answer.__name__
    path, described = f"/{name.replace('_', '-')}", described | {"description": answer.__doc__}
    router.get(path, name=name, operation_id=name, **described)(get)
    router.post(path, name=name, operation_id=f"{name}_posted", **described)(post)


def _add_browsing(router: APIRouter, live: LiveProject) -> None:
    async def record(question: Callable[[Project], Record]) -> Response:
        return as_json(await live.ask(question))

    @router.get("/catalogue", response_model=schemas.Catalogue, operation_id="catalogue")
    async def catalogue() -> Response:
        """The attributes that wishes can name, and the options that this project has."""
        return await record(Project.describe)

    @router.get("/users", response_model=schemas.Users, operation_id="users")
    async def users(search: Annotated[questions.Search, Query()]) -> Response:
        """Search the users' ids."""
        return await record(lambda project: project.find_users(search.q, search.limit))

    @router.get("/items", response_model=schemas.Items, operation_id="items")
    async def items(search: Annotated[questions.Search, Query()]) -> Response:
        """Search the items' ids and titles."""
        return await record(lambda project: project.find_items(search.q, search.limit))

    @router.get("/user", response_model=schemas.Profile, operation_id="user")
    @router.get("/users/{user:path}", response_model=schemas.Profile, operation_id="user_by_path")
    async def user(user: questions.Id) -> Response:
        """A user's stored wishes, and the latest items of their history."""
        return await record(lambda project: project.profile(user))
