"""What radar charts are drawn on: rings, spokes and labels around the origin."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon
from matplotlib.transforms import Bbox, BboxTransformFrom

from kgrec.templates.phrases import percent
from kgrec.templates.pictures import FAINT, GRID, INK, Chart
from kgrec.templates.plain import one_line, shorten
from kgrec.templates.spokes import LEVELS, Point, angles, point, radius

UNKNOWN_MARKER = "$?$"
LEFT, BOTTOM = -2.42, -1.62
_RIGHT, _TOP = 2.42, 1.82
_INCHES_PER_UNIT = 9 / (_RIGHT - LEFT)
_LABEL_RADIUS = 1.12
_ROOMY_SPOKES = 8


class Sheet:
    """It has no Axes, whose unused ticks and clipping would take a quarter of the time."""

    def __init__(self, title: str, extra_height: float = 0) -> None:
        area = Bbox.from_extents(LEFT, BOTTOM - extra_height, _RIGHT, _TOP)
        self.figure = Chart((9, round(area.height * _INCHES_PER_UNIT, 1)))
        self._transform = BboxTransformFrom(area) + self.figure.transFigure
        self.write((0, 1.7), shorten(one_line(title), 70), 14, weight="bold")

    def write(self, at: Point, text: str, size: float, colour: str = INK, **style: str) -> None:
        layout: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False} | style
        self.figure.text(*at, text, layout, size=size, color=colour, transform=self._transform)

    def subtitle(self, text: str) -> None:
        self.write((0, 1.56), text, 11, FAINT)

    def line(self, points: Sequence[Point], colour: str, **style: Any) -> None:
        xs, ys = zip(*points, strict=True)
        self.figure.add_artist(Line2D(xs, ys, color=colour, transform=self._transform, **style))

    def mark(self, points: Sequence[Point], colour: str, marker: str, size: float = 9) -> None:
        if points:
            self.line(points, colour, ls="", marker=marker, ms=size, zorder=3)

    def shape(self, points: Sequence[Point], colour: str, opacity: float, bar: float) -> None:
        """Through one point on each spoke. Fewer than three enclose nothing, and get bars."""
        if len(points) > 2:
            style: dict[str, Any] = {"facecolor": (colour, opacity), "edgecolor": colour, "lw": 2}
            self.figure.add_artist(Polygon(points, transform=self._transform, zorder=2, **style))
            return
        for x, y in points:
            self.line([(math.copysign(radius(0), x), y), (x, y)], colour, lw=bar, alpha=0.5)

    def grid(self, labels: Sequence[Sequence[str]]) -> None:
        """A spoke for each label, which is a heading and then any lines of detail."""
        spokes = angles(len(labels))
        for level in LEVELS:
            ring = Circle((0, 0), radius(level), fill=False, color=GRID, transform=self._transform)
            self.figure.add_artist(ring).set(linewidth=1.4 if level == 1 else 0.8)
        between = spokes[0] - math.pi / max(len(spokes), 2)
        for level in (0.5, 1):
            self.write(point(between, radius(level) * 0.93), percent(level), 7, "#8C959F")
        for angle, lines in zip(spokes, labels, strict=True):
            self.line([point(angle, radius(0)), point(angle, 1)], GRID, lw=0.8, zorder=1)
            self._label(point(angle, 1), lines, is_crowded(len(labels)))

    def _label(self, direction: Point, lines: Sequence[str], crowded: bool) -> None:
        (x, y), (heading, *details) = direction, lines
        size, line_height = (8.0, 0.075) if crowded else (9.5, 0.092)
        sideways = abs(x) > 0.1
        align = ("left" if x > 0 else "right") if sideways else "center"
        # Near the poles neighbours are level with each other, so the topmost stands clear.
        lift = math.copysign(0.13, y) if crowded and not sideways else 0
        top = y * _LABEL_RADIUS + lift + line_height * len(details) * (1 + y) / 2
        self.write((x * _LABEL_RADIUS, top), heading, size + 1, ha=align, weight="bold")
        for n, detail in enumerate(details, 1):
            self.write((x * _LABEL_RADIUS, top - n * line_height), detail, size, FAINT, ha=align)


def is_crowded(spokes: int) -> bool:
    return spokes > _ROOMY_SPOKES


def fitted(text: str, lines: int) -> list[str]:
    """Cut between words, so that no figure is ever shown in part."""
    return textwrap.wrap(
        one_line(text), 32, max_lines=lines, placeholder=" …", break_on_hyphens=False
    )
