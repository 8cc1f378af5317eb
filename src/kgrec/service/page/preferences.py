"""How a question's wishes are read, and what becomes of the user's stored ones."""

from pydantic import BaseModel, Field

from kgrec.errors import KgrecError
from kgrec.match.expressions import WishParser
from kgrec.project import Project
from kgrec.templates.phrases import preference_name


class Reading(BaseModel):
    expression: str
    required: bool
    attribute: str | None = None
    text: str | None = None
    problem: str | None = Field(default=None, description="Why it can't be read.")
    replaced: bool = Field(
        default=False, description="Whether the question overrides this stored wish."
    )


class Readings(BaseModel):
    asked: list[Reading]
    stored: list[Reading]


def read_preferences(
    project: Project, user: str | None, wishes: list[str], requirements: list[str]
) -> Readings:
    """An unknown user has no stored wishes."""
    snapshot = project._open()[0].snapshot
    parser = WishParser(snapshot.catalogue)

    def read(expression: str, required: bool, is_stored: bool) -> Reading:
        reading = Reading(expression=expression, required=required)
        try:
            preference = parser.parse(expression, required, is_stored)
            reading.attribute, reading.text = preference.attribute.name, preference_name(preference)
        except KgrecError as error:
            reading.problem = str(error)
        return reading

    wished = [read(expression, False, False) for expression in wishes]
    position = None if user is None else snapshot.users.find(user.strip())
    own = () if position is None else snapshot.wishes.get(snapshot.users[position], ())
    stored = [read(expression, required, True) for expression, required in own]
    for reading in stored:
        reading.replaced = not reading.required and any(
            wish.attribute == reading.attribute for wish in wished
        )
    required = [read(expression, True, False) for expression in requirements]
    return Readings(asked=[*required, *wished], stored=stored)
