"""A study's endpoints."""

from typing import Annotated

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from kgrec.service.live import LiveProject
from kgrec.service.page.schemas import Wishes
from kgrec.service.page.study.sessions import Progress, Study
from kgrec.service.questions import Id, Strict
from kgrec.workflows.api.arguments import Asking


class Keyed(Strict):
    key: str = Field(pattern="^[0-9a-f]{32}$", description="A secret that the client makes up.")


class Enrolment(Keyed, Wishes):
    liked: list[Id] = Field([], max_length=200)


class Submission(Keyed):
    screen: int = Field(ge=0, description="The `done` that came with the screen.")
    answers: dict[str, Annotated[int, Field(strict=True)]] = Field(max_length=50)


class Introduction(BaseModel):
    advice: str


def add_study(router: APIRouter, live: LiveProject, study: Study) -> None:
    @router.get("/study/plan", operation_id="study_plan")
    async def plan() -> Introduction:
        """What to tell participants before they start."""
        return Introduction(advice=study.advice)

    @router.post("/study/participants", operation_id="study_enrol")
    async def enrol(asked: Enrolment) -> Progress:
        """Start a participant from their own wishes and liked items. It is safe to repeat."""
        asking: Asking = {"wish": asked.wish, "require": asked.require, "liked": asked.liked}
        materials = await live.ask(lambda project: study.materials(project, asking))
        return await run_in_threadpool(study.enrol, asked.key, materials)

    @router.post("/study/progress", operation_id="study_progress")
    def progress(asked: Keyed) -> Progress | None:
        """A participant's next screen. Null for a key that hasn't started."""
        return study.progress(asked.key)

    @router.post("/study/answers", operation_id="study_answer")
    def answer(asked: Submission) -> Progress:
        """Save one screen's answers. It is safe to repeat."""
        return study.answer(asked.key, asked.screen, asked.answers)
