"""What training came to."""

from dataclasses import dataclass

from kgrec.templates.plain import one_line
from kgrec.templates.table import text_table

_MOST_FEATURES = 15


def largest_shares(importance: dict[str, float]) -> list[tuple[str, float]]:
    """With the small ones added up as the last."""
    shares = list(importance.items())
    if rest := shares[_MOST_FEATURES:]:
        shares[_MOST_FEATURES:] = [(f"{len(rest)} others", sum(share for _, share in rest))]
    return shares


@dataclass(frozen=True, repr=False)
class TrainReport:
    model: str
    importance: dict[str, float]
    """Each feature's share of the model, largest first."""
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        lines = [f"Lists are now ranked by the {self.model} model."]
        lines += [one_line(f"Note: {note}") for note in self.notes]
        if shares := largest_shares(self.importance):
            rows = [(name, f"{share:6.1%}", "█" * round(share * 40)) for name, share in shares]
            lines += ["", *text_table(("Feature", "Share", ""), rows)]
        return "\n".join(lines)
