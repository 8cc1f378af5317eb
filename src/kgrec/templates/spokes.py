"""Where things lie on a radar chart of radius 1, whether Matplotlib or a page draws it."""

import math

Point = tuple[float, float]

LEVELS = (0, 0.25, 0.5, 0.75, 1)
# Okabe and Ito's colours, which the colour-blind can tell apart.
STATUS_COLOURS = {"met": "#009E73", "near": "#E69F00", "missed": "#D55E00", "unknown": "#777777"}
# A match of 0 sits on an inner ring, so that several misses don't pile up on one point.
_HOLE = 0.14


def angles(count: int) -> list[float]:
    """Clockwise from the top. One or two read best lying down, with their labels at the sides."""
    start = math.pi / 2 if count > 2 else math.pi * (count - 1)
    return [start - place * 2 * math.pi / count for place in range(count)]


def radius(match: float | None) -> float:
    """An unknown lies where a complete miss does."""
    return _HOLE + (1 - _HOLE) * (match or 0)


def point(angle: float, distance: float) -> Point:
    return distance * math.cos(angle), distance * math.sin(angle)
