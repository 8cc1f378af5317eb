"""An explanation's drivers as a waterfall chart."""

from itertools import pairwise

from matplotlib.figure import Figure

from kgrec.explain.explanation import Explanation
from kgrec.templates.pictures import BLUE, FAINT, GRID, INK, Chart
from kgrec.templates.plain import one_line, shorten
from kgrec.templates.spokes import STATUS_COLOURS
from kgrec.templates.steps import NO_SCORE, extent, score_steps


def waterfall_figure(explanation: Explanation, title: str) -> Figure:
    steps = score_steps(explanation)
    figure = Chart((9, 1.3 + 0.36 * len(steps)), "constrained")
    figure.suptitle(
        shorten(one_line(title), 70), size=14, color=INK, weight="bold", parse_math=False
    )
    if not steps:
        figure.text(0.5, 0.4, NO_SCORE, size=12, color=FAINT, ha="center")
        return figure
    axes = figure.add_subplot(facecolor="white")
    axes.set_xlabel("The score, from the baseline by each driver", color=FAINT)
    for row, step in enumerate(steps):
        if step.is_total:
            axes.vlines(step.end, row - 0.35, row + 0.35, INK, lw=2.5)
        else:
            colour = BLUE if step.end > step.start else STATUS_COLOURS["missed"]
            axes.barh(row, step.end - step.start, 0.7, step.start, color=colour, ec=colour)
        axes.annotate(
            step.label,
            (max(step.start, step.end), row),
            (6, 0),
            textcoords="offset points",
            va="center",
            color=INK,
            weight="bold" if step.is_total else "normal",
        )
    for row, (step, _) in enumerate(pairwise(steps)):
        axes.vlines(step.end, row, row + 1, FAINT, lw=0.7, zorder=0)
    names = [shorten(one_line(step.name), 48) for step in steps]
    axes.set_yticks(range(len(steps)), names, parse_math=False)
    low, length = extent(steps)
    axes.set(xlim=(low - length * 0.03, low + length * 1.14), ylim=(len(steps) - 0.4, -0.6))
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.spines["bottom"].set_color(GRID)
    axes.tick_params("y", length=0, labelcolor=INK)
    axes.tick_params("x", color=GRID, labelcolor=FAINT)
    return figure
