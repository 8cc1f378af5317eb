"""The facts of each reason, worded once. A tone only puts its own words around them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kgrec.explain import kinds
from kgrec.explain.explanation import (
    AttributeMatch,
    Explanation,
    Fact,
    OtherItem,
    Reason,
    Support,
    Voice,
)
from kgrec.match.preferences import Choice, Membership, Phrase, Preference, Range
from kgrec.templates import phrases
from kgrec.templates.phrases import clause, listing, percent, plural, wanted
from kgrec.templates.proofs import grounds


class Statement(NamedTuple):
    macro: str
    facts: Mapping[str, str] = {}
    """By the name of the macro's argument. Every wording must hold them all."""
    is_required: bool = False
    """It is about a requirement, and not a wish."""


def loose_words(voice: Voice, is_required: bool) -> dict[str, str]:
    """What any macro may take besides its facts, so that it needn't guess what is true."""
    return {
        "noun": voice.noun,
        "took": _took(voice.said_liked),
        "others_took": _took(voice.others_liked),
        "did": "did"
        if voice.said_liked == voice.others_liked
        else f"{_took(voice.others_liked)} that",
        "asked": "you require" if is_required else "you asked",
        "asked_for": _asked_for(is_required),
        "preference": "requirement" if is_required else "wish",
    }


def statements(reason: Reason, voice: Voice, contractions: bool) -> Iterator[Statement]:
    not_ = "n't" if contractions else " not"
    match reason:
        case kinds.WishMet(match, fact):
            yield _wish(match, fact)
        case kinds.ClassMet(match, derivation):
            facts = {"fact": clause(Fact(match.preference.attribute, True))}
            if derivation and derivation.premises:
                facts["grounds"] = grounds(derivation)
            yield Statement(
                "rule" if "grounds" in facts else "wish", facts, match.preference.required
            )
        case kinds.TasteMet(match, fact, support):
            among, taste = _among(support, voice), match.preference
            span = f"in the same range as {among} ({wanted(taste)})" if _is_span(taste) else None
            yield _say("taste", fact=clause(fact), likeness=span or f"like {among}")
        case kinds.Favoured(fact, support, share):
            usual = percent(share) if share >= 0.005 else "under 1%"
            likeness = f"like {_among(support, voice)}, against {usual} of the catalogue"
            yield _say("taste", fact=clause(fact), likeness=likeness)
        case kinds.SimilarItem(past, shared):
            yield _say("history", past=_title(past), shared=_clauses(shared))
        case kinds.Peers(past, count, shared):
            yield _say("peers", past=_title(past), others=f"{count:,} other people")
            yield from _sharing("in_common", shared)
        case kinds.Resembles(past, shared):
            yield _say("item_based", past=_title(past))
            yield from _sharing("in_common", shared)
        case kinds.Popular(count, ahead_of):
            standing = f"more popular than {phrases.percent_at_least(ahead_of)} of the catalogue"
            crowd = f"{count:,} people {_took(voice.others_liked)} it"
            yield _say("popularity", standing=standing, crowd=crowd)
        case kinds.MainDriver(driver):
            yield _say("driver", driver=driver.name)
        case kinds.Shortfall():
            yield _say(_shortfall_macro(reason), shortfall=_shortfall(reason, voice, not_))
        case kinds.Drawback():
            yield _say("trade_off", shortfall=_drawback(reason, voice))
        case kinds.Unavailable() | kinds.Unlisted():
            yield _say(reason.kind)
        case kinds.NoReason(is_about_style):
            yield _say("no_reason_in_style" if is_about_style else "no_reason")
        case kinds.Neighbours(among_count, met, liked):
            group = f"the {among_count:,} people whose taste is most like yours"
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
            own = f": {_clauses(differing)}" if differing else ""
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
    return [_say(macro, shared=_clauses(shared))] if shared else []


def _took(liked: bool) -> str:
    return "liked" if liked else "interacted with"


def _asked_for(is_required: bool) -> str:
    return "you require" if is_required else "you asked for"


def _is_span(preference: Preference) -> bool:
    return isinstance(preference, Range) and preference.low != preference.high


