"""An explanation's match as a radar chart."""

from matplotlib.figure import Figure

from kgrec.explain.explanation import AttributeMatch, Explanation
from kgrec.templates.phrases import percent, shown_value, wanted
from kgrec.templates.pictures import BLUE, FAINT
from kgrec.templates.plain import one_line, shorten
from kgrec.templates.sheet import BOTTOM, LEFT, UNKNOWN_MARKER, Sheet, fitted, is_crowded
from kgrec.templates.spokes import STATUS_COLOURS, angles, point, radius

_MARKERS = {"met": "o", "near": "D", "missed": "X", "unknown": UNKNOWN_MARKER}


def radar_figure(explanation: Explanation, title: str) -> Figure:
    sheet, matches = Sheet(title), explanation.attributes
    if not matches:
        sheet.write((0, 0), "No wishes or history to compare it with", 12, FAINT)
        return sheet.figure
    sheet.subtitle(f"Overall match {percent(explanation.match)}")
    sheet.grid([_label(match, is_crowded(len(matches))) for match in matches])
    points = [*map(point, angles(len(matches)), (radius(match.match) for match in matches))]
    sheet.shape(points, BLUE, opacity=0.16, bar=9)
    statuses = [status for status in _MARKERS if any(m.status == status for m in matches)]
    for row, status in enumerate(reversed(statuses), 1):
        key = LEFT + 0.13, BOTTOM + 0.11 * row
        own = [at for at, match in zip(points, matches, strict=True) if match.status == status]
        sheet.mark([*own, key], STATUS_COLOURS[status], _MARKERS[status])
        sheet.write((key[0] + 0.08, key[1]), status, 9, ha="left")
    return sheet.figure


def wish_line(match: AttributeMatch) -> str:
    return f"{'usual' if match.source == 'inferred' else 'wanted'}: {wanted(match.preference)}"


def _label(match: AttributeMatch, crowded: bool) -> list[str]:
    share = percent(match.match)
    heading = f"{shorten(one_line(match.name), 22 - len(share))}  {share}"
    value = "" if isinstance(match.value, bool | None) else shown_value(match.fact)
    if crowded:
        return [heading, *fitted(value or wish_line(match), 1)]
    return [heading, *fitted(value, 1), *fitted(wish_line(match), 1 if value else 2)]
