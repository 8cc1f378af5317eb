"""The answers' shapes, for the OpenAPI description. No answer is passed through them."""

from typing import Any, Literal

from pydantic import BaseModel, Field

_FOR_TEXTS = "Only for a text."


class Error(BaseModel):
    error: str = Field(description="What is wrong, and the remedy.")


class Health(BaseModel):
    status: Literal["ok"]
    up_to_date: bool = Field(description="False while a change to the project isn't being served.")


class AttributeMatch(BaseModel):
    name: str
    source: Literal["stated", "inferred"]
    required: bool
    wanted: str
    value: bool | float | str | list[str] | None
    unit: str | None
    status: Literal["met", "near", "missed", "unknown"]
    match: float | None


class Driver(BaseModel):
    name: str
    contribution: float


class Reason(BaseModel):
    kind: str
    text: str
    evidence: list[dict[str, Any]]


class Explanation(BaseModel):
    text: str
    tone: str
    model_written: bool
    match: float | None
    attributes: list[AttributeMatch]
    baseline: float | None
    drivers: list[Driver] = Field(description="With the baseline, they add up to the score.")
    reasons: list[Reason]
    paths: list[dict[str, Any]] = Field([], description="Only if asked for.")
    confidence: float = Field(1, description=_FOR_TEXTS)
    similar_documents: list[dict[str, Any]] = Field([], description=_FOR_TEXTS)
    topics: list[dict[str, Any]] = Field([], description=_FOR_TEXTS)
    highlights: dict[str, Any] = Field({}, description=_FOR_TEXTS)


class RankedItem(BaseModel):
    item_id: str
    title: str
    rank: int | None = Field(description="Null for an item that why-not finds off the list.")
    score: float | None
    explanation: Explanation | None


class Recommendations(BaseModel):
    user_id: str | None
    notes: list[str]
    items: list[RankedItem]
    query: str = Field("", description=_FOR_TEXTS)
    topics: list[dict[str, Any]] = Field([], description=_FOR_TEXTS)


class Counts(BaseModel):
    items: int
    available: int
    users: int
    interactions: int


class Attribute(BaseModel):
    name: str = Field(description="What a wish calls it.")
    label: str
    kind: Literal["number", "category", "class", "text"]
    unit: str | None
    better: Literal["lower", "higher"] | None
    min: float | None = None
    max: float | None = None
    values: list[str] = Field([], description="A category's commonest values among items on offer.")
    distinct: int = Field(0, description="How many values a category has among them.")
    count: int = Field(0, description="How many of them are in a class.")


class Catalogue(BaseModel):
    noun: str
    counts: Counts
    attributes: list[Attribute]
    tones: list[str]
    styles: list[str]
    models: list[str]
    text_queries: bool
    eper: bool


class User(BaseModel):
    user_id: str
    interactions: int


class Users(BaseModel):
    users: list[User]
    total: int


class Item(BaseModel):
    item_id: str
    title: str
    available: bool


class Items(BaseModel):
    items: list[Item]
    total: int


class StoredWish(BaseModel):
    expression: str
    required: bool


class PastItem(Item):
    rating: float | None
    positive: bool


class Profile(User):
    wishes: list[StoredWish]
    history: list[PastItem] = Field(description="The latest items, newest first.")
