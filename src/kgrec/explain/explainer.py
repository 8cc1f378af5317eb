"""Putting an explanation's three parts together: match, drivers and reasons."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from kgrec.arrays import Floats, Positions
from kgrec.explain.explanation import (
    AttributeMatch,
    ClassMet,
    Driver,
    Explanation,
    Reason,
    Unavailable,
    Voice,
    WishMet,
)
from kgrec.explain.links import Links
from kgrec.explain.matches import match_items, meeting_fact
from kgrec.explain.reasons import ReasonChooser
from kgrec.kg.derivation import Deriver
from kgrec.kg.snapshot import Snapshot
from kgrec.match.matcher import Matcher
from kgrec.match.person import Person
from kgrec.match.preferences import Membership, Preference
from kgrec.recsys.scorer import Contributions

_RARITY_SAMPLE = 2000


class Explainer:
    def __init__(self, snapshot: Snapshot, matcher: Matcher) -> None:
        self._snapshot = snapshot
        self._matcher = matcher
        self._links = Links(snapshot.catalogue, snapshot.interactions)
        self._deriver = Deriver(snapshot)
        self._share_meeting = lru_cache(maxsize=1024)(self._sampled_share)

    @cached_property
    def _others_liked(self) -> bool:
        return not np.isnan(self._snapshot.interactions.ratings).any()

    def explain(self, person: Person, items: Positions, scores: Contributions) -> list[Explanation]:
        voice = Voice(self._snapshot.catalogue.noun, person.said_liked, self._others_liked)
        chooser = ReasonChooser(self._matcher, person)
        similar, peers = self._links.similar_items(person, items), self._links.peers(person, items)
        explanations = []
        for place, (overall, matches) in enumerate(match_items(self._matcher, person, items)):
            item = int(items[place])
            drivers = _drivers(scores, scores.values[place])
            reasons = self._stated_reasons(matches, item)
            links = similar[place], peers[place], self._links.popularity(item)
            reasons += chooser.from_history(matches, drivers, links, len(reasons))
            reasons += chooser.downsides(matches, item, reasons)
            if not self._snapshot.catalogue.on_offer[item]:
                reasons.insert(0, Unavailable())
            explanations.append(
                Explanation(overall, matches, scores.baseline, drivers, tuple(reasons), voice)
            )
        return explanations

    def _stated_reasons(self, matches: Sequence[AttributeMatch], item: int) -> list[Reason]:
        """Every stated preference that is met, the most distinctive first."""
        met = [match for match in matches if match.source == "stated" and match.status == "met"]
        met.sort(key=lambda match: self._share_meeting(match.preference))
        return [
            ClassMet(match, self._deriver.membership(item, match.preference.attribute))
            if isinstance(match.preference, Membership)
            else WishMet(match, meeting_fact(match))
            for match in met
        ]

    def _sampled_share(self, preference: Preference) -> float:
        count = len(self._snapshot.catalogue)
        sample = np.arange(0, count, count // _RARITY_SAMPLE + 1)
        return float(self._matcher.met(preference, sample).mean())


def _drivers(scores: Contributions, values: Floats) -> tuple[Driver, ...]:
    drivers = (
        Driver(driver.name, value, driver.signal)
        for driver, value in zip(scores.drivers, values.tolist(), strict=True)
    )
    return tuple(sorted(drivers, key=lambda driver: -driver.contribution))
