"""The error that users see."""

from collections.abc import Iterable


class KgrecError(Exception):
    """A mistake that the user can mend. Its message names the place and the remedy."""


class NeedsConfirmationError(KgrecError):
    """Nothing was changed, because the change is large enough to be a mistake."""


class NotFoundError(KgrecError):
    """The project has no such user or item."""


def near_names(typed: str, known: Iterable[str], limit: int = 3) -> list[str]:
    """The known names that `typed` could be a slip for, likeliest first."""
    from rapidfuzz import distance, process

    found = process.extract(
        typed,
        list(known),
        scorer=distance.OSA.normalized_similarity,
        processor=str.casefold,
        limit=limit,
        score_cutoff=0.4,
    )
    return [name for name, _, _ in found]


def suggest(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers near names or, where none is near, lists some."""
    names = list(known)
    if near := near_names(typed, names):
        return f"Did you mean {' or '.join(map(repr, near))}?"
    if not names:
        return "There are none."
    shown = ", ".join(map(repr, names[:12]))
    return f"Choose from {shown}." if len(names) <= 12 else f"Some that exist: {shown}."
