"""From people to their lists: requirements, candidates, scores and order.

A person with a positive history gets the model's score plus a term for their stated wishes.
Anyone else is ranked by the match with their wishes or, with none, by popularity.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats, Mask, Positions, first_allowed
from kgrec.kg.interactions import Interactions
from kgrec.match.matcher import Matcher
from kgrec.match.person import Person
from kgrec.match.value_index import ValueIndex
from kgrec.recsys.duplicates import NearDuplicates
from kgrec.recsys.scorer import Contributions, DriverName, Scorer, Signal

WISHES = DriverName("stated wishes", Signal.WISHES)
_POPULARITY = DriverName("popularity", Signal.POPULARITY)
# What meeting one wish is worth, in standard deviations of candidates' scores. That is about
# their whole range, since what a person says should nearly always beat what the model guesses.
_WISH_WEIGHT = 6.0
# Fixed, so that asking for a longer list doesn't change its top.
_BEST_FITTING = 100
# For each place on the list, and so far more than thinning can use up.
_CONTENDERS = 200
_SEARCHES = 3


@dataclass(frozen=True, eq=False)
class Ranking:
    items: Positions
    scores: Floats
    eligible: int
    """How many available items were new to the person and met every requirement."""
    thinned: Positions
    """The items that scored well enough, but have too many near-identical ones above them."""


class Ranker:
    def __init__(
        self,
        matcher: Matcher,
        interactions: Interactions,
        scorer: Callable[[], Scorer],
        most_twins: int,
        *,
        is_theirs: bool = False,
        offers_sold: bool = False,
    ) -> None:
        """`is_theirs`: the scorer is another recommender, to which no wish or limit is added."""
        self._matcher = matcher
        self._interactions = interactions
        self._load_scorer = scorer
        self.is_theirs = is_theirs
        self._on_offer = matcher.catalogue.on_offer | offers_sold
        self._most_twins = most_twins
        self.duplicates = NearDuplicates(matcher.catalogue)
        self._values = ValueIndex(matcher)

    @cached_property
    def scorer(self) -> Scorer:
        """Loaded, or trained, only when someone with a history needs it."""
        return self._load_scorer()

    def rank(self, people: Sequence[Person], n: int, among: Mask | None = None) -> list[Ranking]:
        candidates, eligible = [], []
        for person in people:
            allowed = self.allowed(person, among)
            eligible.append(int(np.count_nonzero(allowed)))
            candidates.append(self._candidates(person, allowed, n))
        scored = zip(people, eligible, candidates, self.score(people, candidates), strict=True)
        return [self._top(*each, n, among) for each in scored]

    def _top(
        self,
        person: Person,
        eligible: int,
        items: Positions,
        scores: Floats,
        n: int,
        among: Mask | None,
    ) -> Ranking:
        if len(items) > n * _CONTENDERS:
            contenders = scores >= np.partition(scores, -n * _CONTENDERS)[-n * _CONTENDERS]
            items, scores = items[contenders], scores[contenders]
        allowed = None
        for searches_left in reversed(range(_SEARCHES)):
            order = np.lexsort((self._tie_places[items], -scores))
            items, scores = items[order], scores[order]
            if not self._most_twins:
                return Ranking(items[:n], scores[:n], eligible, items[:0])
            kept, passed = self.duplicates.thin(items, n, self._most_twins)
            if len(kept) == n or not searches_left or len(items) == eligible:
                break
            # The candidates were mostly twins, so look past their kind.
            allowed = self.allowed(person, among) if allowed is None else allowed
            allowed[items] = allowed[self.duplicates.of_kind(items[passed])] = False
            more = [self._candidates(person, allowed, n)]
            items, scores = (
                np.append(items, more[0]),
                np.append(scores, self.score([person], more)[0]),
            )
        # With nothing else left, twins are better than a short list.
        room = n - len(kept)
        places = np.array(sorted(kept + passed[:room]), int)
        return Ranking(items[places], scores[places], eligible, items[passed[room:]])

    def are_too_many(self, twins: int) -> bool:
        """Whether so many near-identical items on a list leave no room for another."""
        return 0 < self._most_twins <= twins

    def score(self, people: Sequence[Person], items: Sequence[Positions]) -> list[Floats]:
        scores = [self._own_terms(*pair)[1].sum(axis=1) for pair in zip(people, items, strict=True)]
        if modelled := _modelled(people, items):
            histories = [people[at].history for at in modelled]
            by_model = self.scorer.score(histories, [items[at] for at in modelled])
            for at, model_scores in zip(modelled, by_model, strict=True):
                scores[at] += model_scores
        return scores

    def contributions(
        self, people: Sequence[Person], items: Sequence[Positions]
    ) -> list[Contributions]:
        parts = [
            Contributions(0.0, *self._own_terms(*pair)) for pair in zip(people, items, strict=True)
        ]
        if modelled := _modelled(people, items):
            histories = [people[at].history for at in modelled]
            by_model = self.scorer.contributions(histories, [items[at] for at in modelled])
            for at, model in zip(modelled, by_model, strict=True):
                values = np.hstack([model.values, parts[at].values])
                parts[at] = Contributions(model.baseline, model.drivers + parts[at].drivers, values)
        return parts

    def _own_terms(self, person: Person, items: Positions) -> tuple[tuple[DriverName, ...], Floats]:
        """The part of the score that isn't the model's, as items x drivers."""
        has_history = bool(person.history.positive.any())
        if self.is_theirs:
            return (), np.zeros((len(items), 0))
        if person.wishes:
            weight = _WISH_WEIGHT * self.scorer.spread * len(person.wishes) if has_history else 1
            return (WISHES,), weight * self.wish_match(person, items)[:, None]
        if has_history or not len(self._interactions):
            return (), np.zeros((len(items), 0))
        return (_POPULARITY,), np.log1p(self._interactions.popularity[items])[:, None]

    def wish_match(self, person: Person, items: Positions) -> Floats:
        return self._values.match(person.wishes, items)

    def allowed(self, person: Person, among: Mask | None) -> Mask:
        allowed = self._on_offer.copy() if among is None else self._on_offer & among
        allowed[person.history.items] = False
        if person.requirements and not self.is_theirs:
            allowed &= self._values.meeting(person.requirements)
        return allowed

    def _candidates(self, person: Person, allowed: Mask, n: int) -> Positions:
        """The model's candidates from all that is allowed, and from what best fits the wishes."""
        wishes = () if self.is_theirs else person.wishes
        if not (person.history.positive.any() and allowed.any()):
            count = n * _CONTENDERS
            if not wishes:
                return first_allowed(self._tie_order, allowed, count)
            best, tied = self._values.best_fitting(wishes, allowed, count)
            return np.append(best, first_allowed(self._tie_order, tied, count))
        if not wishes:
            return self.scorer.candidates(person.history, [allowed], n)
        best, tied = self._values.best_fitting(wishes, allowed, max(n, _BEST_FITTING))
        return self.scorer.candidates(person.history, [allowed, tied], n, best)

    @cached_property
    def _tie_places(self) -> Positions:
        places = np.empty_like(self._tie_order)
        places[self._tie_order] = np.arange(len(places))
        return places

    @cached_property
    def _tie_order(self) -> Positions:
        """Among equal scores: the more popular first, then the better value for its figures."""
        merit = np.zeros(len(self._on_offer))
        for attribute in self._matcher.catalogue.numbers:
            if attribute.better:
                known = attribute.sorted_values
                share = known.searchsorted(attribute.values) / max(len(known), 1)
                better = share if attribute.better == "higher" else 1 - share
                merit += np.where(np.isnan(attribute.values), 0, better)
        return np.lexsort((-merit, -self._interactions.popularity))


def _modelled(people: Sequence[Person], items: Sequence[Positions]) -> list[int]:
    return [
        at for at, person in enumerate(people) if person.history.positive.any() and len(items[at])
    ]
