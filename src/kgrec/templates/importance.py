"""A model's feature importance as a bar chart."""

from matplotlib.figure import Figure

from kgrec.templates.pictures import BLUE, FAINT, Chart
from kgrec.templates.plain import one_line, shorten
from kgrec.templates.train_report import largest_shares


def importance_figure(model: str, importance: dict[str, float]) -> Figure:
    names, shares = zip(*largest_shares(importance), strict=True)
    figure = Chart((8, 1.0 + 0.3 * len(names)), "constrained")
    axes = figure.add_subplot()
    bars = axes.barh(range(len(names)), shares, color=BLUE)
    axes.bar_label(bars, [f"{share:.1%}" for share in shares], padding=3, color=FAINT)
    labels = [shorten(one_line(name), 48) for name in names]
    axes.set_yticks(range(len(names)), labels, parse_math=False)
    axes.set(xticks=[], xlim=(0, max(shares) * 1.12), ylim=(len(names) - 0.4, -0.6))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    figure.suptitle(f"Each feature's share of the {model} model", fontweight="bold")
    return figure
