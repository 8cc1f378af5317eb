"""A study of tones: every pair once, each on another item."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from math import comb
from random import Random

from kgrec.errors import KgrecError
from kgrec.project import Project
from kgrec.service.page.study import questions
from kgrec.service.page.study.balance import balanced_pairs
from kgrec.service.page.study.participant import Participant, Screen, Stimulus, Trial, trial_of
from kgrec.service.page.study.questions import Row
from kgrec.templates.tone import BUILT_IN
from kgrec.workflows.api.arguments import Asking

COMPARED = BUILT_IN
COLUMNS = (
    "user_id", "item_id", "position", "tone_a", "tone_b",
    *(question.name for question in questions.COMPARISONS), "age", "gender", *questions.TRAITS,
)  # fmt: skip
ADVICE = "First name some things that you like, or set some wishes."


def materials(project: Project, tones: Sequence[str], asking: Asking) -> list[Trial]:
    """An item for each pair, if there are that many, with its explanation in every tone."""
    spoken: dict[str, list[Stimulus]] = {}
    for tone in tones:
        for item in project.recommend(**asking | {"n": comb(len(tones), 2), "tone": tone}):
            assert item.explanation
            stimulus = Stimulus(name=tone, text=item.explanation.text)
            spoken.setdefault(item.item_id, []).append(stimulus)
    if not spoken:
        raise KgrecError("Nothing fits all that you must have. Drop a must-have.")
    return [trial_of(project, id_, stimuli) for id_, stimuli in spoken.items()]


def arranged(trials: Sequence[Trial], tones: Sequence[str], number: int) -> list[Trial]:
    return [
        trial.model_copy(update={"stimuli": [trial.stimuli[side] for side in pair]})
        for pair, trial in zip(balanced_pairs(range(len(tones)), number), cycle(trials))
    ]


def screens(participant: Participant) -> Iterator[Screen]:
    yield Screen(
        heading="About you",
        lead="Say how well each statement describes you. You may skip any question here.",
        questions=[*questions.DEMOGRAPHICS, *questions.PERSONALITY],
    )
    shuffler = Random(participant.number)
    for trial in participant.trials:
        yield Screen(
            heading="Compare two explanations",
            lead="Both give the same facts. Go by how they are put.",
            title=trial.title,
            texts=[stimulus.text for stimulus in trial.stimuli],
            questions=shuffler.sample(questions.COMPARISONS, len(questions.COMPARISONS)),
        )


def rows(participant: Participant) -> Iterator[Row]:
    given = iter(participant.answers)
    person = questions.person_cells(next(given, {}))
    for at, (trial, answers) in enumerate(zip(participant.trials, given, strict=False)):
        first, second = trial.stimuli
        shown = {"item_id": trial.item_id, "tone_a": first.name, "tone_b": second.name}
        cells = {name: str(value) for name, value in answers.items()}
        yield shown | {"position": str(at + 1)} | cells | person
