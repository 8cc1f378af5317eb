"""An explanation's match as a radar chart."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon

from kgrec.arrays import Floats
from kgrec.explain.explanation import AttributeMatch, Explanation
from kgrec.templates.phrases import percent, shown_value, wanted
from kgrec.templates.pictures import BLUE, FAINT, GRID, INK
from kgrec.templates.plain import one_line, shorten

# Okabe and Ito's colours, and a marker each, so that status shows to the colour-blind too.
_STYLES = {
    "met": ("#009E73", "o"),
    "near": ("#E69F00", "D"),
    "missed": ("#D55E00", "X"),
    "unknown": ("#777777", "$?$"),
}
# A match of 0 sits on an inner ring, so that several misses don't pile up on one point.
_HOLE = 0.14
_SIZE = (9.0, 6.4)
_HALF_HEIGHT = 1.72
_LABEL_RADIUS = 1.12


def radar_figure(explanation: Explanation, title: str) -> Figure:
    """A figure that pyplot doesn't hold, so it is freed like any other object."""
    figure = Figure(figsize=_SIZE, dpi=100, facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1))
    half_width = _HALF_HEIGHT * _SIZE[0] / _SIZE[1]
    axes.set(xlim=(-half_width, half_width), ylim=(-_HALF_HEIGHT + 0.1, _HALF_HEIGHT + 0.1))
    axes.set_axis_off()
    _write(axes, (0, 1.7), shorten(one_line(title), 70), 14, weight="bold")
    matches = explanation.attributes
    if not matches:
        _write(axes, (0, 0), "No wishes or history to compare it with", 12, FAINT)
        return figure
    _write(axes, (0, 1.56), f"Overall match {percent(explanation.match)}", 11, FAINT)
    # One or two attributes read best lying down, with their labels at the sides.
    start = math.pi / 2 if len(matches) > 2 else math.pi * (len(matches) - 1)
    angles = start - np.arange(len(matches)) * 2 * math.pi / len(matches)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    _draw_grid(axes, directions, start - math.pi / max(len(matches), 2))
    _draw_matches(axes, matches, directions)
    _draw_labels(axes, matches, directions)
    return figure


def _radius(match: float) -> float:
    return _HOLE + (1 - _HOLE) * match


def _write(
    axes: Axes, at: tuple[float, float], text: str, size: float, colour: str = INK, **style: str
) -> None:
    layout = {"ha": "center", "va": "center"} | style
    axes.text(*at, text, layout, fontsize=size, color=colour, parse_math=False)


def _draw_grid(axes: Axes, directions: Floats, tick_angle: float) -> None:
    for level in (0, 0.25, 0.5, 0.75, 1):
        radius = _radius(level)
        axes.add_artist(
            Circle((0, 0), radius, fill=False, color=GRID, lw=1.4 if level == 1 else 0.8)
        )
        if level in (0.5, 1):
            at = radius * math.cos(tick_angle) * 0.93, radius * math.sin(tick_angle) * 0.93
            _write(axes, at, percent(level), 7, "#8C959F")
    for x, y in directions:
        axes.add_artist(Line2D([x * _HOLE, x], [y * _HOLE, y], color=GRID, lw=0.8, zorder=1))


def _draw_matches(axes: Axes, matches: tuple[AttributeMatch, ...], directions: Floats) -> None:
    radii = np.array([_radius(match.match or 0) for match in matches])
    points = directions * radii[:, None]
    if len(matches) > 2:
        axes.add_artist(Polygon(points, facecolor=(BLUE, 0.16), edgecolor=BLUE, lw=2, zorder=2))
    else:
        for inner, point in zip(directions * _HOLE, points, strict=True):
            axes.add_artist(Line2D(*zip(inner, point, strict=True), color=BLUE, lw=9, alpha=0.5))
    handles = []
    for status, (colour, marker) in _STYLES.items():
        chosen = points[[match.status == status for match in matches]]
        if len(chosen):
            line = Line2D(
                *chosen.T, ls="", marker=marker, ms=9, color=colour, label=status, zorder=3
            )
            handles.append(axes.add_artist(line))
    axes.legend(handles=handles, loc="lower left", frameon=False, fontsize=9, handletextpad=0.2)


def _draw_labels(axes: Axes, matches: tuple[AttributeMatch, ...], directions: Floats) -> None:
    crowded = len(matches) > 8
    size, line_height = (8.0, 0.075) if crowded else (9.5, 0.092)
    for match, (x, y) in zip(matches, directions, strict=True):
        heading, *details = _label(match, crowded)
        sideways = abs(x) > 0.1
        align = ("left" if x > 0 else "right") if sideways else "center"
        height = line_height * len(details)
        # Near the poles neighbours are level with each other, so the topmost stands clear.
        lift = math.copysign(0.13, y) if crowded and not sideways else 0
        top = y * _LABEL_RADIUS + lift + height * (1 + y) / 2
        _write(axes, (x * _LABEL_RADIUS, top), heading, size + 1, ha=align, weight="bold")
        for n, detail in enumerate(details, 1):
            _write(axes, (x * _LABEL_RADIUS, top - n * line_height), detail, size, FAINT, ha=align)


def _label(match: AttributeMatch, crowded: bool) -> list[str]:
    share = percent(match.match)
    heading = f"{shorten(one_line(match.name), 22 - len(share))}  {share}"
    value = one_line(shown_value(match.fact))
    source = "usual" if match.source == "inferred" else "wanted"
    wish = one_line(f"{source}: {wanted(match.preference)}")
    if isinstance(match.value, bool) or match.value is None:
        value = ""
    if crowded:
        return [heading, _fitted(value or wish, 1)[0]]
    return [heading, *_fitted(value, 1), *_fitted(wish, 1 if value else 2)]


def _fitted(text: str, lines: int) -> list[str]:
    """Cut between words, so that no figure is ever shown in part."""
    return textwrap.wrap(text, 32, max_lines=lines, placeholder=" …", break_on_hyphens=False)
