"""Choosing what is worth saying about each item on one person's list."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from kgrec.explain.explanation import AttributeMatch, Driver, Fact, Reason, Support
from kgrec.explain.kinds import (
    Drawback,
    MainDriver,
    Peers,
    Popular,
    Shortfall,
    SimilarItem,
    TasteMet,
)
from kgrec.match.matcher import Matcher
from kgrec.match.person import Person
from kgrec.match.preferences import Choice, Preference, Range
from kgrec.recsys.scorer import Signal

_USUAL_REASONS = 3
_MOST_TASTES = 2
_POOR_SHARE = 0.85
_LEAST_COMPARED = 20


class ReasonChooser:
    def __init__(self, matcher: Matcher, person: Person) -> None:
        self._matcher = matcher
        self._person = person
        self._supports: dict[Preference, Support] = {}

    def _support(self, taste: Preference) -> Support:
        if (support := self._supports.get(taste)) is None:
            met = self._matcher.met(taste, self._person.history.positives)
            support = self._supports[taste] = Support(int(np.count_nonzero(met)), len(met))
        return support

    def from_history(
        self,
        matches: Sequence[AttributeMatch],
        drivers: Sequence[Driver],
        links: Sequence[SimilarItem | Peers | Popular | None],
        already_given: int,
    ) -> list[Reason]:
        """The reasons that go with the drivers that raised the score most."""
        content = Signal.CONTENT
        by_name = {d.name: d.contribution for d in drivers if d.signal is content}
        met = [match for match in matches if match.status == "met" and match.source == "inferred"]
        met.sort(key=lambda match: -by_name.get(match.preference.attribute.label, 0))
        tastes = list(islice(filter(None, map(self._taste, met)), _MOST_TASTES))
        options: list[tuple[float, Reason]] = [
            (by_name.get(taste.fact.attribute.label, 0), taste) for taste in tastes
        ]
        for link in links:
            if isinstance(link, SimilarItem):
                said = [taste.fact for taste in tastes]
                if fresh := tuple(fact for fact in link.shared if fact not in said):
                    pull = max(by_name.get(fact.attribute.label, 0) for fact in fresh)
                    options.append((pull, SimilarItem(link.past, fresh)))
            elif link:
                signal = Signal.PEERS if isinstance(link, Peers) else Signal.POPULARITY
                pull = sum([d.contribution for d in drivers if d.signal is signal])
                # For another recommender's list, any true link will do.
                if pull > 0 or all(driver.signal is Signal.HISTORY for driver in drivers):
                    options.append((pull, link))
        options.sort(key=lambda option: -option[0])
        # Readers prefer several kinds of information to more of one.
        kinds = [reason.kind for _, reason in options]
        varied = sorted(range(len(options)), key=lambda at: kinds[at] in kinds[:at])
        chosen = [options[at][1] for at in sorted(varied[: max(_USUAL_REASONS - already_given, 1)])]
        chosen.sort(key=lambda reason: isinstance(reason, Popular))  # what is personal leads
        if chosen or already_given:
            return chosen
        unmet = {m.preference.attribute.label for m in matches if m.status != "met"}
        main = next(
            (d for d in drivers if d.signal is not Signal.WISHES and d.name not in unmet), None
        )
        return [MainDriver(main)] if main and main.contribution > 0 else []

    def _taste(self, match: AttributeMatch) -> TasteMet | None:
        """None where the history is too thin to speak of."""
        fact, taste = match.fact, match.preference
        if isinstance(taste, Choice) and isinstance(fact.value, tuple):
            # Count the one value that the sentence names, not all that the taste allows.
            label = next((label for label in taste.labels if label in fact.value), None)
            if label is None:
                return None
            fact, taste = Fact(fact.attribute, (label,)), Choice(taste.attribute, (label,))
        support = self._support(taste)
        return TasteMet(match, fact, support) if support.count > 1 or support.total <= 2 else None

    def downsides(
        self, matches: Sequence[AttributeMatch], item: int, reasons: Sequence[Reason]
    ) -> list[Reason]:
        """Every stated preference that isn't met; if all are, the main other trade-off."""
        unmet = [match for match in matches if match.status != "met"]
        if stated := [match for match in unmet if match.source == "stated"]:
            stated.sort(key=lambda m: (not m.preference.required, m.match is None, m.match))
            main = next((match for match in stated if not match.preference.required), None)
            return [Shortfall(match, is_main=match is main) for match in stated]
        praised = {f.attribute.name for r in reasons for f in getattr(r, "shared", ())}
        for match in sorted(
            (m for m in unmet if m.name not in praised), key=lambda m: m.match or 0
        ):
            support = self._support(match.preference)
            is_habit = 2 * support.count >= support.total
            if match.status == "missed" and is_habit and not _is_on_better_side(match):
                return [Shortfall(match, support)]
        drawback = max(self._drawbacks(matches, item), key=lambda d: d.worse_than, default=None)
        return [drawback] if drawback else []

    def _drawbacks(self, matches: Sequence[AttributeMatch], item: int) -> Iterator[Drawback]:
        accepted = {match.name for match in matches if match.status == "met"}
        for attribute in self._matcher.catalogue.numbers:
            value, known = float(attribute.values[item]), attribute.sorted_values
            if (
                attribute.better
                and attribute.name not in accepted
                and len(known) >= _LEAST_COMPARED
            ):
                lower, higher = (
                    known.searchsorted(value),
                    len(known) - known.searchsorted(value, "right"),
                )
                share = int(lower if attribute.better == "lower" else higher) / len(known)
                if share >= _POOR_SHARE and not np.isnan(value):
                    yield Drawback(Fact(attribute, value), share)


def _is_on_better_side(match: AttributeMatch) -> bool:
    wanted, value = match.preference, match.value
    if not (isinstance(wanted, Range) and isinstance(value, float)):
        return False
    return wanted.attribute.better == ("lower" if value < wanted.low else "higher")
