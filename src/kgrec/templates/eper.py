"""The wording around EPER: its labelled sentence, its note, and its reports."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from kgrec.explain.explanation import Explanation, Fallback
from kgrec.explain.kinds import Generated
from kgrec.templates.phrases import counted, listing, upper_first
from kgrec.templates.table import text_table

_CAUSES: Mapping[Fallback, str] = {
    "unseen-user": "the model has no review by this person",
    "unseen-item": "the model has no review of the item",
    "no-feature": "the item's reviews mention no feature to speak of",
    "degenerate": "the sentence was degenerate",
    "graph": "the graph didn't bear the sentence out",
    "rating": "the sentence contradicted the predicted rating",
    "copied": "the sentence could give a reviewer away",
}
SETTINGS = "with_feature", "without_feature"


def generated_text(reason: Generated) -> str:
    """The same in every tone, so that none can drop the label."""
    source = "simulated reviews" if reason.is_simulated else "reviews"
    words = (upper_first(w) if w.partition("'")[0] == "i" else w for w in reason.sentence.split())
    return f"Generated from {source}, not a quotation: {upper_first(' '.join(words))}."


def fallback_notes(found: Iterable[Explanation]) -> tuple[str, ...]:
    """Empty unless EPER was asked."""
    outcomes = Counter(
        each.fallback
        for each in found
        if each.fallback or any(isinstance(r, Generated) for r in each.reasons)
    )
    if not outcomes:
        return ()
    note = f"EPER wrote {outcomes[None]} of {counted(outcomes.total(), 'explanation')}."
    causes = [f"{outcomes[c]} where {_CAUSES[c]}" for c in get_args(Fallback) if outcomes[c]]
    return (f"{note} It gave way to the template for {listing(causes)}." if causes else note,)


@dataclass(frozen=True, repr=False)
class EperTraining:
    sentences: int
    losses: Sequence[float]
    """On the validation rows, after each epoch."""
    resumed_from: int
    """The epochs that an earlier run had done."""
    device: str

    def __repr__(self) -> str:
        best, processor = min(self.losses), "GPU" if self.device == "cuda" else "CPU"
        lines = [
            f"Trained EPER on {counted(self.sentences, 'sentence')} for "
            f"{counted(len(self.losses), 'epoch')}, on the {processor}.",
            f"Kept epoch {self.losses.index(best) + 1}, whose validation loss is {best:.3f}.",
        ]
        if self.resumed_from:
            lines.append(f"An earlier run had done {self.resumed_from} of the epochs.")
        return "\n".join(lines)


@dataclass(frozen=True, repr=False)
class EperEvaluation:
    metrics: Mapping[str, Mapping[str, float]]
    """For each of `SETTINGS`."""
    texts: Sequence[tuple[str, str, str, str]]
    """Each test row's user and item, and its text in each setting."""
    is_simulated: bool

    def to_dict(self) -> dict[str, object]:
        """As plain data, the same that `--format json` prints."""
        return {"test_rows": len(self.texts), "simulated": self.is_simulated, **self.metrics}

    def __repr__(self) -> str:
        given, predicted = (self.metrics[setting] for setting in SETTINGS)
        rows = [(name, f"{given[name]:.3f}", f"{predicted[name]:.3f}") for name in given]
        source = "simulated test review" if self.is_simulated else "test review"
        return "\n".join(
            [
                f"EPER on {counted(len(self.texts), source)}",
                "",
                *text_table(("Metric", "True feature given", "No feature given"), rows),
                "",
                "The true feature is a word of the sentence to be written. Real use has none.",
            ]
        )
