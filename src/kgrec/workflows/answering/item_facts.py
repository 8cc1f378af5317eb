"""An item's values in words, for cards and for a study's details."""

import re
from itertools import islice

from kgrec.explain.explanation import Fact
from kgrec.explain.matches import value_of
from kgrec.kg.catalogue import Catalogue, NumberAttribute
from kgrec.templates.phrases import shown_value
from kgrec.templates.records import Record

_MOST_FACTS = 20


def item_facts(catalogue: Catalogue, item: int) -> Record:
    title = catalogue.titles[item]
    facts = (Fact(a, value_of(a, item)) for a in (*catalogue.numbers, *catalogue.categories))
    known = islice((fact for fact in facts if fact.value is not None), _MOST_FACTS)
    return {"title": title, "facts": [_shown(fact, title) for fact in known]}


def _shown(fact: Fact, title: str) -> Record:
    attribute, text = fact.attribute, shown_value(fact)
    number = attribute if isinstance(attribute, NumberAttribute) else None
    # The 5 of "Ioniq 5" isn't its number of seats.
    could_name = number is None or number.is_year
    return {
        "name": attribute.name,
        "label": attribute.label,
        "text": text,
        "figure": fact.value if isinstance(fact.value, float) else None,
        "is_money": bool(number and number.is_money),
        "in_title": could_name and bool(re.search(rf"(?i)(?<!\w){re.escape(text)}(?!\w)", title)),
    }
