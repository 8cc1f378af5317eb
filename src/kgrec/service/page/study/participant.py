"""One person's run through a study: what they are shown, and what they have answered."""

from pydantic import BaseModel

from kgrec.project import Project
from kgrec.service.page.schemas import ItemFacts, ShownFact
from kgrec.service.page.study.questions import Question


class Stimulus(BaseModel):
    name: str
    """The style or tone, which never leaves the server."""
    text: str
    attributes: list[str] = []
    """Those of the item's that the text names."""


class Trial(ItemFacts):
    stimuli: list[Stimulus]


class Participant(BaseModel):
    """Texts are fixed at the start, so an update of the project can't change a study under way."""

    id: str
    number: int
    trials: list[Trial]
    answers: list[dict[str, int]] = []
    """One for each screen that is done."""


class Screen(BaseModel):
    heading: str
    lead: str
    title: str | None = None
    facts: list[ShownFact] = []
    texts: list[str] = []
    questions: list[Question]


def trial_of(project: Project, item_id: str, stimuli: list[Stimulus]) -> Trial:
    return Trial(**project.item_facts(item_id)[0], stimuli=stimuli)
