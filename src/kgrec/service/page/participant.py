"""One person's run through a study: what they are shown, and what they have answered."""

from pydantic import BaseModel

from kgrec.service.page.facts import ItemFacts, ShownFact
from kgrec.service.page.questions import Question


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


def trial_of(item: ItemFacts | None, stimuli: list[Stimulus]) -> Trial:
    assert item, "a recommended item is in the catalogue"
    return Trial(**dict(item), stimuli=stimuli)
