"""An explanation in sentences: the statements of its reasons, worded by a tone."""

from collections.abc import Iterable

from kgrec.explain.explanation import Explanation
from kgrec.explain.kinds import Generated
from kgrec.templates.eper import generated_text
from kgrec.templates.statement import Statement, loose_words
from kgrec.templates.statements import statements, summary
from kgrec.templates.tone import Tone

# These two are worded alike, so one that follows the other must move on to a new wording.
_SHARES_TURNS = {"rule": "wish"}


def worded(explanation: Explanation, tone: Tone, place: int) -> tuple[str, ...]:
    """A text for each reason, and then the summary, which is empty without preferences.

    Wordings are taken in turn, along the list and within an explanation.
    """
    voice = explanation.voice
    words = {is_required: loose_words(voice, is_required) for is_required in (False, True)}
    turns: dict[str, int] = {}

    def text(said: Iterable[Statement]) -> str:
        sentences = []
        for macro, facts, is_required in said:
            series = _SHARES_TURNS.get(macro, macro)
            turn = turns.get(series, place)
            sentences.append(tone.say(macro, facts, words[is_required], turn))
            turns[series] = turn + 1
        return " ".join(sentences)

    reasons = [
        generated_text(r)
        if isinstance(r, Generated)
        else text(statements(r, voice, tone.contractions))
        for r in explanation.reasons
    ]
    return (*reasons, text(summary(explanation)))
