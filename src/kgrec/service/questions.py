"""What a request may ask, and its limits."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

MOST_BODY_BYTES = 1_000_000
MOST_URL_BYTES = 16_000
MOST_ITEMS = 100
MOST_COUNTERFACTUALS = 10

Id = Annotated[str, Field(max_length=1000)]
Name = Annotated[str, Field(max_length=100)]
Expression = Annotated[str, Field(max_length=500)]
_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value)
Ids = Annotated[list[Id], _ONE_OR_MORE]
Expressions = Annotated[list[Expression], _ONE_OR_MORE]


class Strict(BaseModel):
    # A misspelt `require`, if it were ignored, would list items that break a hard limit.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Search(Strict):
    q: str = Field("", max_length=200, description="Words to look for, in any case.")
    limit: int = Field(20, ge=1, le=MOST_ITEMS)


class Question(Strict):
    user: Id | None = Field(None, description="Use this user's history and stored wishes.")
    n: int = Field(10, ge=1, le=MOST_ITEMS, description="The length of the list.")
    wish: Expressions = Field([], max_length=20, description="Soft wishes, such as seats>=7.")
    require: Expressions = Field([], max_length=20, description="Hard limits, written like wishes.")
    liked: Ids = Field([], max_length=200, description="Items that the person liked.")
    match: Literal["ontology", "triple"] = "ontology"
    model: Name | None = Field(None, description="A trained model, in place of the one in use.")
    style: Name = Field("default", description="One of the `styles` in /catalogue.")
    tone: Name = Field("neutral", description="One of the `tones` in /catalogue.")
    explainer: Literal["template", "eper"] = "template"
    explain: bool = Field(True, description="False gives just the list.")
    paths: bool = Field(False, description="Give paths from the history to each item.")
    counterfactuals: bool = Field(
        False,
        description="Find a small change that would drop each item, for up to "
        f"{MOST_COUNTERFACTUALS} items.",
    )

    @property
    def items_explained(self) -> int:
        return self.n

    @model_validator(mode="after")
    def _is_affordable(self) -> Self:
        if self.counterfactuals and self.items_explained > MOST_COUNTERFACTUALS:
            raise ValueError(
                f"Counterfactuals are found for up to {MOST_COUNTERFACTUALS} items at a time. "
                "Ask for fewer"
            )
        return self

    def asking(self) -> dict[str, Any]:
        """The keywords that `Project`'s questions share."""
        return {name: value for name, value in self if name not in ("item", "kind", "format")}

    def item_ids(self) -> list[str]:
        return [
            id_ for name in ("item", "liked", "candidates") for id_ in vars(self).get(name) or ()
        ]


class Recommend(Question):
    text: str | None = Field(
        None, max_length=50_000, description="Find items for this text, in place of a user."
    )


class Explain(Question):
    item: Ids = Field(min_length=1, max_length=MOST_ITEMS, description="The items to explain.")

    @property
    def items_explained(self) -> int:
        return len(self.item)


class WhyNot(Explain):
    item: Ids = Field(min_length=1, max_length=1, description="The item that you expected.")


class Chart(Recommend):
    item: Ids = Field(
        min_length=1, max_length=MOST_ITEMS, description="One item, or several to compare."
    )
    kind: Literal["radar", "waterfall", "compare", "paths", "topics"] = "radar"
    format: Literal["png", "svg"] = "png"

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if len(self.item) > 1 and self.kind != "compare":
            raise ValueError(f"A {self.kind} chart is of one item. Name one, or use kind=compare")
        return self


class _Among(Strict):
    candidates: Ids | None = Field(None, max_length=20_000, description="Rank only these items.")


class RecommendBody(_Among, Recommend): ...


class ExplainBody(_Among, Explain): ...


class WhyNotBody(_Among, WhyNot): ...


class ChartBody(_Among, Chart): ...
