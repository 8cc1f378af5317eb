"""Several items on one radar chart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import tau
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from kgrec.errors import KgrecError
from kgrec.explain.explanation import Explanation
from kgrec.templates.phrases import percent
from kgrec.templates.pictures import FAINT
from kgrec.templates.plain import one_line, shorten
from kgrec.templates.radar import wish_line
from kgrec.templates.results import ItemChoice, RankedItem, Recommendations
from kgrec.templates.sheet import BOTTOM, UNKNOWN_MARKER, Sheet, fitted, is_crowded
from kgrec.templates.spokes import angles, point, radius

if TYPE_CHECKING:
    from kgrec.templates.text_results import TextExplanation

_STYLES = (
    ("#0072B2", "o"), ("#E69F00", "s"), ("#009E73", "^"),
    ("#CC79A7", "D"), ("#D55E00", "v"), ("#56B4E9", "P"),
)  # fmt: skip
_COMPARED = 3
_TERMS_EACH = 3
_TITLE = "How they compare"
_ROW = 0.12
# Items often tie, so each is moved a little round its ring. Its distance stays true.
_APART = 0.055

Spoke = tuple[str, str]
"""A heading, and a line of detail."""


@dataclass(frozen=True)
class Profile:
    name: str
    summary: str
    values: Mapping[Spoke, float | None]
    """From 0 to 1. None, or no entry, is unknown."""


def chosen(
    result: Recommendations, items: ItemChoice | Iterable[ItemChoice] | None
) -> dict[str, Explanation]:
    """By the name that each has in the chart's key."""
    if items is None:
        items = result.items[:_COMPARED]
    elif isinstance(items, str) or not isinstance(items, Iterable):
        items = [items]
    listed = {item.item_id: item for item in reversed(result.items)}
    explanations: dict[str, Explanation] = {}
    for choice in items:
        item = choice if isinstance(choice, RankedItem) else listed.get(str(choice).strip())
        if item is None:
            raise KgrecError(f"Item {choice!r} isn't on this list. Compare ids that are.")
        if item.explanation is None:
            raise KgrecError("Charts are drawn from explanations. Ask with explain=True.")
        name = f"{item.rank or '-'}. {shorten(item.title, 36)} (item {item.item_id})"
        explanations[name] = item.explanation
    if len(explanations) > len(_STYLES):
        raise KgrecError(f"One chart compares up to {len(_STYLES)} items. Choose fewer.")
    return explanations


def match_profile(name: str, explanation: Explanation) -> Profile:
    values = {(match.name, wish_line(match)): match.match for match in explanation.attributes}
    return Profile(name, f"match {percent(explanation.match)}", values)


def term_profiles(explanations: Mapping[str, "TextExplanation"]) -> list[Profile]:
    """On the terms that count most for each. A term that isn't among its drivers is unknown."""
    each_ones = (why.highlights.terms[:_TERMS_EACH] for why in explanations.values())
    terms = dict.fromkeys(term.text for own in each_ones for term in own)
    amounts = [
        {d.name: max(d.contribution, 0) for d in why.drivers if d.name in terms}
        for why in explanations.values()
    ]
    most = max((amount for own in amounts for amount in own.values()), default=0) or 1
    return [
        Profile(
            name,
            f"confidence {percent(why.confidence)}",
            {(term, ""): own[term] / most if term in own else None for term in terms},
        )
        for (name, why), own in zip(explanations.items(), amounts, strict=True)
    ]


def comparison_figure(profiles: Sequence[Profile], subtitle: str) -> Figure:
    spokes = list(dict.fromkeys(spoke for profile in profiles for spoke in profile.values))
    if not spokes:
        sheet = Sheet(_TITLE)
        lack = "No wishes or history to compare them by" if profiles else "No items to compare"
        sheet.write((0, 0), lack, 12, FAINT)
        return sheet.figure
    values = [[profile.values.get(spoke) for spoke in spokes] for profile in profiles]
    has_unknown = any(None in own for own in values)
    sheet = Sheet(_TITLE, _ROW * (len(profiles) + has_unknown))
    sheet.subtitle(subtitle)
    lines = 1 if is_crowded(len(spokes)) else 2
    sheet.grid([[shorten(one_line(name), 22), *fitted(detail, lines)] for name, detail in spokes])
    # Near the centre, that much would carry a mark over to the next spoke.
    widest = tau / len(spokes) / 2 / len(profiles)
    for place, (profile, own) in enumerate(zip(profiles, values, strict=True)):
        colour, marker = _STYLES[place]
        aside = place - (len(profiles) - 1) / 2
        points = [
            point(angle - aside * min(_APART / radius(value), widest), radius(value))
            for angle, value in zip(angles(len(spokes)), own, strict=True)
        ]
        sheet.shape(points, colour, opacity=0.05, bar=4)
        unknown = [at for at, value in zip(points, own, strict=True) if value is None]
        sheet.mark([at for at in points if at not in unknown], colour, marker, 7)
        sheet.mark(unknown, colour, UNKNOWN_MARKER, 11)
        name = f"{shorten(one_line(profile.name), 60)}: {profile.summary}"
        _key(sheet, place, colour, marker, name)
    if has_unknown:
        _key(sheet, len(profiles), FAINT, UNKNOWN_MARKER, "unknown, and drawn as no match")
    return sheet.figure


def _key(sheet: Sheet, row: int, colour: str, marker: str, text: str) -> None:
    height = BOTTOM - _ROW * (row - 0.2)
    sheet.mark([(-1.3, height)], colour, marker, 8)
    sheet.write((-1.2, height), text, 10, ha="left")
