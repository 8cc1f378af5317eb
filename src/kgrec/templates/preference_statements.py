"""Statements of how an item meets or misses a wish, a requirement or a taste."""

from kgrec.explain import kinds
from kgrec.explain.explanation import (
    AttributeMatch,
    Fact,
    Voice,
)
from kgrec.kg.derivation import Derivation
from kgrec.match.preferences import Choice, Membership, Phrase, Preference, Range
from kgrec.templates import phrases
from kgrec.templates.phrases import clause, listing, wanted
from kgrec.templates.proofs import grounds
from kgrec.templates.statement import Statement, among, asked_for, clauses


def wish_met(match: AttributeMatch, fact: Fact) -> Statement:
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
        facts["fact"] += f", which counts as the {wanted(wish)} {asked_for(wish.required)}"
    return Statement(macro, facts, wish.required)


def class_met(match: AttributeMatch, derivation: Derivation | None) -> Statement:
    wish = match.preference
    facts = {"fact": clause(Fact(wish.attribute, True))}
    if derivation and derivation.premises:
        return Statement("rule", facts | {"grounds": grounds(derivation)}, wish.required)
    return Statement("wish", facts, wish.required)


def taste_met(taste: Preference, fact: Fact, past: str) -> Statement:
    span = f"in the same range as {past} ({wanted(taste)})" if _is_span(taste) else None
    return Statement("taste", {"fact": clause(fact), "likeness": span or f"like {past}"})


def shortfall(reason: kinds.Shortfall, voice: Voice, contractions: bool) -> Statement:
    facts = {"shortfall": _shortfall(reason, voice, "n't" if contractions else " not")}
    return Statement(_shortfall_macro(reason), facts, reason.match.preference.required)


def _is_span(preference: Preference) -> bool:
    return isinstance(preference, Range) and preference.low != preference.high


def _margin(match: AttributeMatch) -> str | None:
    found = phrases.margin(match)
    return "{} {} your {}".format(*found) if found else None


def _is_exclusion(preference: Preference) -> bool:
    return isinstance(preference, Choice) and preference.excluded


def _request(preference: Preference) -> str:
    if isinstance(preference, Choice) and preference.excluded:
        return f"you ruled out {listing(preference.labels, 'or')}"
    return f"{asked_for(preference.required)} {wanted(preference)}"


def _phrase(wish: Preference, verb: str) -> str:
    return f"its {wish.attribute.label} {verb} {wanted(wish)}, which {asked_for(wish.required)}"


def _shortfall_macro(reason: kinds.Shortfall) -> str:
    if reason.match.preference.required:
        return "failed_requirement"
    if reason.match.status == "unknown":
        return "unknown"
    return "trade_off" if reason.is_main else "further_trade_off"


def _shortfall(reason: kinds.Shortfall, voice: Voice, not_: str) -> str:
    match, preference = reason.match, reason.match.preference
    fact, past = clause(match.fact), reason.support and among(reason.support, voice)
    if isinstance(preference, Membership):
        phrase = preference.attribute.phrase
        said = (
            f"it is{not_} known to be {phrase}"
            if match.status == "unknown"
            else f"it does{not_} count as {phrase.replace('classed as ', '')}"
        )
        basis = f" ({clauses(match.basis)})" if match.basis else ""
        return said + basis + (f", unlike {past}" if past else "")
    if match.status == "unknown":
        return f"{fact}, and {asked_for(preference.required)} {wanted(preference)}"
    if past:
        return f"{fact}, against {wanted(preference)} for {past}"
    if isinstance(preference, Phrase):
        return _phrase(preference, f"does{not_} match")
    if margin := _margin(match):
        return f"{fact}, which is {margin}"
    return f"{fact}, {'and' if _is_exclusion(preference) else 'where'} {_request(preference)}"
