"""A study of styles, in the four phases of Lu et al. (2023)."""

from collections.abc import Iterator, Sequence

from kgrec.errors import KgrecError
from kgrec.explain.kinds import ClassMet, NoReason
from kgrec.project import Project
from kgrec.service.page.study import questions
from kgrec.service.page.study.balance import balanced_order
from kgrec.service.page.study.participant import Participant, Screen, Stimulus, Trial, trial_of
from kgrec.service.page.study.questions import Answers, Row
from kgrec.templates.records import evidence
from kgrec.templates.results import RankedItem
from kgrec.workflows.api.arguments import Asking

COMPARED = (
    "default", "user-based", "item-based", "popularity", "content", "content-nonpersonal",
    "content-random", "hybrid-peer",
)  # fmt: skip
_ASKED = (
    *questions.intentions("before"),
    *questions.ON_READING,
    questions.ON_EXAMINING,
    *questions.ON_REREADING,
)
COLUMNS = (
    "user_id", "item_id", "position", "style", *(question.name for question in _ASKED),
    *(f"match_self_{mark}" for mark in questions.MARKS), "age", "gender", "experience",
)  # fmt: skip
ADVICE = "First name at least three things that you like, and add any wishes."
_ITEMS = 2
_CHOSEN_AMONG = 20


def materials(project: Project, styles: Sequence[str], asking: Asking) -> list[Trial]:
    """The best of the recommended items about which the most styles have something to say."""
    spoken: dict[str, list[Stimulus]] = {}
    for style in styles:
        for item in project.recommend(**asking | {"n": _CHOSEN_AMONG, "style": style}):
            spoken.setdefault(item.item_id, []).extend(filter(None, [_stimulus(style, item)]))
    usable = [id_ for id_, stimuli in spoken.items() if len(stimuli) > 1]
    if not usable:
        raise KgrecError("That gives too little to explain. Add liked items, or drop a must-have.")
    usable.sort(key=lambda id_: -len(spoken[id_]))
    return [trial_of(project, id_, spoken[id_]) for id_ in usable[:_ITEMS]]


def _stimulus(style: str, item: RankedItem) -> Stimulus | None:
    """Without trade-offs and the match, which are the same in every style."""
    assert item.explanation
    said = [
        (reason, text)
        for reason, text in zip(item.explanation.reasons, item.explanation.sentences, strict=True)
        if not (reason.is_downside or isinstance(reason, NoReason))
    ]
    named = {part.get("attribute") for reason, _ in said for part in evidence(reason)}
    rules = [reason for reason, _ in said if isinstance(reason, ClassMet)]
    named |= {fact.attribute.name for rule in rules for fact in rule.match.basis}
    text = " ".join(text for _, text in said)
    return Stimulus(name=style, text=text, attributes=sorted(filter(None, named))) if said else None


def arranged(trials: Sequence[Trial], styles: Sequence[str], number: int) -> list[Trial]:
    """Each of a participant's items takes the next row of the square."""
    ordered = []
    for at, trial in enumerate(trials):
        by_name = {stimulus.name: stimulus for stimulus in trial.stimuli}
        order = balanced_order(styles, number + at)
        stimuli = [by_name[name] for name in order if name in by_name]
        ordered.append(trial.model_copy(update={"stimuli": stimuli}))
    return ordered


def screens(participant: Participant) -> Iterator[Screen]:
    yield Screen(
        heading="About you",
        lead="You may skip any of these.",
        questions=[*questions.DEMOGRAPHICS, questions.EXPERIENCE],
    )
    for trial in participant.trials:
        yield Screen(
            heading="A first impression",
            lead="This is suggested for you. Go by its name alone.",
            title=trial.title,
            questions=questions.intentions("before"),
        )
        for stimulus in trial.stimuli:
            yield Screen(
                heading="Read an explanation",
                lead="Answer by this explanation alone, as if you had seen no other.",
                title=trial.title,
                texts=[stimulus.text],
                questions=questions.ON_READING,
            )
        marks = [
            questions.ask(f"mark_{at}", f"{fact.label}: {fact.text}", [*questions.MARKS.values()])
            for at, fact in enumerate(trial.facts)
        ]
        yield Screen(
            heading="The details",
            lead="Decide again, and then say which way each point counts for you.",
            title=trial.title,
            facts=trial.facts,
            questions=[questions.ON_EXAMINING, *marks],
        )
        for stimulus in reversed(trial.stimuli):
            yield Screen(
                heading="Judge it again",
                lead="You now know the details. How good was this explanation?",
                title=trial.title,
                facts=trial.facts,
                texts=[stimulus.text],
                questions=questions.ON_REREADING,
            )


def rows(participant: Participant) -> Iterator[Row]:
    """One for each explanation read so far. Its later cells fill as the person goes on."""
    given = iter(participant.answers)
    person = questions.person_cells(next(given, {}))
    for trial in participant.trials:
        before = next(given, {})
        read = [next(given, {}) for _ in trial.stimuli]
        examined = next(given, {})
        reread = [next(given, {}) for _ in trial.stimuli][::-1]
        for at, stimulus in enumerate(trial.stimuli):
            if read[at]:
                answers = before | read[at] | examined | reread[at]
                yield (
                    {"item_id": trial.item_id, "position": str(at + 1), "style": stimulus.name}
                    | {q.name: str(answers[q.name]) for q in _ASKED if q.name in answers}
                    | (_matches(trial, stimulus, examined) if examined else {})
                    | person
                )


def _matches(trial: Trial, stimulus: Stimulus, examined: Answers) -> Row:
    """Whether the explanation named a point that the person marked each way."""
    marked = {
        examined[f"mark_{at}"]
        for at, fact in enumerate(trial.facts)
        if fact.name in stimulus.attributes
    }
    return {
        f"match_self_{mark}": "yes" if value in marked else "no"
        for value, mark in enumerate(questions.MARKS, 1)
    }
