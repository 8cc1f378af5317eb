"""A sentence against its script, in any tone.

What the evidence accounts for is struck out. The rest is the tone's own, and may hold no figure,
name or value, nor words that claim more than the tables show.
"""

import re
from functools import lru_cache

from kgrec.evaluation.explanations.checker.case import require
from kgrec.evaluation.explanations.checker.script import Script, Side
from kgrec.evaluation.explanations.checker.wishes import FIGURE, figures_in


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


_SIDES: dict[Side, str] = {
    "under": "under|below|less|lower|fewer|older|earlier|short|at most|up to",
    "over": "over|above|more|higher|greater|later|newer|beyond|at least",
}
# A direction leads up to its figure, as in "more popular than 90%", or comes just after it.
_LEADING = {s: re.compile(rf"\b({words})(( \w+)? than)? +$") for s, words in _SIDES.items()}
_TRAILING = {s: re.compile(rf"%? +({words})\b") for s, words in _SIDES.items()}
_CUES = {
    "denial": _any_of(r"no|not|nothing|never|cannot|neither|unable|\w+n['’]t|fails?|unknown"),
    "ignorance": _any_of(r"unknown|not known|(?:is|do)n['’]t known?"),
}
_LIKING = _any_of(
    "liked|loved|enjoyed|adored|fell for|rated (?:it |this one )?(?:well|highly|favourably)"
)
_RATING = _any_of("rated|ratings?")
_WHO = _any_of("you|people|others|users|who|them")
_ASKING = _any_of(
    "you (?:have )?(?:asked|requested|wanted|wished|specified|ruled out)|stated"
    "|as (?:requested|specified)|you stipulated|you named it"
    "|your (?:limit|minimum|wish|request|budget|instructions)"
)
_REQUIRING = _any_of("you require|requirement")
_RATIO = re.compile(r"(\d[\d,]*) (?:out )?of (?:the |your )?(\d[\d,]*)\b(?!%)")
_BOUND = re.compile(rf"\b(limit|minimum) of \D{{0,2}}({FIGURE.pattern})")
_NAME = re.compile(r"(?<=[\w,;§] )[A-Z][\w-]*(?: [A-Z][\w-]*)*")


def check_wording(script: Script) -> None:
    tables, text = script.case.tables, script.text
    units = [unit for name in script.attributes if (unit := tables.column(name).unit)]
    terms = [term for name in script.attributes for term in tables.terms(name)]
    for name in script.attributes:
        is_named = any(term.casefold() in text.casefold() for term in tables.terms(name))
        require(is_named, f"the sentence doesn't say that it is about {name}")
    for needed in script.needed:
        require(_pattern(needed).search(text), f"the sentence leaves out {needed!r}")
    shown = figures_in(_without(text, script.needed))
    for figure in script.figures:
        is_given = not figure.is_needed or any(map(figure.fits, shown))
        require(is_given, f"the sentence leaves out {(figure.low + figure.high) / 2:g}")
    rest = _without(text, [*script.needed, *script.allowed, *terms])
    for unit in units:
        rest = rest.replace(unit, " ") if not unit.isalpha() else _pattern(unit).sub(" ", rest)
    _check_figures(script, rest)
    _check_names(script, rest)
    _check_stance(script, rest)


@lru_cache(maxsize=4096)
def _pattern(literal: str) -> re.Pattern[str]:
    spaced = r"\s+".join(map(re.escape, literal.split()))
    return re.compile(rf"(?<!\w){spaced}(?!\w|[,.]\d)", re.IGNORECASE)


def _without(text: str, literals: list[str]) -> str:
    for literal in sorted(set(literals), key=lambda each: (-len(each), each)):
        if not FIGURE.fullmatch(literal):
            text = _pattern(literal).sub("§", text)
    return text


def _check_figures(script: Script, rest: str) -> None:
    for found in FIGURE.finditer(rest):
        (value,) = figures_in(found[0])
        fitting = [figure for figure in script.figures if figure.fits(value)]
        require(fitting, f"the evidence has no figure {found[0]}")
        sides = _sides_near(rest, found)
        require(
            any(sides == ({figure.side} - {None}) for figure in fitting),
            f"{found[0]} is given the direction {sorted(sides)}",
        )
    for pair in _RATIO.findall(rest):
        count, total = figures_in(" ".join(pair))
        require((count, total) in script.ratios, f"it is not {count:g} of {total:g}")
    for name, figure in _BOUND.findall(rest):
        bounds = [wish.high if name == "limit" else wish.low for wish in script.wishes]
        is_bound = any(abs(bound - figures_in(figure)[0]) < 0.01 for bound in bounds)
        require(is_bound, f"the person's {name} is not {figure}")


def _sides_near(rest: str, figure: re.Match[str]) -> set[Side]:
    before, after = rest[: figure.start()].lower(), rest[figure.end() :]
    return {s for s in _SIDES if _LEADING[s].search(before) or _TRAILING[s].match(after)}


def _check_names(script: Script, rest: str) -> None:
    tables = script.case.tables
    names = [name for name in _NAME.findall(rest) if tables.fold(name) in tables.names]
    require(not names, f"the evidence has no name {' '.join(names)}")
    for word in re.findall(r"\w[\w@-]*", rest):
        is_user = word in tables.log and not word.isdigit() and word != script.case.user
        require(not is_user, f"it names the user {word}")
    for attribute, column in tables.columns.items():
        for label in column.broader:
            is_foreign = label in rest and _pattern(label).search(rest)
            require(not is_foreign, f"the evidence has no {attribute} {label}")


def _check_stance(script: Script, rest: str) -> None:
    case, log = script.case, script.case.tables.log
    for cue in script.cues:
        require(_CUES[cue].search(rest), f"the sentence conveys no {cue}")
    require(not (script.affirms and _CUES["denial"].search(rest)), "it denies what is so")
    require(script.wishes or not _ASKING.search(rest), "the person didn't ask for it")
    is_required = any(wish.required for wish in script.wishes)
    require(is_required or not _REQUIRING.search(rest), "the person doesn't require it")
    for found in (*_LIKING.finditer(rest), *_RATING.finditer(rest)):
        if _WHO.findall(rest[: found.start()].lower())[-1:] == ["you"]:
            events = [log[case.user or ""][item] for item in case.past]
        else:
            events = [] if script.counts_ratings else [*case.tables.audiences[case.item].values()]
        is_rated = all(event.rated for event in events if event.positive)
        require(is_rated, f"{found[0]!r} is said of a view or purchase with no rating")
