"""Reasons about an item's place on a list. The tables hold no scores, so most are only bounded."""

from kgrec.evaluation.explanations.checker.about_log import shared
from kgrec.evaluation.explanations.checker.case import require
from kgrec.evaluation.explanations.checker.script import Script
from kgrec.evaluation.explanations.checker.tables import Record
from kgrec.evaluation.explanations.checker.wishes import meets


def driver(script: Script, evidence: list[Record]) -> None:
    (found,) = evidence
    own = {"name": found["driver"], "contribution": found["contribution"]}
    require(own in script.case.why["drivers"], "it is not one of the drivers")
    require(found["contribution"] > 0, "the driver lowered the score")
    # Wishes, and attributes that miss, are spoken of in their own sentences.
    rows = script.case.why["attributes"]
    unmet = [row["name"] for row in rows if row["status"] != "met"]
    aside = {"stated wishes", *(term for name in unmet for term in script.case.tables.terms(name))}
    rivals = [d["contribution"] for d in script.case.why["drivers"] if d["name"] not in aside]
    require(found["contribution"] >= max(rivals), "another driver counted for more")
    script.needed.append(found["driver"])


def unavailable(script: Script, evidence: list[Record]) -> None:
    require(script.case.item in script.case.tables.sold, "it is available")


def unlisted(script: Script, evidence: list[Record]) -> None:
    require(script.case.item not in script.case.tables.titles, "it is in the catalogue")


def no_reason(script: Script, evidence: list[Record]) -> None:
    """It claims nothing, so its sentence may hold no figure or name."""


def influence(script: Script, evidence: list[Record]) -> None:
    _past_items(script, evidence[0]["history_items"])


def counterfactual(script: Script, evidence: list[Record]) -> None:
    (found,) = evidence
    _past_items(script, found["without_items"])
    script.figure(found["n"])
    if dropped := found["without_preference"]:
        script.wishes = script.case.stated(dropped["attribute"], dropped["wanted"])
        script.preference(script.wishes[0], dropped["wanted"], is_needed=True)
        script.attributes.append(dropped["attribute"])
    elif not found["without_items"]:
        # It may say that a stated preference was tried, if there is one.
        script.wishes = list(script.case.wishes)
        if most := found["most_items_tried"]:
            require(most <= len(script.case.past), "the history has fewer items than were tried")
            script.figure(most, side="under")


def why_not(script: Script, evidence: list[Record]) -> None:
    (head, *drivers), case = evidence, script.case
    limits = [wish for wish in case.wishes if wish.required]
    bars = {
        "sold": case.item in case.tables.sold,
        "seen": case.item in case.tables.log.get(case.user or "", {}),
        "requirement": not all(meets(limit, case.item, case.tables) for limit in limits),
    }
    if head["cause"] in bars:
        require(bars[head["cause"]], f"the cause is not {head['cause']!r}")
    else:
        is_barred = any(bars.values()) and head["cause"] != "not-a-candidate"
        require(not is_barred, "it could not have been listed")
        script.is_bounded = True
    script.wishes = limits if head["cause"] == "requirement" else []
    if head["cause"] in ("listed", "near-duplicate", "outscored"):
        script.figure(head["rank"])
    if head["cause"] in ("near-duplicate", "outscored"):
        script.title(head["rival"], with_id=True)
    if head["cause"] == "outscored" and head["shortfall"]:
        for gap in (head, *drivers):
            script.amount(gap["shortfall"])
        script.needed += [each["driver"] for each in drivers]


def alternative(script: Script, evidence: list[Record]) -> None:
    (head, *facts), case = evidence, script.case
    other = head["alternative"]
    require(other not in case.tables.sold, "the alternative is sold")
    limits = (wish for wish in case.wishes if wish.required)
    require(all(meets(w, other, case.tables) for w in limits), "it breaks a requirement too")
    shared(script, [fact for fact in facts if "shared_with" in fact], other)
    script.name(other)
    for fact in (fact for fact in facts if "of_item" in fact):
        case.require_value(other, fact["attribute"], fact["value"])
        script.fact(fact["attribute"], fact["value"])
    script.is_bounded = True


def _past_items(script: Script, items: list[str]) -> None:
    for item in items:
        script.case.require_past(item)
        script.title(item, with_id=True)
    script.is_bounded = True
