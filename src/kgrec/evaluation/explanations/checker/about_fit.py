"""Reasons about an item's own values, beside the person's wishes and tastes."""

from bisect import bisect_left, bisect_right

from kgrec.evaluation.explanations.checker.case import as_labels, require, require_equal
from kgrec.evaluation.explanations.checker.script import Script
from kgrec.evaluation.explanations.checker.tables import Record, Wish
from kgrec.evaluation.explanations.checker.wishes import (
    marked_words,
    meets,
    readings,
)

_LEAST_REVIEWS = 2


def attribute(script: Script, evidence: list[Record]) -> None:
    for fact in evidence:
        script.case.require_value(script.case.item, fact["attribute"], fact["value"])
        script.fact(fact["attribute"], fact["value"])


def wish(script: Script, evidence: list[Record]) -> None:
    attribute(script, evidence)
    require(_against_wish(script, evidence[0]), "the wish is not met")


def trade_off(script: Script, evidence: list[Record]) -> None:
    attribute(script, evidence)
    if "wanted" in evidence[0]:
        is_met = _against_wish(script, evidence[0])
    else:
        is_met = _against_taste(script, evidence[0], _usual(script, evidence[0]))
    require(not is_met, "the preference is met")


def taste(script: Script, evidence: list[Record]) -> None:
    attribute(script, evidence)
    (fact,), case = evidence, script.case
    usual = _usual(script, fact)
    if usual.labels:  # the sentence counts the one value that it names
        usual = Wish(usual.attribute, labels=tuple(as_labels(fact["value"])))
    require(_against_taste(script, fact, usual), "it is not like the person's items")
    script.affirms = case.tables.column(usual.attribute).is_class


def content(script: Script, evidence: list[Record]) -> None:
    attribute(script, evidence)
    (fact,), case = evidence, script.case
    holders = case.tables.holders_of(fact["attribute"], as_labels(fact["value"])[0])
    count, share = len(holders.intersection(case.past)), len(holders) / len(case.tables.titles)
    _support(script, fact, count)
    require_equal(fact["catalogue_share"], share, "its share of the catalogue")
    require(count / len(case.past) > share, "the person takes it no more often than chance")
    if share < 0.005:
        script.figure(1, side="under")
    else:
        script.percent(share)


def drawback(script: Script, evidence: list[Record]) -> None:
    attribute(script, evidence)
    (fact,) = evidence
    known = script.case.tables.figures[fact["attribute"]]
    lower = bisect_left(known, fact["value"]) / len(known)
    higher = 1 - bisect_right(known, fact["value"]) / len(known)
    require_equal(fact["worse_than"], max(lower, higher), "the share that it is worse than")
    script.percent_at_least(max(lower, higher), "over" if lower > higher else "under")


def keywords(script: Script, evidence: list[Record]) -> None:
    (found,), tables, item = evidence, script.case.tables, script.case.item
    if found["source"] == "reviews":
        texts, least = list(tables.reviews.get(item, ())), _LEAST_REVIEWS
    else:
        cells = (tables.value(item, name) for name in tables.values)
        texts, least = [cell for cell in cells if isinstance(cell, str)], 1
    said = [marked_words(text, tables) for text in texts]
    for word in found["words"]:
        behind = sum((word, False) in words for words in said)
        require(behind >= least, f"{word!r} is in {behind} texts of its {found['source']}")
    script.needed += [*found["words"], found["source"]]


def _usual(script: Script, fact: Record) -> Wish:
    return max(
        readings(fact["attribute"], fact["usual"], script.case.tables),
        key=lambda usual: len(script.case.past_meeting(usual)) == fact["history_count"],
    )


def _against_taste(script: Script, fact: Record, usual: Wish) -> bool:
    case = script.case
    _support(script, fact, len(case.past_meeting(usual)))
    is_met = bool(meets(usual, case.item, case.tables))
    script.preference(usual, fact["usual"], is_needed=not is_met or usual.low < usual.high)
    return is_met


def _support(script: Script, fact: Record, count: int) -> None:
    require_equal(fact["history_count"], count, "the number of such items in the history")
    require_equal(fact["history_total"], len(script.case.past), "the length of the history")
    script.ratio(count, len(script.case.past))


def _against_wish(script: Script, fact: Record) -> bool:
    case = script.case
    script.wishes = case.stated(fact["attribute"], fact["wanted"])
    wanted, value = script.wishes[0], fact["value"]
    is_met = bool(meets(wanted, case.item, case.tables))
    script.preference(wanted, fact["wanted"], is_needed=not (is_met or wanted.bounds))
    if wanted.words and value is not None:
        script.affirms, script.cues = is_met, [] if is_met else ["denial"]
    if wanted.bounds and value is not None:
        if not is_met:
            script.figure(min(wanted.bounds, key=lambda bound: abs(value - bound)))
        for bound in wanted.bounds:
            script.figure(abs(value - bound), False, "over" if value > bound else "under")
    return is_met
