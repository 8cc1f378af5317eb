"""Reading wishes such as `price<=20000`, `fuel=diesel,hybrid` and `eco-friendly`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache

from kgrec.errors import KgrecError, suggest
from kgrec.kg.catalogue import (
    Attribute,
    Catalogue,
    CategoryAttribute,
    ItemClass,
    NumberAttribute,
    TextAttribute,
)
from kgrec.match.preferences import Choice, Membership, Phrase, Preference, Range
from kgrec.match.ranges import overlap, read_range
from kgrec.ontology.names import name_key, value_key, words

_COMPARISON = re.compile(r"([^<>=!≤≥]*)(<=|>=|=<|=>|!=|==|=|<|>|≤|≥)(.*)", re.DOTALL)
_OPERATORS = {"=<": "<=", "≤": "<=", "=>": ">=", "≥": ">=", "==": "="}
_LONGEST = 2000
_EXAMPLES = "Write it like price<=20000, seats>=7, fuel=diesel,hybrid or eco-friendly."


class WishParser:
    """Turns expressions into preferences on one catalogue's attributes."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._labels: dict[str, dict[str, str]] = {}
        self.parse = lru_cache(maxsize=4096)(self._parse)

    def _parse(self, expression: str, required: bool = False, stored: bool = False) -> Preference:
        """A `stored` wish may name a make that no item has, since stock comes and goes."""
        try:
            return replace(self._preference(expression, stored), required=required)
        except KgrecError as error:
            shown = expression if len(expression) < 80 else expression[:77] + "..."
            noun = "requirement" if required else "wish"
            raise KgrecError(f"Can't use the {noun} {shown!r}. {error}") from None

    def _preference(self, expression: str, stored: bool) -> Preference:
        if len(expression) > _LONGEST:
            raise KgrecError(f"It is longer than {_LONGEST:,} characters.")
        parts = _COMPARISON.fullmatch(expression.strip())
        if parts is None:
            return self._bare_word(expression.strip())
        name, operator, value = (part.strip() for part in parts.groups())
        operator, value = _OPERATORS.get(operator, operator), _unquoted(value)
        if not name or not value:
            raise KgrecError(f"It has no {'value' if name else 'attribute'}. {_EXAMPLES}")
        attribute = self._attribute(name)
        if isinstance(attribute, NumberAttribute):
            is_limit = operator == "=" and name_key(name) in map(name_key, attribute.limit_names)
            return read_range(attribute, "<=" if is_limit else operator, value)
        if isinstance(attribute, CategoryAttribute) and operator in ("=", "!="):
            return Choice(attribute, self._choices(attribute, value, stored), operator == "!=")
        if isinstance(attribute, TextAttribute) and operator == "=" and words(value):
            return Phrase(attribute, value)
        if isinstance(attribute, ItemClass):
            if operator == "=" and value.lower() in ("yes", "true", "1", "y", "x"):
                return Membership(attribute)
            raise KgrecError(f"{attribute.name} is a class. Write just its name.")
        raise KgrecError(
            f"{attribute.name} is not a number, so write {attribute.name}=WORDS. If it should be "
            'one, give its column role = "number" in kgrec.toml and build again.'
        )

    @cached_property
    def _attributes(self) -> dict[str, Attribute]:
        """An attribute's own name beats another's synonym."""
        attributes = list(reversed(self._catalogue.attributes.values()))
        limits = {name_key(n): a for a in self._catalogue.numbers for n in a.limit_names}
        synonyms = {name_key(n): a for a in attributes for n in (a.label, *a.synonyms)}
        return limits | synonyms | {name_key(a.name): a for a in attributes}

    def _attribute(self, name: str) -> Attribute:
        if found := self._catalogue.attributes.get(name) or self._attributes.get(name_key(name)):
            return found
        names = self._catalogue.attributes
        raise KgrecError(f"The catalogue has no attribute {name!r}. {suggest(name, names)}")

    def _bare_word(self, word: str) -> Preference:
        """A class, or a value that only one attribute has."""
        attribute = self._attributes.get(name_key(word))
        if isinstance(attribute, ItemClass):
            return Membership(attribute)
        found = [
            Choice(a, (label,))
            for a in self._catalogue.categories
            if (label := self._label(a, word))
        ]
        known = [choice for choice in found if choice.labels[0] in choice.attribute.kinds]
        if len(choices := known or found) == 1:
            return choices[0]
        if choices:
            options = " or ".join(f"{choice.attribute.name}={word}" for choice in choices)
            raise KgrecError(f"Several attributes have that value. Write {options}.")
        if attribute:
            raise KgrecError(f"{attribute.name} needs a value. {_EXAMPLES}")
        classes = [item_class.name for item_class in self._catalogue.classes]
        hint = f" {suggest(word, classes)}" if classes else ""
        raise KgrecError(
            f"It is no comparison, and no class or value by that name.{hint} {_EXAMPLES}"
        )

    def _choices(self, attribute: CategoryAttribute, text: str, stored: bool) -> tuple[str, ...]:
        # A value may itself hold a comma, as "Bentley, WA" does. But diesel,hybrid is two.
        whole = self._label(attribute, text)
        if whole and (value_key(whole) == value_key(text) or not re.search("[,;|]", text)):
            return (whole,)
        labels = []
        for piece in filter(
            None, map(str.strip, re.split(r"[|;]" if "|" in text else "[,;]| or ", text))
        ):
            label = self._label(attribute, piece)
            if label is None and (attribute.has_tree or not stored):
                known = dict.fromkeys([*attribute.values, *attribute.kinds])
                raise KgrecError(
                    f"No item has the {attribute.label} {piece!r}. {suggest(piece, known)}"
                )
            labels.append(label or piece)
        if not labels:
            raise KgrecError(f"It has no value. {_EXAMPLES}")
        return tuple(dict.fromkeys(labels))

    def _label(self, attribute: CategoryAttribute, text: str) -> str | None:
        if attribute.name not in self._labels:
            self._labels[attribute.name] = {
                **{name_key(s): k.label for k in attribute.kinds.values() for s in k.synonyms},
                **{f"={value_key(label)}": label for label in attribute.values},
            }
        labels = self._labels[attribute.name]
        return labels.get(f"={value_key(text)}") or labels.get(name_key(text))


def _unquoted(value: str) -> str:
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return value[1:-1].strip() if is_quoted else value


def combine(preferences: Iterable[Preference]) -> tuple[Preference, ...]:
    """Drop repeats, and join two bounds on one number into a range."""
    combined: dict[object, Preference] = {}
    for preference in preferences:
        if isinstance(preference, Range):
            key = preference.attribute.name, preference.required
            earlier = combined.get(key)
            combined[key] = (
                overlap(earlier, preference) if isinstance(earlier, Range) else preference
            )
        else:
            combined[preference] = preference
    kept = list(combined.values())
    return tuple(p for p in kept if p.required or replace(p, required=True) not in kept)
