"""A score as steps: from the baseline, by each driver, to the sum."""

import math
from dataclasses import dataclass

from kgrec.explain.explanation import Explanation

NO_SCORE = "Its score is the other recommender's, and unknown"
_MOST_DRIVERS = 8
_MOST_DECIMALS = 6


@dataclass(frozen=True)
class Step:
    name: str
    start: float
    end: float
    label: str
    is_total: bool = False
    """The baseline and the score are places on the scale, not moves along it."""


def score_steps(explanation: Explanation) -> list[Step]:
    """The largest drivers come first, and the rest are one step. Empty without a score."""
    if (at := explanation.baseline) is None:
        return []
    drivers = [driver for driver in explanation.drivers if driver.contribution]
    drivers.sort(key=lambda driver: -abs(driver.contribution))
    moves = [(driver.name, driver.contribution) for driver in drivers]
    largest = abs(moves[0][1]) if moves else 1
    decimals = min(max(2, 2 - math.ceil(math.log10(largest * 2))), _MOST_DECIMALS)
    named = min(sum(round(amount, decimals) != 0 for _, amount in moves), _MOST_DRIVERS)
    if len(rest := moves[named:]) > 1:
        moves[named:] = [(f"{len(rest):,} others", sum(amount for _, amount in rest))]
    steps = [Step("baseline", at, at, f"{at:z.{decimals}f}", is_total=True)]
    for name, amount in moves:
        steps.append(Step(name, at, at + amount, f"{amount:+z.{decimals}f}"))
        at += amount
    return [*steps, Step("score", at, at, f"{at:z.{decimals}f}", is_total=True)]


def extent(steps: list[Step]) -> tuple[float, float]:
    """The scale's lowest place and its length, which is never 0."""
    places = [step.end for step in steps]
    return min(places), (max(places) - min(places)) or 1
