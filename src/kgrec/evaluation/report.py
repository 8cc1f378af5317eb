"""An evaluation's figures as a table, JSON, CSV or a frame."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from kgrec.errors import KgrecError
from kgrec.evaluation.judge import Figures
from kgrec.templates.phrases import counted
from kgrec.templates.plain import one_line
from kgrec.templates.table import text_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Evaluation:
    tested_on: str
    train_rows: int
    test_rows: int
    figures: tuple[Figures, ...]
    importance: dict[str, dict[str, float]]
    """By model, each feature's share."""
    notes: tuple[str, ...]

    def rows(self) -> list[dict[str, Any]]:
        """One for each system, segment and metric. `low` and `high` bound a 95% interval."""
        return [
            {"system": each.system, "segment": each.segment, "users": each.users, "metric": metric}
            | vars(estimate)
            for each in self.figures
            for metric, estimate in each.estimates.items()
        ]

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame(self.rows())

    def to_dict(self) -> dict[str, Any]:
        """As plain data, the same that `--format json` prints."""
        return vars(self) | {"figures": self.rows(), "notes": list(self.notes)}

    def importance_chart(self) -> "Figure":
        """Of the first model."""
        from kgrec.templates.importance import importance_figure

        if not self.importance:
            raise KgrecError("Only a model has feature importance to plot. Name one with --model.")
        return importance_figure(*next(iter(self.importance.items())))

    def save_importance_plot(self, path: str | Path) -> None:
        """As PNG or SVG, by the path's ending."""
        from kgrec.templates.pictures import save

        save(self.importance_chart(), Path(path))

    @property
    def summary(self) -> str:
        return (
            f"Tested on {self.tested_on}: {self.test_rows:,} rows, after {self.train_rows:,} to "
            "learn from."
        )

    def by_segment(self) -> dict[str, list[Figures]]:
        segments = dict.fromkeys(each.segment for each in self.figures)
        return {name: [each for each in self.figures if each.segment == name] for name in segments}

    def html_section(self) -> str:
        """Its part of a report."""
        from kgrec.templates.html import render_html

        return render_html("evaluation", "evaluation", self)

    def _repr_html_(self) -> str:
        from kgrec.templates.html import notebook_html

        return notebook_html("evaluation", "evaluation", self)

    def __repr__(self) -> str:
        lines = [f"{self.summary} In brackets are 95% bootstrap intervals."]
        for segment, figures in self.by_segment().items():
            rows = [
                [
                    metric,
                    *(
                        f"{e.value:.4f} [{e.low:.4f}, {e.high:.4f}]"
                        for e in (f.estimates[metric] for f in figures)
                    ),
                ]
                for metric in figures[0].estimates
            ]
            heading = f"{segment}: {counted(figures[0].users, 'user')}"
            lines += ["", *text_table([heading, *(each.system for each in figures)], rows)]
        lines += [""] * bool(self.notes) + [f"Note: {note}" for note in self.notes]
        return "\n".join(map(one_line, lines))
