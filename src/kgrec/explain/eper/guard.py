"""Reading a generated sentence for anything that the graph or the predicted rating belies.

The template is always true, so in doubt the sentence is refused.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from kgrec.explain.explanation import Fallback
from kgrec.explain.matches import value_of
from kgrec.kg.catalogue import Attribute, Catalogue, CategoryAttribute, NumberAttribute
from kgrec.ontology import english
from kgrec.ontology.denial import clauses
from kgrec.ontology.names import words

# As in "this is a good actors".
_ONE_OF_A_PLURAL = re.compile(
    rf"\ban? (\w+ )?({'|'.join(sorted(english.PRAISE))}) \w+[^suia']s$(?<!series)(?<!lens)"
)
_LEAST_WORDS = 3
_NUMBER_WORDS = (
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
)
# "One" is more often a pronoun.
_FIGURE = re.compile(rf"\S*\d\S*|{'|'.join(_NUMBER_WORDS[2:])}|dozen|hundred|thousand")
_CONJUNCTIONS = frozenset(("and", "but", "because"))
_LOW = frozenset(("low", "lower", "lowest", "small", "little", "few", "old", "older"))
_HIGH = frozenset(("high", "higher", "highest", "big", "large", "many", "plenty", "recent", "new"))
_CHEAP = frozenset(("cheap", "cheaper", "affordable", "inexpensive", "bargain"))
_DEAR = frozenset(("expensive", "pricey", "overpriced", "costly"))
_NOES = frozenset(("no", "false", "0", "none"))
_DANGLING = english.DETERMINERS - {"this", "these", "those"} | english.LINKS | {"very", "i", "is"}


def spellings(attribute: Attribute) -> set[str]:
    return {_plain(name) for name in (attribute.name, attribute.label, *attribute.synonyms)}


def _plain(text: str) -> str:
    return " ".join(words(text))


def _readings(clause: list[tuple[str, bool]]) -> Iterator[tuple[str, set[bool]]]:
    """Whether each word is denied. Far after a negation, as in "not a very good", it may be."""
    is_in_doubt = False
    for word, denied in clause:
        is_in_doubt = (is_in_doubt or denied) and word not in _CONJUNCTIONS
        yield word, {denied, denied or is_in_doubt}


class _Sentence:
    def __init__(self, text: str, negations: frozenset[str]) -> None:
        # The t is what is left of n't.
        marked = [word for clause in clauses(text, {*negations, "t"}) for word in _readings(clause)]
        self.words = [word for word, _ in marked]
        self.phrases = {
            (" ".join(self.words[start:end]), denied)
            for start, (_, readings) in enumerate(marked)
            for denied in readings
            for end in range(start + 1, len(marked) + 1)
        }
        """Every run of words, with whether it is denied."""
        self.praises = self.says(english.PRAISE, english.BLAME)
        self.blames = self.says(english.BLAME, english.PRAISE)

    def says(self, these: frozenset[str], opposites: frozenset[str]) -> bool:
        return any(phrase in (opposites if denied else these) for phrase, denied in self.phrases)

    def denials(self, names: set[str]) -> set[bool]:
        """Empty if it uses none of the names."""
        return {denied for phrase, denied in self.phrases if phrase in names}


class Guard:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def objection(
        self, text: str, feature: str, item: int, likes: bool | None, downsides: Sequence[Attribute]
    ) -> Fallback | None:
        """`likes` is the predicted verdict. `downsides` are those that the explanation names."""
        if _is_degenerate(text, feature):
            return "degenerate"
        sentence = _Sentence(text, self._catalogue.negations)
        praises_downside = sentence.praises and any(
            sentence.denials(spellings(a)) for a in downsides
        )
        if praises_downside or any(self._falsehoods(sentence, item)):
            return "graph"
        if likes is not None and (sentence.blames if likes else sentence.praises):
            return "rating"
        return None

    def _falsehoods(self, sentence: _Sentence, item: int) -> Iterator[bool]:
        catalogue = self._catalogue
        title = f" {_plain(catalogue.titles[item])} "
        yield not english.SUPERLATIVES.isdisjoint(sentence.words)
        for phrase, _ in sentence.phrases:
            is_own = f" {phrase} " in title
            yield phrase in self._titles and not is_own
            # A figure is right only as part of the title, or by the check of its attribute below.
            if _FIGURE.fullmatch(phrase):
                yield not is_own and not self._counts(sentence, phrase)
        for category, labels in self._labels.items():
            held = _held(category, item)
            for phrase, denied in sentence.phrases:
                if phrase in labels:
                    yield not held or denied != held.isdisjoint(labels[phrase])
            if held and _NOES.issuperset(map(_plain, held)):
                yield False in sentence.denials(spellings(category))
        for item_class in catalogue.classes:
            yield bool(item_class.members[item]) in sentence.denials(spellings(item_class))
        for number in catalogue.numbers:
            yield _misstates(sentence, number, item)

    def _counts(self, sentence: _Sentence, figure: str) -> bool:
        """Whether the figure stands before an attribute's name, as in "7 seats"."""
        names = {f"{figure} {name}" for a in self._catalogue.numbers for name in spellings(a)}
        return bool(sentence.denials(names))

    @cached_property
    def _titles(self) -> set[str]:
        """A title of one word, or of only common ones, is more likely just those words."""
        titles = map(words, self._catalogue.titles)
        return {" ".join(t) for t in titles if len(t) > 1 and not set(t) <= english.FUNCTION_WORDS}

    @cached_property
    def _labels(self) -> dict[CategoryAttribute, dict[str, set[str]]]:
        """For each category, the labels that a phrase may mean."""
        found: dict[CategoryAttribute, dict[str, set[str]]] = {}
        for category in self._catalogue.categories:
            labels = found[category] = {}
            for label in (*category.values, *category.kinds):
                kind = category.kinds.get(label)
                for phrase in map(_plain, (label, *(kind.synonyms if kind else ()))):
                    if len(phrase) > 1 and phrase not in english.FUNCTION_WORDS:
                        labels.setdefault(phrase, set()).add(label)
        return found


