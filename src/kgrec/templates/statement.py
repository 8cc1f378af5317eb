"""What a tone is given to word, and the words that depend on what the data really says."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from kgrec.explain.explanation import (
    Fact,
    Support,
    Voice,
)
from kgrec.templates.phrases import clause, listing, plural


class Statement(NamedTuple):
    macro: str
    facts: Mapping[str, str] = {}
    """By the name of the macro's argument. Every wording must hold them all."""
    is_required: bool = False
    """It is about a requirement, and not a wish."""


@lru_cache(maxsize=64)
def loose_words(voice: Voice, is_required: bool) -> dict[str, str]:
    """What any macro may take besides its facts, so that it needn't guess what is true."""
    return {
        "noun": " ".join(voice.noun.split()),
        "took": took(voice.said_liked),
        "others_took": took(voice.others_liked),
        "did": "did"
        if voice.said_liked == voice.others_liked
        else f"{took(voice.others_liked)} that",
        "asked": "you require" if is_required else "you asked",
        "asked_for": asked_for(is_required),
        "preference": "requirement" if is_required else "wish",
    }


def took(liked: bool) -> str:
    return "liked" if liked else "interacted with"


def asked_for(is_required: bool) -> str:
    return "you require" if is_required else "you asked for"


def clauses(facts: Iterable[Fact]) -> str:
    return listing([*map(clause, facts)])


def among(support: Support, voice: Voice) -> str:
    count, total, nouns = support.count, support.total, plural(voice.noun)
    if total == 1:
        items = f"the {voice.noun}"
    elif count == total:
        items = f"both {nouns}" if total == 2 else f"all {total:,} {nouns}"
    else:
        items = f"{count:,} of the {total:,} {nouns}"
    return f"{items} you {took(voice.said_liked)}"
