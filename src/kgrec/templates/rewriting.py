"""Letting a language model word the tone, one reason at a time, where it keeps the facts."""

from collections.abc import Callable, Set

from kgrec.errors import KgrecError
from kgrec.explain.explanation import Explanation, Reason
from kgrec.explain.kinds import Generated
from kgrec.templates.rewrite_guard import is_faithful
from kgrec.templates.text import worded
from kgrec.templates.tone import built_in_tone

Rewriter = Callable[[str, str], str]
"""From a neutral text and a tone's name, the text in that tone."""


def rewrites(
    explanation: Explanation, tone: str, rewriter: Rewriter, values: Set[str]
) -> tuple[str | None, ...]:
    """One for each reason, and one for the summary if there is one. None where it is discarded."""

    def kept(original: str, reason: Reason | None) -> str | None:
        if isinstance(reason, Generated):
            return None
        is_downside = reason is not None and reason.is_downside
        answer: object = rewriter(original, tone)
        if not isinstance(answer, str):
            raise KgrecError(f"The rewriter returned {type(answer).__name__}. It must return text.")
        rewrite = " ".join(answer.split())
        is_kept = rewrite != original and is_faithful(original, rewrite, is_downside, values)
        return rewrite if is_kept else None

    originals = worded(explanation, built_in_tone("neutral"), 0)
    reasons = [*explanation.reasons, None]
    return tuple(kept(*pair) for pair in zip(originals, reasons, strict=True) if pair[0])
