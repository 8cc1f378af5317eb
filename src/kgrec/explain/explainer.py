"""Putting an explanation's three parts together: match, drivers and reasons."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from kgrec.arrays import Positions
from kgrec.explain.crowd import Crowd
from kgrec.explain.explanation import AttributeMatch, Driver, Explanation, Reason, Voice
from kgrec.explain.kinds import ClassMet, NoReason, Peers, SimilarItem, Unavailable, WishMet
from kgrec.explain.matches import match_items, meeting_fact
from kgrec.explain.paths import Paths
from kgrec.explain.reasons import ReasonChooser
from kgrec.explain.styles.styles import Styles
from kgrec.kg.derivation import Deriver
from kgrec.kg.interactions import Interactions
from kgrec.kg.snapshot import Snapshot
from kgrec.match.matcher import Matcher
from kgrec.match.person import Person
from kgrec.match.preferences import Membership, Preference
from kgrec.recsys.baselines.biased_mf import BiasedMf
from kgrec.recsys.scorer import Contributions

_RARITY_SAMPLE = 2000


class Explainer:
    def __init__(
        self,
        snapshot: Snapshot,
        log: Interactions,
        matcher: Matcher,
        factors: Callable[[], BiasedMf | None],
    ) -> None:
        self._catalogue = snapshot.catalogue
        self._matcher = matcher
        self.paths = Paths(snapshot.catalogue)
        self._crowd = Crowd(snapshot.catalogue, log)
        self._styles = Styles(snapshot, self._crowd, self.paths, factors)
        self._deriver = Deriver(snapshot)
        self._share_meeting = lru_cache(maxsize=1024)(self._sampled_share)

    def voice(self, person: Person) -> Voice:
        return Voice(self._catalogue.noun, person.said_liked, self._crowd.all_rated)

    def explain(
        self, person: Person, items: Positions, scores: Contributions | None, style: str
    ) -> list[Explanation]:
        """`scores` is None for a list whose maker's scores are unknown."""
        voice, chooser = self.voice(person), ReasonChooser(self._matcher, person)
        matched = match_items(self._matcher, person, items)
        drivers = _drivers(scores) if scores else [()] * len(items)
        if style == "default":
            upsides = self._default_reasons(
                chooser, person, items, [m for _, m in matched], drivers
            )
        else:
            upsides = self._styles.reasons(style, person, items)
        explanations = []
        for item, (overall, matches), own, reasons in zip(
            items.tolist(), matched, drivers, upsides, strict=True
        ):
            gone = [] if self._catalogue.on_offer[item] else [Unavailable()]
            downsides = chooser.downsides(matches, item, reasons)
            said = (*gone, *(reasons or [NoReason(style != "default")]), *downsides)
            explanations.append(
                Explanation(overall, matches, scores.baseline if scores else None, own, said, voice)
            )
        return explanations

    def linked_items(self, person: Person, item: int) -> Positions:
        """The person's positive items: the newest and those most linked to this one, first."""
        past, alone = person.history.positives[::-1], np.array([item])
        if not len(past):
            return past
        both = self._crowd.together(person, alone, past)[0] / np.sqrt(
            np.maximum(self._crowd.log.popularity[past], 1)
        )
        strengths = both, self.paths.overlap(alone, past)[0], -np.arange(len(past))
        places = [np.argsort(np.argsort(-strength, kind="stable")) for strength in strengths]
        return past[
            np.argsort(np.minimum.reduce([places[0], 2 * places[1], 4 * places[2]]), kind="stable")
        ]

    def _default_reasons(
        self,
        chooser: ReasonChooser,
        person: Person,
        items: Positions,
        matches: Sequence[Sequence[AttributeMatch]],
        drivers: Sequence[Sequence[Driver]],
    ) -> list[list[Reason]]:
        similar, peers = (
            self.paths.similar_items(person.history, items),
            self._crowd.peers(person, items),
        )
        found = []
        for place, item in enumerate(items.tolist()):
            stated, peer = self._stated_reasons(matches[place], item), peers[place]
            links = similar[place], peer[1] if peer else None, self._crowd.popular(item)
            chosen = chooser.from_history(matches[place], drivers[place], links, len(stated))
            kinds = set(map(type, chosen))
            if peer and Peers in kinds and SimilarItem not in kinds:
                # Readers want to know what two items have in common.
                said = {reason.fact for reason in (*stated, *chosen) if hasattr(reason, "fact")}
                shared = tuple(
                    fact for fact in self.paths.shared(item, peer[0]) if fact not in said
                )
                chosen = [
                    Peers(r.past, r.count, shared) if isinstance(r, Peers) else r for r in chosen
                ]
            found.append(stated + chosen)
        return found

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
        count = len(self._catalogue)
        sample = np.arange(0, count, count // _RARITY_SAMPLE + 1)
        return float(self._matcher.met(preference, sample).mean())


def _drivers(scores: Contributions) -> list[tuple[Driver, ...]]:
    """For each item, the largest first."""
    named, orders = scores.drivers, np.argsort(-scores.values, kind="stable").tolist()
    return [
        tuple([Driver(named[at].name, values[at], named[at].signal) for at in order])
        for values, order in zip(scores.values.tolist(), orders, strict=True)
    ]
