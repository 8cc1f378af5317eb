"""The small change of history or wishes that would drop an item, found by ranking again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.explain.explanation import OtherItem, Reason
from kgrec.explain.kinds import Counterfactual, Influence
from kgrec.match.person import Person
from kgrec.recsys.ranking import Ranker

MOST_REMOVED = 5
_NAMED = 3
# The search tries the past items that seem most linked, and keeps the best of them for later steps.
_TRIED, _TRIED_AGAIN = 40, 8
_RIVALS = 20
_ROUNDING = 1e-9


class CounterfactualSearch:
    """For one person's list. A removed item stays out of it, as a past item would."""

    def __init__(self, ranker: Ranker, person: Person, n: int, among: Mask | None) -> None:
        self._ranker, self._person, self._n = ranker, person, n
        self._among = np.ones(len(person.catalogue), bool) if among is None else among.copy()
        self._among[person.history.items] = False
        ranking = ranker.rank([person], n + _RIVALS, self._among)[0]
        self.listed = self._list(person)
        self._stated = () if ranker.is_theirs else person.stated
        self._rivals = np.union1d(ranking.items, self.listed)
        self._scores_without: dict[frozenset[int], Floats] = {}

    def _list(self, person: Person) -> Positions:
        return self._ranker.rank([person], self._n, self._among)[0].items

    @cached_property
    def _lists_without_preferences(self) -> list[Positions]:
        stated = self._stated
        return [
            self._list(replace(self._person, stated=stated[:at] + stated[at + 1 :]))
            for at in range(len(stated))
        ]

    def without(self, removed: Sequence[int]) -> Person:
        history = self._person.history
        return replace(self._person, history=history.select(~np.isin(history.items, removed)))

    def _margins(self, item: int, removals: list[frozenset[int]]) -> Floats:
        """After each removal, the item's lead over the best rival that would be off the list."""
        if fresh := [removal for removal in removals if removal not in self._scores_without]:
            people = [self.without(list(removal)) for removal in fresh]
            self._scores_without |= zip(
                fresh, self._ranker.score(people, [self._rivals] * len(fresh)), strict=True
            )
        scores = np.array([self._scores_without[removal] for removal in removals])
        own = self._rivals == item
        if own.all():
            return scores[:, 0]
        others = np.sort(scores[:, ~own], axis=1)
        margins: Floats = scores[:, own][:, 0] - others[:, -min(self._n, others.shape[1])]
        return margins

    def most_influential(self, item: int, linked: Positions, count: int) -> list[int]:
        """Greedily, for a listed item. `linked` are the person's items, the most linked first."""
        chosen: list[int] = []
        left = linked[:_TRIED].tolist()
        while left and len(chosen) < count:
            margins = self._margins(item, [frozenset((*chosen, past)) for past in left])
            first, *left = (
                left[at] for at in np.argsort(margins, kind="stable")[: _TRIED_AGAIN + 1]
            )
            chosen.append(first)
        return chosen

    def _helping(self, item: int, removals: list[int]) -> list[int]:
        """As far as the removal that leaves the item's lead lowest. Later ones cut nothing."""
        steps = [frozenset(removals[:count]) for count in range(len(removals) + 1)]
        margins = self._margins(item, steps)
        return removals[: int(np.argmax(margins <= margins.min() + _ROUNDING))]

    def reasons(self, item: int, linked: Positions) -> list[Reason]:
        if item not in self.listed:
            return []
        catalogue = self._person.catalogue
        # With no history left a person is ranked another way, so margins can't be compared.
        removals = self.most_influential(item, linked, min(_NAMED, len(linked) - 1))
        named = tuple(
            OtherItem.beside(catalogue, past, item) for past in self._helping(item, removals)
        )
        influence: list[Reason] = [Influence(named)] if named else []
        # Another recommender can't be asked about an empty history.
        most = min(MOST_REMOVED, len(linked) - self._ranker.is_theirs)
        if not (most or self._stated):
            return []
        found = Counterfactual(self._n, most, tried_preferences=bool(self._stated))
        for preference, listed in zip(self._stated, self._lists_without_preferences, strict=True):
            if item not in listed:
                return [*influence, replace(found, preference=preference)]
        for count in range(1, most + 1):
            if count > len(removals):
                removals = self.most_influential(item, linked, most)
            if item not in self._list(self.without(removals[:count])):
                past = tuple(OtherItem.beside(catalogue, each, item) for each in removals[:count])
                return [*influence, replace(found, past=past)]
        return [*influence, found]
