"""The match table, the drivers, and the summary that counts what is met."""

from kgrec.evaluation.explanations.checker.case import require, require_equal
from kgrec.evaluation.explanations.checker.script import Script
from kgrec.evaluation.explanations.checker.tables import Record
from kgrec.evaluation.explanations.checker.wishes import is_same, meets, readings

_NEAR = 0.5


def row(script: Script, evidence: list[Record]) -> None:
    (found,), case = evidence, script.case
    name, status, match = found["name"], found["status"], found["match"]
    case.require_value(case.item, name, found["value"], whole=True)
    require(found["unit"] == case.tables.column(name).unit, "the unit is wrong")
    if found["source"] == "stated":
        stated = case.stated(name, found["wanted"])
        require(found["required"] in [w.required for w in stated], "wish and requirement are mixed")
        wanted = stated[0]
    else:
        wanted = max(
            readings(name, found["wanted"], case.tables),
            key=lambda each: bool(meets(each, case.item, case.tables)) == (status == "met"),
        )
        require(all(w.attribute != name for w in case.wishes), "a stated wish is called inferred")
        require(case.past_meeting(wanted), "no past item shows it")
    is_met = meets(wanted, case.item, case.tables)
    if is_met is None:
        require(status == "unknown" and match is None, "it is not known")
    elif is_met:
        require(status == "met" and match == 1, "it is met")
    else:
        require(status in ("near", "missed") and 0 <= match < 1, "it is not met")
        require((status == "near") == (match >= _NEAR), f"a match of {match} is not {status}")


def drivers(script: Script, evidence: list[Record]) -> None:
    why, score = script.case.why, evidence[0]["score"]
    if why["baseline"] is None:
        require(score is None and not why["drivers"], "an unknown score has drivers")
    else:
        total = why["baseline"] + sum(each["contribution"] for each in why["drivers"])
        require(abs(total - score) < 1e-4, f"the drivers add up to {total}, and not {score}")


def summary(script: Script, evidence: list[Record]) -> None:
    case, rows = script.case, script.case.why["attributes"]
    mean = sum(each["match"] or 0 for each in rows) / len(rows) if rows else None
    require_equal(case.why["match"], mean, "the mean match")
    require(all(r["text"] in case.why["text"] for r in evidence), "the text leaves a reason out")
    if case.item in case.tables.titles:
        _require_downsides(script, evidence)
    if mean is not None:
        script.percent(mean)
    for source in ("stated", "inferred"):
        if statuses := [each["status"] for each in rows if each["source"] == source]:
            script.ratio(statuses.count("met"), len(statuses))
    script.wishes = list(case.wishes)


def _require_downsides(script: Script, reasons: list[Record]) -> None:
    case, tables = script.case, script.case.tables
    shown = [w for r in case.why["attributes"] for w in readings(r["name"], r["wanted"], tables)]
    trade_offs = (r["evidence"][0] for r in reasons if r["kind"] == "trade-off")
    misses = (fact for fact in trade_offs if "wanted" in fact)
    told = [w for m in misses for w in readings(m["attribute"], m["wanted"], tables)]
    for wish in case.wishes:
        require(any(is_same(each, wish) for each in shown), f"{wish.attribute} has no row")
        is_told = meets(wish, case.item, tables) or any(is_same(each, wish) for each in told)
        require(is_told, f"the missed wish on {wish.attribute} is not mentioned")
    is_flagged = any(r["kind"] in ("unavailable", "why-not") for r in reasons)
    require(is_flagged or case.item not in tables.sold, "it is sold, and nothing says so")
