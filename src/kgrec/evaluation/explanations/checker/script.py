"""What a sentence must say, and all that it may, given its evidence."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from kgrec.evaluation.explanations.checker.case import Case, as_labels
from kgrec.evaluation.explanations.checker.tables import Wish
from kgrec.evaluation.explanations.checker.wishes import FIGURE, ROUNDING, figures_in

Side = Literal["under", "over"]
# Of more labels than this, a sentence gives the first few and counts the rest.
_MOST_LABELS = 4
_QUOTED_LENGTH = 79


@dataclass(frozen=True)
class Figure:
    low: float
    high: float
    is_needed: bool = True
    side: Side | None = None
    """The direction that must go with it, as in "710 under"."""

    def fits(self, figure: float) -> bool:
        return self.low <= figure <= self.high


@dataclass
class Script:
    case: Case
    text: str
    needed: list[str] = field(default_factory=list)
    """Titles, labels and words."""
    allowed: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    ratios: list[tuple[int, int]] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    """Those that it must name."""
    wishes: list[Wish] = field(default_factory=list)
    """The stated ones that it is about."""
    cues: list[Literal["denial", "ignorance"]] = field(default_factory=list)
    """What its words must convey."""
    affirms: bool = False
    """It may deny nothing."""
    counts_ratings: bool = False
    """Whoever it says liked the item, rated it."""
    is_bounded: bool = False

    def figure(self, value: float, is_needed: bool = True, side: Side | None = None) -> None:
        slack = ROUNDING if abs(value) >= 100 else 1e-9
        self.figures.append(Figure(value - slack, value + slack, is_needed, side))

    def amount(self, value: float) -> None:
        """Given to three significant digits."""
        self.figures.append(Figure(value - abs(value) / 200, value + abs(value) / 200))

    def percent(self, share: float) -> None:
        """To the nearest, except that only the whole is 100%."""
        if 0.995 <= share < 1:
            self.figure(99)
        else:
            self.figures.append(Figure(100 * share - 0.500001, 100 * share + 0.500001))

    def percent_at_least(self, share: float, side: Side) -> None:
        self.figure(math.floor(100 * share + 1e-9), side=side)

    def ratio(self, count: int, total: int) -> None:
        """All of one or two may be "the" or "both"."""
        self.ratios.append((count, total))
        for figure in (count, total):
            self.figure(figure, is_needed=count < total or total > 2)

    def name(self, label: str) -> None:
        if FIGURE.fullmatch(label):
            self.figure(figures_in(label)[0])
        else:
            self.needed.append(label)

    def title(self, item: str, with_id: bool = False) -> None:
        self.name(self.case.tables.titles[item])
        if with_id:
            self.name(item)

    def fact(self, attribute: str, value: Any) -> None:
        self.attributes.append(attribute)
        if value is None:
            self.cues.append("ignorance")
        elif isinstance(value, bool):
            self.cues += [] if value else ["denial"]
        elif isinstance(value, int | float):
            self.figure(value)
        elif isinstance(self.case.tables.value(self.case.item, attribute), str):
            self.allowed += [value, value[:_QUOTED_LENGTH].rstrip()]
        else:
            labels = as_labels(value)
            if len(labels) > _MOST_LABELS:
                self.figure(len(labels) - _MOST_LABELS + 1, side="over")
                labels = labels[: _MOST_LABELS - 1]
            for label in labels:
                self.name(label)

    def preference(self, wish: Wish, wording: str, is_needed: bool) -> None:
        self.allowed.append(wording)
        for bound in wish.bounds:
            self.figure(bound, is_needed)
        if is_needed:
            for label in (*wish.labels, *filter(None, [wish.words])):
                self.name(label)
        else:
            self.allowed += wish.labels
