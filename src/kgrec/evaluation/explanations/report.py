"""The figures of `evaluate --explanations` as a table, JSON, CSV or a frame."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from kgrec.evaluation.explanations.checker.case import Tally
from kgrec.evaluation.metrics import Estimate
from kgrec.templates.phrases import counted
from kgrec.templates.plain import one_line
from kgrec.templates.table import text_table

_FALSEHOODS_SHOWN = 10


@dataclass(frozen=True, repr=False)
class ExplanationEvaluation:
    style: str
    tone: str
    k: int
    users: int
    tally: Tally
    estimates: dict[str, tuple[int, Estimate]]
    """By metric, the number of users that it applies to, and its mean over them."""
    deletion_curves: dict[str, list[float]]
    """By order of removal, the share of items still listed after each tenth of the history."""

    @property
    def claims(self) -> dict[str, int]:
        return {
            "claims verified": self.tally.verified.total(),
            "claims bounded": self.tally.bounded.total(),
            "claims false": len(self.tally.false),
        }

    def rows(self) -> list[dict[str, Any]]:
        """One for each metric. `low` and `high` bound a 95% interval, and a count has none."""
        counts: list[dict[str, Any]] = [
            {"metric": name, "users": self.users, "value": count, "low": None, "high": None}
            for name, count in self.claims.items()
        ]
        means = [{"metric": m, "users": n} | vars(e) for m, (n, e) in self.estimates.items()]
        return [{"style": self.style} | row for row in means + counts]

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame(self.rows())

    def to_dict(self) -> dict[str, Any]:
        """As plain data, the same that `--format json` prints."""
        return {name: getattr(self, name) for name in ("style", "tone", "k", "users")} | {
            "explanations": self.tally.explanations,
            "figures": self.rows(),
            "deletion_curves": self.deletion_curves,
            "false_claims": [falsehood._asdict() for falsehood in self.tally.false],
        }

    def __repr__(self) -> str:
        rows = [
            [metric, f"{users:,}", f"{e.value:.3f} [{e.low:.3f}, {e.high:.3f}]"]
            for metric, (users, e) in self.estimates.items()
        ]
        lines = [
            f"{counted(self.tally.explanations, 'explanation')} for "
            f"{counted(self.users, 'user')}, in the style "
            f"{self.style} and the tone {self.tone}. In brackets are 95% bootstrap intervals.",
            "",
            *text_table(["Metric", "Users", "Mean"], rows),
            "",
            *(
                f"Still listed after each tenth, {order}: {' '.join(f'{s:.2f}' for s in curve)}"
                for order, curve in self.deletion_curves.items()
            ),
            ", ".join(f"{count:,} {name}" for name, count in self.claims.items()) + ".",
            *(
                f"False for user {each.user_id}, item {each.item_id}: {each.said} ({each.fault})"
                for each in self.tally.false[:_FALSEHOODS_SHOWN]
            ),
        ]
        return "\n".join(map(one_line, lines))
