"""What participants are asked. The measures and scales are the papers', and the words are not."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

Answers = Mapping[str, int]
Row = dict[str, str]


class Option(BaseModel):
    value: int
    label: str


class Question(BaseModel):
    name: str
    prompt: str
    options: list[Option]
    optional: bool = False


def ask(
    name: str, prompt: str, labels: Sequence[str], first: int = 1, optional: bool = False
) -> Question:
    options = [Option(value=value, label=label) for value, label in enumerate(labels, first)]
    return Question(name=name, prompt=prompt, options=options, optional=optional)


_AGREE = ("Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree")
_AGREE_OF_SEVEN = (*_AGREE[:2], "Slightly disagree", "Neither", "Slightly agree", *_AGREE[3:])
_LIKELY = ("Certainly not", "Probably not", "Not sure", "Probably", "Certainly")
_LIKING = ("Not at all", "A little", "Fairly well", "Well", "Very much")
_OFTEN = ("Never", "Rarely", "Sometimes", "Often", "Very often")
_GENDERS = ("female", "male", "other")
_AGES = range(18, 101)


def intentions(moment: str) -> list[Question]:
    return [
        ask(f"{moment}_examine", "Would you want to find out more about it?", _LIKELY),
        ask(f"{moment}_consume", "Would you choose it?", _LIKELY),
        ask(f"{moment}_expected", "How much do you expect to like it?", _LIKING),
    ]


ON_READING = [
    *intentions("after"),
    ask("persuasiveness", "The explanation convinces me.", _AGREE),
    ask("transparency", "The explanation makes clear why this was suggested to me.", _AGREE),
    ask("novelty", "Did it tell you something that you didn't know?", ("No", "Yes"), first=0),
]
ON_EXAMINING = ask("examined_consume", "Now that you know more, would you choose it?", _LIKELY)
ON_REREADING = [
    ask("accuracy", "The explanation fits what I care about.", _AGREE),
    ask("satisfaction", "On the whole, I am happy with the explanation.", _AGREE),
]
MARKS = {"neg": "Against it", "neutral": "Neither", "pos": "For it"}
EXPERIENCE = ask(
    "experience", "How often do you look at things of this kind?", _OFTEN, optional=True
)

_SIDES = [
    Option(value=value, label=label)
    for value, label in zip(
        range(3, -4, -1),
        ("A by far", "A clearly", "A slightly", "Neither", "B slightly", "B clearly", "B by far"),
        strict=True,
    )
]
COMPARISONS = [
    Question(name=name, prompt=f"Which one {words}?", options=_SIDES)
    for name, words in {
        "transparency": "makes it clearer what the suggestion rests on",
        "scrutability": "makes it easier to tell the system where it has misread you",
        "competence": "suggests more skill in working out what you need",
        "benevolence": "seems more on your side",
        "integrity": "seems more honest",
        "effectiveness": "helps you more to judge whether it suits you",
        "persuasiveness": "convinces you more",
        "efficiency": "lets you judge sooner whether it suits you",
        "satisfaction": "do you prefer on the whole",
        "appeal": "makes you more curious about it",
    }.items()
]

DEMOGRAPHICS = [
    ask("age", "How old are you?", [*map(str, _AGES)], first=_AGES[0], optional=True),
    ask("gender", "What is your gender?", [*map(str.capitalize, _GENDERS)], optional=True),
]
# For each of the Big Five, a statement of it and one of its opposite.
TRAITS = {
    "extroversion": ("I am outgoing and lively.", "I say little and keep to myself."),
    "agreeableness": ("I am kind, and feel for others.", "I often find fault and argue."),
    "conscientiousness": ("I am reliable and finish things.", "I am untidy and slapdash."),
    "neuroticism": ("I worry, and small things shake me.", "I keep my composure."),
    "openness": ("I am curious about unfamiliar ideas.", "I stick to the usual ways."),
}
PERSONALITY = [
    ask(f"{trait}_{side}", statements[side], _AGREE_OF_SEVEN, optional=True)
    for side in (0, 1)
    for trait, statements in TRAITS.items()
]


def person_cells(answers: Answers) -> Row:
    """A trait is from 0 to 1, and needs both of its answers."""
    cells = {name: str(answers[name]) for name in ("age", "experience") if name in answers}
    if "gender" in answers:
        cells["gender"] = _GENDERS[answers["gender"] - 1]
    for trait in TRAITS:
        if f"{trait}_0" in answers and f"{trait}_1" in answers:
            cells[trait] = f"{(answers[f'{trait}_0'] - answers[f'{trait}_1'] + 6) / 12:.4f}"
    return cells
