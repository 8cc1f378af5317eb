"""The shapes of what the page's own endpoints take and give."""

from pydantic import BaseModel, Field

from kgrec.service.questions import Expression, Id, Strict


class Wishes(Strict):
    wish: list[Expression] = Field([], max_length=20)
    require: list[Expression] = Field([], max_length=20)


class UsersWishes(Wishes):
    user: Id | None = None


class ItemIds(Strict):
    items: list[Id] = Field(max_length=200)


class ShownFact(BaseModel):
    name: str
    label: str
    text: str
    figure: float | None = Field(description="The number that `text` gives, if it is one.")
    is_money: bool
    in_title: bool


class ItemFacts(BaseModel):
    item_id: str
    title: str
    facts: list[ShownFact] = Field(description="Up to 20 values that are known.")


class Facts(BaseModel):
    items: list[ItemFacts] = Field(description="Without ids that the catalogue lacks.")


class Reading(BaseModel):
    expression: str
    required: bool
    attribute: str | None
    text: str | None
    problem: str | None = Field(description="Why it can't be read.")
    replaced: bool = Field(description="Whether the question overrides this stored wish.")


class Readings(BaseModel):
    asked: list[Reading]
    stored: list[Reading]
