"""Why an item is not on a list, what could stand in for it, and which requirement to relax."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from kgrec.arrays import Mask, Positions
from kgrec.explain.explanation import Driver, Fact, OtherItem
from kgrec.explain.kinds import Alternative, WhyNot
from kgrec.explain.matches import value_of
from kgrec.explain.nearest import nearest_item
from kgrec.explain.paths import Paths
from kgrec.match.matcher import Matcher
from kgrec.match.person import Person
from kgrec.match.preferences import Preference, Range
from kgrec.recsys.ranking import Ranker, Ranking

_DRIVERS_NAMED = 3
_MOST_RELAXED = 3


@dataclass(frozen=True)
class Relaxation:
    dropped: tuple[Preference, ...]
    count: int
    """How many items could then be listed."""
    nearest: Fact | None
    """For one bound on a number, the value among those items that is closest to it."""


@dataclass(frozen=True)
class WhyNotFinder:
    matcher: Matcher
    ranker: Ranker
    paths: Paths

    def cause(
        self, person: Person, item: int, n: int, among: Mask | None, ranking: Ranking
    ) -> WhyNot:
        """The first step of ranking that the item didn't pass."""
        alone, listed = np.array([item]), ranking.items.tolist()
        if item in listed:
            return WhyNot("listed", n, rank=listed.index(item) + 1)
        if not person.catalogue.on_offer[item]:
            return WhyNot("sold", n)
        if item in person.history.items:
            return WhyNot("seen", n)
        if among is not None and not among[item]:
            return WhyNot("not-a-candidate", n)
        if not all(self.matcher.met(limit, alone)[0] for limit in person.requirements):
            return WhyNot("requirement", n)
        shortfall = float(ranking.scores[-1] - self.ranker.score([person], [alone])[0][0])
        twins = [other for other in listed if self.ranker.duplicates.are_twins(item, other)]
        if item in ranking.thinned or (shortfall < 0 and self.ranker.are_too_many(len(twins))):
            twin = twins[0]
            return WhyNot(
                "near-duplicate",
                n,
                listed.index(twin) + 1,
                OtherItem.beside(person.catalogue, twin, item),
            )
        last = OtherItem.beside(person.catalogue, listed[-1], item)
        if shortfall < 0:
            return WhyNot("never-retrieved", n, len(listed), last, shortfall)
        parts = self.ranker.contributions([person], [np.array([listed[-1], item])])[0]
        gains = (parts.values[0] - parts.values[1]).tolist()
        drivers = [
            Driver(d.name, gain, d.signal)
            for d, gain in zip(parts.drivers, gains, strict=True)
            if gain > 0
        ]
        drivers.sort(key=lambda driver: -driver.contribution)
        return WhyNot("outscored", n, len(listed), last, shortfall, tuple(drivers[:_DRIVERS_NAMED]))

    def alternative(self, person: Person, item: int, options: Positions) -> Alternative | None:
        """The option that best matches the item's own values, as if they had been wished for."""
        catalogue, options = person.catalogue, options[options != item]
        if not len(options):
            return None
        nearest = nearest_item(self.matcher, item, options)
        broken = [
            r.attribute for r in person.requirements if not self.matcher.met(r, np.array([item]))[0]
        ]
        facts = (
            Fact(attribute, value_of(attribute, nearest)) for attribute in dict.fromkeys(broken)
        )
        differing = tuple(fact for fact in facts if fact.value is not None)
        return Alternative(
            OtherItem.beside(catalogue, nearest, item), self.paths.shared(item, nearest), differing
        )

    def relaxations(self, person: Person, among: Mask | None) -> list[Relaxation]:
        """The fewest requirements to drop so that something is listed, the most generous first."""
        open_ = np.flatnonzero(self.ranker.allowed(replace(person, stated=()), among))
        met = {limit: self.matcher.met(limit, open_) for limit in person.requirements}
        for size in range(1, _MOST_RELAXED + 1):
            if found := sorted(_dropping(size, met, open_), key=lambda each: -each.count):
                return found
        return [Relaxation(tuple(met), len(open_), None)] if len(open_) else []


def _dropping(size: int, met: dict[Preference, Mask], open_: Positions) -> Iterator[Relaxation]:
    for dropped in combinations(met, size):
        kept = [mask for limit, mask in met.items() if limit not in dropped]
        items = open_[np.logical_and.reduce(kept)] if kept else open_
        if len(items):
            yield Relaxation(
                dropped, len(items), _nearest(dropped[0], items) if size == 1 else None
            )


def _nearest(limit: Preference, items: Positions) -> Fact | None:
    if not isinstance(limit, Range):
        return None
    values = limit.attribute.values[items]
    values = values[~np.isnan(values)]
    gaps = np.maximum(limit.low - values, values - limit.high)
    return Fact(limit.attribute, float(values[gaps.argmin()])) if len(values) else None
