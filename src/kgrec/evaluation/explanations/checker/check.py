"""Every claim on one line of `--format json`, against the tables."""

from collections.abc import Callable, Sequence

from kgrec.evaluation.explanations.checker import (
    about_fit,
    about_log,
    about_match,
    about_ranking,
    about_rules,
)
from kgrec.evaluation.explanations.checker.case import Case, Falsehood, Tally, Untrue, require
from kgrec.evaluation.explanations.checker.script import Script
from kgrec.evaluation.explanations.checker.tables import Record, Tables, Wish
from kgrec.evaluation.explanations.checker.wording import check_wording

_Check = Callable[[Script, list[Record]], None]
"""Checks evidence against the tables, and writes what its sentence may say into the script."""

REASONS: dict[str, _Check] = {
    "wish": about_fit.wish,
    "rule": about_rules.rule,
    "taste": about_fit.taste,
    "content": about_fit.content,
    "history": about_log.history,
    "peers": about_log.peers,
    "item-based": about_log.item_based,
    "user-based": about_log.user_based,
    "attribute": about_fit.attribute,
    "keywords": about_fit.keywords,
    "popularity": about_log.popularity,
    "audience": about_log.audience,
    "word-of-mouth": about_log.word_of_mouth,
    "trade-off": about_fit.trade_off,
    "drawback": about_fit.drawback,
    "driver": about_ranking.driver,
    "unavailable": about_ranking.unavailable,
    "unlisted": about_ranking.unlisted,
    "no-reason": about_ranking.no_reason,
    "influence": about_ranking.influence,
    "counterfactual": about_ranking.counterfactual,
    "why-not": about_ranking.why_not,
    "alternative": about_ranking.alternative,
}


def check_list(result: Record, wishes: Sequence[Wish], tables: Tables, tally: Tally) -> None:
    """`wishes` are all that the person stated, whether stored or in the request."""
    for item in result["items"]:
        why = item["explanation"]
        case = Case(tables, result["user_id"], wishes, item["item_id"], why)
        tally.explanations += 1
        tally.covered += case.is_covered
        tally.personal += case.is_personal
        _claim(tally, case, "drivers", about_match.drivers, [item])
        for row in why["attributes"]:
            _claim(tally, case, "attribute row", about_match.row, [row])
        summary = why["text"]
        for reason in why["reasons"]:
            kind, text = reason["kind"], reason["text"]
            _claim(tally, case, kind, REASONS.get(kind, _unheard_of), reason["evidence"], text)
            summary = summary.replace(text, "", 1)
        _claim(tally, case, "summary", about_match.summary, why["reasons"], summary.strip())
        for path in why.get("paths", ()):
            _claim(tally, case, "path", about_log.path, [path], path["text"])


def _unheard_of(script: Script, evidence: list[Record]) -> None:
    require(False, "the checker knows no reason of this kind")


def _claim(
    tally: Tally, case: Case, part: str, check: _Check, evidence: list[Record], text: str = ""
) -> None:
    script = Script(case, text)
    try:
        check(script, evidence)
        check_wording(script)
    except Untrue as untrue:
        tally.false.append(
            Falsehood(case.user, case.item, part, str(untrue), text or str(evidence))
        )
    else:
        (tally.bounded if script.is_bounded else tally.verified)[part] += 1
