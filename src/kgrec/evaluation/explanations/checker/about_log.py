"""Reasons about the person's past items, and about other people."""

import math
from bisect import bisect_left

from kgrec.evaluation.explanations.checker.about_fit import attribute
from kgrec.evaluation.explanations.checker.case import as_labels, require, require_equal
from kgrec.evaluation.explanations.checker.script import Script
from kgrec.evaluation.explanations.checker.tables import Record

_LEAST_PEOPLE = 5
_MOST_NEIGHBOURS = 100


def shared(script: Script, facts: list[Record], other: str) -> None:
    attribute(script, facts)
    script.title(other)
    for fact in facts:
        require(fact["shared_with"] == other != script.case.item, "it mixes up the items compared")
        script.case.require_value(other, fact["attribute"], fact["value"])


def history(script: Script, evidence: list[Record]) -> None:
    script.case.require_past(past := evidence[0]["shared_with"])
    shared(script, evidence, past)


def peers(script: Script, evidence: list[Record]) -> None:
    (head, *facts), case = evidence, script.case
    case.require_past(past := head["history_item"])
    shared(script, facts, past)
    both = case.tables.fans(past) & case.tables.fans(case.item) - {case.user}
    _people(script, head["other_users"], len(both))


def item_based(script: Script, evidence: list[Record]) -> None:
    (head, *facts), case = evidence, script.case
    case.require_past(past := head["history_item"])
    shared(script, facts, past)
    fewest = min(len(case.tables.fans(item)) for item in (past, case.item))
    require(fewest >= _LEAST_PEOPLE, f"the likeness rests on {fewest} people")
    script.is_bounded = True


def user_based(script: Script, evidence: list[Record]) -> None:
    (found,), case = evidence, script.case
    among, met, liked = found["neighbours"], found["met"], found["liked"]
    others = [e for user, e in case.tables.audiences[case.item].items() if user != case.user]
    require(case.past, "the person has no taste to compare")
    require(met >= _LEAST_PEOPLE, f"only {met} people are behind it")
    everyone = len(case.tables.log) - 1
    require(met <= among <= min(_MOST_NEIGHBOURS, everyone), f"there can't be {among} neighbours")
    if liked is None:
        require(met <= sum(event.positive for event in others), "fewer people took to it")
    else:
        verdicts = [event.positive for event in others if event.rated]
        require(0 <= liked <= min(met, sum(verdicts)), "fewer people liked it")
        require(met - liked <= verdicts.count(False), "fewer people disliked it")
        script.percent(liked / met)
    script.ratio(met, among)
    script.is_bounded, script.counts_ratings = True, liked is not None


def popularity(script: Script, evidence: list[Record]) -> None:
    (found,), tables = evidence, script.case.tables
    _people(script, found["users"], len(tables.fans(script.case.item)))
    ahead_of = bisect_left(tables.fan_counts, found["users"]) / len(tables.fan_counts)
    require_equal(found["ahead_of"], ahead_of, "the share that it is ahead of")
    script.percent_at_least(ahead_of, "over")


def audience(script: Script, evidence: list[Record]) -> None:
    (found,), tables = evidence, script.case.tables
    _people(script, found["audience"], len(tables.audiences[script.case.item]))
    if found["top_share"] is not None:
        top = 1 - bisect_left(tables.audience_sizes, found["audience"]) / len(tables.on_offer)
        require_equal(found["top_share"], top, "the top share that it is in")
        script.figure(math.ceil(100 * top - 1e-9))


def word_of_mouth(script: Script, evidence: list[Record]) -> None:
    (found,), case = evidence, script.case
    verdicts = [e.positive for e in case.tables.audiences[case.item].values() if e.rated]
    _people(script, found["liked"], sum(verdicts))
    _people(script, found["raters"], len(verdicts))
    script.ratio(sum(verdicts), len(verdicts))
    script.counts_ratings = True


def path(script: Script, evidence: list[Record]) -> None:
    (link,), case = evidence, script.case
    past, (label,) = link["history_item"], as_labels(link["value"])
    case.require_past(past)
    if link["direct"]:
        require(label == case.tables.titles[past], "the value is not the past item")
        attribute(script, evidence)
    else:
        shared(script, [link | {"shared_with": past}], past)
    share = len(case.tables.holders_of(link["attribute"], label)) / len(case.tables.titles)
    require_equal(link["catalogue_share"], share, "its share of the catalogue")


def _people(script: Script, claimed: int, actual: int) -> None:
    require_equal(claimed, actual, "the number of people")
    require(actual >= _LEAST_PEOPLE, f"only {actual} people are behind it")
    script.figure(actual)