def _held(category: CategoryAttribute, item: int) -> set[str]:
    own = {category.values[value] for value in category.of_item(item).tolist()}
    return own.union(*(category.kinds[label].ancestors for label in own & category.kinds.keys()))


def _misstates(sentence: _Sentence, number: NumberAttribute, item: int) -> bool:
    """Low means in the catalogue's lower half, and praise means in its better half."""
    names, value = spellings(number), value_of(number, item)
    for phrase, denied in sentence.phrases:
        first, _, rest = phrase.partition(" ")
        if rest in names and (first.isdecimal() or first in _NUMBER_WORDS):
            figure = int(first) if first.isdecimal() else _NUMBER_WORDS.index(first)
            if value is None or denied == (figure == value):
                return True
    low = number.is_money and sentence.says(_CHEAP, _DEAR)
    high = number.is_money and sentence.says(_DEAR, _CHEAP)
    if sentence.denials(names):
        good, bad = sentence.praises, sentence.blames
        lower, higher = number.better == "lower", number.better == "higher"
        low |= sentence.says(_LOW, _HIGH) or (good and lower) or (bad and higher)
        high |= sentence.says(_HIGH, _LOW) or (good and higher) or (bad and lower)
    if not isinstance(value, float):
        return low or high
    middle = number.sorted_values[len(number.sorted_values) // 2]
    return bool((low and value > middle) or (high and value < middle))


def _is_degenerate(text: str, feature: str) -> bool:
    tokens = text.split()
    pairs = list(pairwise(tokens))
    counts = Counter(token for token in tokens if token not in english.FUNCTION_WORDS)
    return (
        len(tokens) < _LEAST_WORDS
        or f" {feature} " not in f" {text} "
        or tokens[-1] in _DANGLING
        or bool(_ONE_OF_A_PLURAL.search(text))
        or len(set(pairs)) < len(pairs)
        or any(first == second for first, second in pairs)
        or max(counts.values(), default=0) > 1
        or max(Counter(tokens).values()) > 2
        or not counts.keys() - set(feature.split())
    )
