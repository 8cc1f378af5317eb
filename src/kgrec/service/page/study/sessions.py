"""Taking participants through a study. All state is in its files, so any worker can answer."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from pydantic import BaseModel, Field

from kgrec.errors import KgrecError, NotFoundError, suggest
from kgrec.project import Project
from kgrec.service.page.study import styles, tones
from kgrec.service.page.study.logbook import Logbook
from kgrec.service.page.study.participant import Participant, Screen, Trial
from kgrec.service.page.study.plan import StudyPlan
from kgrec.templates.plain import shorten
from kgrec.workflows.api.arguments import Asking

MOST_PARTICIPANTS = 5000


class Progress(BaseModel):
    done: int = Field(description="How many screens are answered, and so the next one's number.")
    total: int
    screen: Screen | None = Field(description="The next. Null at the end.")


class Study:
    def __init__(self, plan: StudyPlan, project: Project) -> None:
        self._design = styles if plan.kind == "styles" else tones
        self.advice: str = self._design.ADVICE
        offered = project.describe()[plan.kind]
        for name in set(plan.compared) - set(offered):
            raise KgrecError(f"{name!r} isn't one of the {plan.kind}. {suggest(name, offered)}")
        usual = [name for name in self._design.COMPARED if name in offered]
        self._compared = list(dict.fromkeys(plan.compared)) or usual
        if len(self._compared) < 2:
            raise KgrecError(f"A study compares {plan.kind}. Name two or more.")
        self._logbook = Logbook(Path(plan.answers), self._design.COLUMNS)
        self._logbook.prepare()

    def materials(self, project: Project, asking: Asking) -> list[Trial]:
        if not any(asking.values()):
            raise KgrecError(f"There is nothing to go by yet. {self.advice}")
        trials: list[Trial] = self._design.materials(project, self._compared, asking)
        return trials

    def progress(self, key: str) -> Progress | None:
        participant = self._logbook.find(_id_of(key))
        return self._progress(participant) if participant else None

    def enrol(self, key: str, materials: list[Trial]) -> Progress:
        """A key that is enrolled already keeps its place."""
        with self._logbook.locked():
            if progress := self.progress(key):
                return progress
            if (number := self._logbook.count()) >= MOST_PARTICIPANTS:
                raise KgrecError(f"The study is full, with {MOST_PARTICIPANTS:,} participants.")
            trials = self._design.arranged(materials, self._compared, number)
            participant = Participant(id=_id_of(key), number=number, trials=trials)
            self._logbook.save(participant, [])
        return self._progress(participant)

    def answer(self, key: str, screen: int, answers: Mapping[str, int]) -> Progress:
        """A screen's first answers stand, and sending it again changes nothing."""
        with self._logbook.locked():
            if (participant := self._logbook.find(_id_of(key))) is None:
                raise NotFoundError("The study has no such participant. Reload the page to start.")
            progress = self._progress(participant)
            if screen < progress.done:
                return progress
            if screen > progress.done or progress.screen is None:
                raise KgrecError(f"Screen {screen} isn't the next one. Reload the page.")
            _check(progress.screen, answers)
            participant.answers.append(dict(answers))
            self._logbook.save(participant, self._design.rows(participant))
        return self._progress(participant)

    def _progress(self, participant: Participant) -> Progress:
        screens, done = list(self._design.screens(participant)), len(participant.answers)
        return Progress(done=done, total=len(screens), screen=next(iter(screens[done:]), None))


def _id_of(key: str) -> str:
    """A hash, so that reading the answers doesn't let anyone answer for a participant."""
    return f"p{sha256(key.encode()).hexdigest()[:16]}"


def _check(screen: Screen, answers: Mapping[str, int]) -> None:
    for name in answers.keys() - {question.name for question in screen.questions}:
        raise KgrecError(f"This screen has no question {shorten(name, 40)!r}. Reload the page.")
    for question in screen.questions:
        is_skipped = question.optional and question.name not in answers
        values = [option.value for option in question.options]
        if not (is_skipped or answers.get(question.name) in values):
            raise KgrecError(f"Choose one of the answers to “{question.prompt}”")
