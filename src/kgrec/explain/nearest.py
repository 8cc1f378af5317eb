"""Which of many items best matches one item's own values."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from kgrec.arrays import Floats, Positions, best_of
from kgrec.explain.matches import value_of
from kgrec.match.matcher import Matcher
from kgrec.match.preferences import Choice, Preference, Range

# So few are compared on everything at once.
_FEW = 2000
_ROUNDING = 1e-9

_Term = tuple[float, Callable[[Positions], Floats]]
"""A weight, and how close items come, from 0 to 1."""


def nearest_item(matcher: Matcher, item: int, options: Positions) -> int:
    """Of equally near options, the first."""
    terms = _terms(matcher, item)
    options = _contenders(terms, options)
    return int(options[_nearness(terms, options).argmax()])


def _terms(matcher: Matcher, item: int) -> list[_Term]:
    catalogue = matcher.catalogue

    def same_title(options: Positions) -> Floats:
        titles = catalogue.titles
        return np.array([titles[other] == titles[item] for other in options.tolist()], float)

    def closeness(wish: Preference, options: Positions) -> Floats:
        return np.fmax(matcher.fit(wish, options).closeness, 0)

    terms: list[_Term] = [(1, same_title)]
    for number in catalogue.numbers:
        if isinstance(value := value_of(number, item), float):
            terms.append((1, partial(closeness, Range(number, value, value))))
    for category in catalogue.categories:
        if isinstance(labels := value_of(category, item), tuple):
            weight = 1 if category.curated else 0.5
            terms.append((weight, partial(closeness, Choice(category, labels))))
    return terms


def _nearness(terms: Sequence[_Term], options: Positions) -> Floats:
    return sum((weight * term(options) for weight, term in terms), np.zeros(len(options)))


def _contenders(terms: Sequence[_Term], options: Positions) -> Positions:
    """Term by term, drops the options that have lost more than some option loses in all."""
    if len(options) <= _FEW:
        return options
    sample, ceiling = options[:: len(options) // _FEW], sum(weight for weight, _ in terms)
    least, lost = ceiling, np.zeros(len(options))
    # The most telling first. Titles come last, since they are slow to compare.
    for weight, term in sorted(terms[1:], key=lambda t: -t[0] * (1 - t[1](sample).mean())):
        lost += weight * (1 - term(options))
        least = min(least, ceiling - _nearness(terms, best_of(options, -lost, _FEW)).max())
        if not (kept := lost <= least + _ROUNDING).all():
            options, lost = options[kept], lost[kept]
        if len(options) <= _FEW:
            break
    return options
