"""Whether a model's rewrite still says what the template said. In doubt, it doesn't."""

import re
from collections.abc import Iterable, Set

from kgrec.ontology.english import word_set

_TOKEN = re.compile(r"(?:(?<!\w)[-−])?\d+(?:[.,]\d+)*|[^\W\d_]+(?:'[^\W\d_]+)?|[^\w\s]|_")
_NOT_WORDS = frozenset(".,:;!?()“”\"‘’'-–—…*")
_CLAUSE_END = re.compile(r"[,.:;] ")
_MOST_ADDED_WORDS = 20


# Words that are free to come and go. "It" isn't one: a model made that "the company".
_GLUE = word_set(
    "a an the is are was has have be this that that's one which who and as so of for "
    "in on at to with where also line"
)
_DOWNSIDES = word_set("tradeoff drawback downside catch snag")
_SYNONYMS = {
    synonym: word
    for word, synonyms in {
        "it": "its it's",
        "costs": "cost price priced",
        "under": "below beneath",
        "over": "above",
        "not": "cannot never",
        "asked": "ask requested wanted wish wished",
        "require": "requires required requirement",
        "meets": "meet meeting satisfies fulfils",
    }.items()
    for synonym in synonyms.split()
}
# Words that a rewrite may neither add nor move, since each makes or turns a claim.
_LOADED = word_set(
    "not no non none nothing neither nor without hardly barely except unless or if "
    "under over more less fewer least most within beyond exceeds higher lower older newer later "
    "zero two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty "
    "hundred hundreds thousand thousands million millions dozen dozens half twice double "
    "all every everyone always only many few almost nearly about "
    "asked require meets fails failed misses missed unknown available sold "
    "like likes liked love loves loved adore enjoyed favourite favorite bought prefer "
    "best perfect ideal bargain cheap cheapest expensive free great excellent reliable safe new "
    "popular guaranteed"
)


def vocabulary(labels: Iterable[str]) -> frozenset[str]:
    """The words of a catalogue's values, which a rewrite can't bring in."""
    return frozenset(_said(" ".join(labels)))


def is_faithful(original: str, rewrite: str, is_downside: bool, values: Set[str]) -> bool:
    """All that the original says is there in order, and nothing that could be a claim is added."""
    before, after = _said(original), _said(rewrite)
    names, new_names = _names(original), _names(rewrite)
    guarded = {*before, *_LOADED, *new_names}

    def is_claim(word: str) -> bool:
        return word in guarded or word in values or not word.isalpha()

    return (
        [*filter(is_claim, after)] == before
        # Even a word of glue can be in a name, as in "Xbox One".
        and names <= {token.casefold() for token in _tokens(rewrite) if token[0].isupper()}
        and _keeps_clauses(original, after)
        and len(after) - len(before) <= _MOST_ADDED_WORDS
        and _keeps_side(original, rewrite, is_downside)
    )


def _keeps_clauses(original: str, said: list[str]) -> bool:
    """New words go between clauses. Inside one, any word could turn it, as "formerly" would."""
    spaced = f" {' '.join(said)} "
    clauses = (" ".join(_said(clause)) for clause in _CLAUSE_END.split(original))
    return all(f" {clause} " in spaced for clause in clauses if clause)


def _keeps_side(original: str, rewrite: str, is_downside: bool) -> bool:
    """A trade-off must be called one, and no merit may be. "It fails" speaks for itself."""
    if any(token.casefold() in _DOWNSIDES for token in _tokens(rewrite)):
        return is_downside
    label = next((each for each in ("Trade-off", "Also") if original.startswith(each)), "")
    return not is_downside or rewrite.startswith(label)


def _tokens(text: str) -> list[str]:
    plain = re.sub(r"(?i)n['’]t\b", " not", re.sub(r"(?i)trade-off", "tradeoff", text))
    return _TOKEN.findall(plain.replace("’", "'"))


def _said(text: str) -> list[str]:
    words = (token.casefold() for token in _tokens(text) if token not in _NOT_WORDS)
    return [_SYNONYMS.get(w, w) for w in words if w not in _GLUE and w not in _DOWNSIDES]


def _names(text: str) -> set[str]:
    """Words with a capital that no sentence's start accounts for."""
    tokens = _tokens(text)
    return {
        token.casefold()
        for before, token in zip([".", *tokens], tokens, strict=False)
        if token[0].isupper() and before not in ".!?" and token != "I"
    }
