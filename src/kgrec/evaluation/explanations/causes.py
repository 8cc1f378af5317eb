"""Whether what an explanation names is what put its item on the list, found by ranking again."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from kgrec.evaluation.explanations.checker.case import Case, as_labels
from kgrec.evaluation.explanations.checker.tables import Record, Wish
from kgrec.evaluation.explanations.checker.wishes import readings

STEPS = 10

Stays = Callable[[Collection[str], Collection[str]], bool]
"""Whether the item is still listed without these past items, and the wishes on these attributes."""


@dataclass(frozen=True)
class Causes:
    items: tuple[str, ...]
    """Those named singly, and then those counted, as in "like 12 of the 20 you liked"."""
    wishes: frozenset[str]
    """By attribute. A requirement only filters, so it is no cause."""


def named_causes(case: Case) -> Causes:
    single: list[str] = []
    counted: list[str] = []
    wishes: set[str] = set()
    for reason in case.why["reasons"]:
        kind, (fact, *_) = reason["kind"], reason["evidence"] or [{}]
        if kind in ("history", "peers", "item-based"):
            single.append(fact.get("history_item") or fact["shared_with"])
        elif kind in ("taste", "content"):
            counted += _counted(case, fact)
        elif kind == "wish":
            wishes.add(fact["attribute"])
        elif kind == "rule":
            wishes.update(wish.attribute for wish in case.classes_in(reason["text"]))
    soft = {wish.attribute for wish in case.wishes if not wish.required}
    return Causes(tuple(dict.fromkeys(single + counted)), frozenset(wishes & soft))


def _counted(case: Case, fact: Record) -> list[str]:
    name, value = fact["attribute"], fact["value"]
    if isinstance(value, str | list):
        usual = Wish(name, labels=tuple(as_labels(value)))
    else:
        (usual,) = readings(name, fact["usual"], case.tables)
    return case.past_meeting(usual)


def necessity_and_sufficiency(case: Case, stays: Stays) -> dict[str, float]:
    """Empty for an explanation that names no cause."""
    causes = named_causes(case)
    if not (causes.items or causes.wishes):
        return {}
    other_wishes = {wish.attribute for wish in case.wishes} - causes.wishes
    found = {
        "necessity": float(not stays(causes.items, causes.wishes)),
        "sufficiency": float(stays(set(case.past).difference(causes.items), other_wishes)),
    }
    return found | ({"history named": len(causes.items) / len(case.past)} if case.past else {})


def deletion_curve(order: Sequence[str], stays: Stays) -> list[float]:
    """Whether the item is listed after each further tenth of the history is removed."""
    sizes = [math.ceil(step * len(order) / STEPS) for step in range(1, STEPS + 1)]
    listed = {size: float(stays(order[:size], ())) for size in set(sizes)}
    return [listed[size] for size in sizes]


def named_first(case: Case, shuffled: Sequence[str]) -> list[str]:
    """The rest keep their random order, so that only the explanation can make a difference."""
    return list(dict.fromkeys([*named_causes(case).items, *shuffled]))
