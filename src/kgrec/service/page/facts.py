"""An item's values in words, for cards and for a study's details."""

import re
from itertools import islice

from pydantic import BaseModel, Field

from kgrec.explain.explanation import Fact
from kgrec.explain.matches import value_of
from kgrec.kg.catalogue import NumberAttribute
from kgrec.project import Project
from kgrec.templates.phrases import shown_value

_MOST_FACTS = 20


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
    facts: list[ShownFact] = Field(description=f"Up to {_MOST_FACTS} values that are known.")


def facts_of(project: Project, id_: str) -> ItemFacts | None:
    catalogue = project._open()[0].snapshot.catalogue
    if (item := catalogue.items.find(id_)) is None:
        return None
    title = catalogue.titles[item]
    facts = (Fact(a, value_of(a, item)) for a in (*catalogue.numbers, *catalogue.categories))
    known = islice((fact for fact in facts if fact.value is not None), _MOST_FACTS)
    return ItemFacts(item_id=id_, title=title, facts=[_shown(fact, title) for fact in known])


def _shown(fact: Fact, title: str) -> ShownFact:
    attribute, text = fact.attribute, shown_value(fact)
    number = attribute if isinstance(attribute, NumberAttribute) else None
    # The 5 of "Ioniq 5" isn't its number of seats.
    could_name = number is None or number.is_year
    return ShownFact(
        name=attribute.name,
        label=attribute.label,
        text=text,
        figure=fact.value if isinstance(fact.value, float) else None,
        is_money=bool(number and number.is_money),
        in_title=could_name and bool(re.search(rf"(?i)(?<!\w){re.escape(text)}(?!\w)", title)),
    )