def _title(past: OtherItem) -> str:
    return f"another {past.title}" if past.is_namesake else past.title


def _names(items: Iterable[OtherItem]) -> str:
    return listing([f"{item.title} (item {item.item_id})" for item in items])


def _clauses(facts: Iterable[Fact]) -> str:
    return listing([*map(clause, facts)])


def _among(support: Support, voice: Voice) -> str:
    count, total, nouns = support.count, support.total, plural(voice.noun)
    if total == 1:
        items = f"the {voice.noun}"
    elif count == total:
        items = f"both {nouns}" if total == 2 else f"all {total:,} {nouns}"
    else:
        items = f"{count:,} of the {total:,} {nouns}"
    return f"{items} you {_took(voice.said_liked)}"


def _margin(match: AttributeMatch) -> str | None:
    found = phrases.margin(match)
    return "{} {} your {}".format(*found) if found else None


def _is_exclusion(preference: Preference) -> bool:
    return isinstance(preference, Choice) and preference.excluded


def _request(preference: Preference) -> str:
    if isinstance(preference, Choice) and preference.excluded:
        return f"you ruled out {listing(preference.labels, 'or')}"
    return f"{_asked_for(preference.required)} {wanted(preference)}"


def _phrase(wish: Preference, verb: str) -> str:
    return f"its {wish.attribute.label} {verb} {wanted(wish)}, which {_asked_for(wish.required)}"


def _wish(match: AttributeMatch, fact: Fact) -> Statement:
    wish, macro, facts = match.preference, "wish", {"fact": clause(fact)}
    if isinstance(wish, Phrase):
        macro, facts = "wish_loosely", {"fact": _phrase(wish, "matches")}
    elif margin := _margin(match):
        macro, facts["margin"] = "wish_margin", margin
    elif _is_span(wish) or _is_exclusion(wish):
        macro, facts["request"] = "wish_within", _request(wish)
    elif (
        isinstance(wish, Choice)
        and isinstance(fact.value, tuple)
        and fact.value[0] not in wish.labels
    ):
        macro = "wish_loosely"
        facts["fact"] += f", which counts as the {wanted(wish)} {_asked_for(wish.required)}"
    return Statement(macro, facts, wish.required)


def _shortfall_macro(reason: kinds.Shortfall) -> str:
    if reason.match.preference.required:
        return "failed_requirement"
    if reason.match.status == "unknown":
        return "unknown"
    return "trade_off" if reason.is_main else "further_trade_off"


def _shortfall(reason: kinds.Shortfall, voice: Voice, not_: str) -> str:
    match, preference = reason.match, reason.match.preference
    fact, among = clause(match.fact), reason.support and _among(reason.support, voice)
    if isinstance(preference, Membership):
        phrase = preference.attribute.phrase
        said = (
            f"it is{not_} known to be {phrase}"
            if match.status == "unknown"
            else f"it does{not_} count as {phrase.replace('classed as ', '')}"
        )
        basis = f" ({_clauses(match.basis)})" if match.basis else ""
        return said + basis + (f", unlike {among}" if among else "")
    if match.status == "unknown":
        return f"{fact}, and {_asked_for(preference.required)} {wanted(preference)}"
    if among:
        return f"{fact}, against {wanted(preference)} for {among}"
    if isinstance(preference, Phrase):
        return _phrase(preference, f"does{not_} match")
    if margin := _margin(match):
        return f"{fact}, which is {margin}"
    return f"{fact}, {'and' if _is_exclusion(preference) else 'where'} {_request(preference)}"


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
        tried = f"one wish or up to {reason.most_items} items of your history"
        return _say("no_counterfactual", top=top, tried=tried)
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
        gains = listing([f"{d.name} ({d.contribution:.3g})" for d in reason.drivers])
        cause = f"it was outscored: {rival}, is {reason.shortfall:.3g} ahead, and gains on {gains}"
    return _say("why_not", cause=cause)


_BARRED = {
    "sold": "it is no longer available",
    "seen": "it is already in your history",
    "not-a-candidate": "it is not among the candidates given",
}
