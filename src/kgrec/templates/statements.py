"""The facts of each reason, worded once. A tone only puts its own words around them."""

from collections.abc import Iterable, Iterator

from kgrec.explain import kinds
from kgrec.explain.explanation import (
    Explanation,
    Fact,
    OtherItem,
    Reason,
    Voice,
)
from kgrec.templates import phrases
from kgrec.templates.phrases import clause, listing, percent, plural
from kgrec.templates.preference_statements import class_met, shortfall, taste_met, wish_met
from kgrec.templates.statement import Statement, among, clauses, took

_BARRED = {
    "sold": "it is no longer available",
    "seen": "it is already in your history",
    "not-a-candidate": "it is not among the candidates given",
}


def statements(reason: Reason, voice: Voice, contractions: bool) -> Iterator[Statement]:
    match reason:
        case kinds.WishMet(match, fact):
            yield wish_met(match, fact)
        case kinds.ClassMet(match, derivation):
            yield class_met(match, derivation)
        case kinds.TasteMet(match, fact, support):
            yield taste_met(match.preference, fact, among(support, voice))
        case kinds.Favoured(fact, support, share):
            usual = percent(share) if share >= 0.005 else "under 1%"
            likeness = f"like {among(support, voice)}, against {usual} of the catalogue"
            yield _say("taste", fact=clause(fact), likeness=likeness)
        case kinds.SimilarItem(past, shared):
            yield _say("history", past=_title(past), shared=clauses(shared))
        case kinds.Peers(past, count, shared):
            yield _say("peers", past=_title(past), others=f"{count:,} other people")
            yield from _sharing("in_common", shared)
        case kinds.Resembles(past, shared):
            yield _say("item_based", past=_title(past))
            yield from _sharing("in_common", shared)
        case kinds.Popular(count, ahead_of):
            standing = f"more popular than {phrases.percent_at_least(ahead_of)} of the catalogue"
            crowd = f"{count:,} people {took(voice.others_liked)} it"
            yield _say("popularity", standing=standing, crowd=crowd)
        case kinds.MainDriver(driver):
            yield _say("driver", driver=driver.name)
        case kinds.Shortfall():
            yield shortfall(reason, voice, contractions)
        case kinds.Drawback():
            yield _say("trade_off", shortfall=_drawback(reason, voice))
        case kinds.Unavailable() | kinds.Unlisted():
            yield _say(reason.kind)
        case kinds.NoReason(is_about_style):
            yield _say("no_reason_in_style" if is_about_style else "no_reason")
        case kinds.Neighbours(size, met, liked):
            group = f"the {size:,} people whose taste is most like yours"
            response = (
                f"{met:,} interacted with it"
                if liked is None
                else f"{met:,} rated it, and {percent(liked / met)} of them liked it"
            )
            yield _say("user_based", group=group, response=response)
        case kinds.Audience(count, are_raters, top_share):
            crowd = f"{count:,} people have {'rated' if are_raters else 'interacted with'} it"
            if top_share:
                crowd += f", which puts it in the top {phrases.percent_at_most(top_share)}"
            yield _say("audience", crowd=crowd)
        case kinds.Feature(fact):
            yield _say("attribute", fact=clause(fact))
        case kinds.Keywords(words, source):
            which = "a word that stands" if len(words) == 1 else "words that stand"
            yield _say("keywords", which=f"{which} out in its {source}", words=listing(words))
        case kinds.WordOfMouth(liked_count, raters):
            verdict = f"{liked_count:,} of the {raters:,} people who rated it liked it"
            yield _say("word_of_mouth", verdict=verdict)
        case kinds.Influence(items):
            yield _say("influence", past=_names(items))
        case kinds.Counterfactual():
            yield _counterfactual(reason)
        case kinds.WhyNot():
            yield _why_not(reason)
        case kinds.Alternative(other, shared, differing):
            own = f": {clauses(differing)}" if differing else ""
            yield _say("alternative", other=_names([other]) + own)
            yield from _sharing("alternative_shares", shared)
        case _:
            raise TypeError(reason)


def summary(explanation: Explanation) -> Iterator[Statement]:
    def tally(source: str, what: str, tail: str = "") -> list[str]:
        statuses = [match.status for match in explanation.attributes if match.source == source]
        total = len(statuses)
        counted = f"{statuses.count('met')} of {total} {what if total == 1 else plural(what)}"
        return [counted + tail] if total else []

    if explanation.attributes:
        stated = tally("stated", "stated preference")
        inferred = tally("inferred", "taste", " inferred from your history")
        yield _say("summary", match=percent(explanation.match), tally=listing(stated + inferred))


def _say(macro: str, **facts: str) -> Statement:
    return Statement(macro, facts)


def _sharing(macro: str, shared: tuple[Fact, ...]) -> list[Statement]:
    return [_say(macro, shared=clauses(shared))] if shared else []


def _title(past: OtherItem) -> str:
    return f"another {past.title}" if past.is_namesake else past.title


def _names(items: Iterable[OtherItem]) -> str:
    return listing([f"{item.title} (item {item.item_id})" for item in items])


def _drawback(reason: kinds.Drawback, voice: Voice) -> str:
    attribute = reason.fact.attribute
    sides = ("later", "older") if getattr(attribute, "is_year", False) else ("more", "less")
    side = sides[getattr(attribute, "better", None) != "lower"]
    return (
        f"{clause(reason.fact)}, {side} than {phrases.percent_at_least(reason.worse_than)} "
        f"of the {plural(voice.noun)} with a known {attribute.label}"
    )


def _counterfactual(reason: kinds.Counterfactual) -> Statement:
    top = f"your top {reason.n}"
    if dropped := reason.preference:
        kind = "requirement" if dropped.required else "wish"
        cause = f"your {kind} “{phrases.preference_name(dropped)}”"
    elif reason.past:
        cause = f"{_names(reason.past)} in your history"
    else:
        tried = ["one stated preference"] if reason.tried_preferences else []
        if reason.most_items:
            tried.append(f"up to {phrases.counted(reason.most_items, 'item')} of your history")
        return _say("no_counterfactual", top=top, tried=listing(tried, "or"))
    return _say("counterfactual", cause=cause, top=top)


def _why_not(reason: kinds.WhyNot) -> Statement:
    if reason.cause == "listed":
        return _say("listed", place=f"number {reason.rank}")
    if reason.cause in _BARRED:
        return _say("barred", cause=_BARRED[reason.cause])
    rival = f"number {reason.rank}, {_names([reason.rival])}" if reason.rival else ""
    if reason.cause == "requirement":
        cause = "a requirement keeps it off the list"
    elif reason.cause == "near-duplicate":
        cause = f"it was passed over as near-identical to {rival}"
    elif reason.cause == "never-retrieved":
        cause = (
            "the search for candidates never retrieved it. Its score would have put it on the list"
        )
    elif not reason.shortfall:
        cause = f"it ties with {rival}, which took the last place"
    else:
        # A driver such as "having no interactions yet" may be true of either item.
        gains = listing([f"“{d.name}” ({d.contribution:.3g})" for d in reason.drivers])
        cause = (
            f"it was outscored by {rival}, which is {reason.shortfall:.3g} ahead. "
            f"The gap comes mainly from {gains}"
        )
    return _say("why_not", cause=cause)
