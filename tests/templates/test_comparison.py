import math

from matplotlib.lines import Line2D

from kgrec.templates.comparison import Profile, comparison_figure
from kgrec.templates.spokes import angles


def test_each_mark_stays_nearest_its_own_spoke():
    misses = {(f"spoke {number}", ""): 0.0 for number in range(6)}
    figure = comparison_figure([Profile(str(number), "", misses) for number in range(6)], "")
    marks = [line.get_xydata() for line in figure.findobj(Line2D) if line.get_linestyle() == "None"]
    rings = [points for points in marks if len(points) == 6]
    assert len(rings) == 6
    for points in rings:
        for (x, y), angle in zip(points, angles(6), strict=True):
            assert abs(math.remainder(math.atan2(y, x) - angle, math.tau)) < math.tau / 12
