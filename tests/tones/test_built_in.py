import re
from collections import Counter
from itertools import combinations

import pytest

from kgrec import KgrecError
from kgrec.explain.explanation import Reason
from kgrec.explain.kinds import Generated
from kgrec.explain.text.elements import TextReason
from kgrec.templates.tone import BUILT_IN, built_in_tone
from tests.tones import samples
from tests.tones.samples import REASONS, shown

# Enough to reach every wording.
PLACES = range(4)
FIGURES_AND_NAMES = re.compile(
    r"\d+(?:[.,]\d+)*(?:%| €)?(?: under| over)?|Kia Niro|(?:another )?Renault Zoe|diesel|petrol"
    r"|hybrid|plug-in|eco-friendly|towbar|roomy|recency|electric|at least|at most|ruled out",
    re.IGNORECASE,
)
DOWNSIDE = re.compile(r"trade-off|drawback|downside|the catch|another catch|^Also", re.IGNORECASE)
every_tone = pytest.mark.parametrize("tone", BUILT_IN)


def facts(text):
    return Counter(found.lower() for found in FIGURES_AND_NAMES.findall(text))


def wordings(reasons, tone, liked=True):
    return [shown(r, tone, place, liked).sentences[0] for r in reasons for place in PLACES]


def words(text):
    return set(re.findall(r"[a-z]+", text.lower()))


def test_the_samples_cover_every_kind():
    toned = set(Reason.__subclasses__()) - {Generated, TextReason}
    assert {type(reason) for reason in REASONS} == toned


@every_tone
def test_figures_and_names_equal_neutrals(tone):
    for reason in REASONS:
        for place in PLACES:
            assert facts(shown(reason, tone, place).text) == facts(shown(reason).text)


@every_tone
def test_a_proof_is_given_whole(cars, tone):
    result = cars.explain(["tesla"] * len(PLACES), wish="eco-friendly", tone=tone)
    for item in result:
        text = item.explanation.text.lower()
        assert "it is eco-friendly" in text
        assert "its fuel is electric, so it is an electric car" in text


@every_tone
def test_a_downside_reads_as_one_and_nothing_else_does(tone):
    assert all(map(DOWNSIDE.search, wordings(samples.TRADE_OFFS, tone)))
    assert all("fails a requirement" in text for text in wordings([samples.FAILED], tone))
    assert all("unknown" in text.lower() for text in wordings(samples.UNKNOWNS, tone))
    assert not any(map(DOWNSIDE.search, wordings(samples.WISHES + samples.FROM_THE_LOG, tone)))


@every_tone
def test_a_view_is_not_a_liking_and_a_taste_is_not_a_wish(tone):
    claims = words("liked loved enjoyed asked wanted wish require requirement specified stipulated")
    inferred = [*samples.FROM_THE_LOG, *samples.TRADE_OFFS[-2:]]
    assert not words(" ".join(wordings(inferred, tone, liked=False))) & claims


@every_tone
def test_no_tone_praises_the_item(tone):
    praise = words("bargain perfect ideal best great cheap stunning reliable dream deal")
    assert not words(" ".join(wordings(REASONS, tone))) & praise


def test_formal_has_no_contractions():
    assert not re.search(r"n't|'ll|'ve|'d\b|it's", " ".join(wordings(REASONS, "formal")))


def test_simple_has_the_shortest_sentences():
    def length(tone):
        text = " ".join(wordings(REASONS, tone))
        return len(text.split()) / len(re.findall(r"[.?!](?: |$)", text))

    assert min(BUILT_IN, key=length) == "simple"


def test_no_two_tones_word_a_reason_alike():
    for reason in REASONS:
        for one, other in combinations(BUILT_IN, 2):
            assert shown(reason, one).sentences != shown(reason, other).sentences


@every_tone
def test_every_tone_words_every_statement(tone):
    assert built_in_tone(tone).macros.keys() == built_in_tone("neutral").macros.keys()


@pytest.mark.parametrize("tone", BUILT_IN[1:])
def test_wordings_vary_along_a_list(tone):
    for reason in (*samples.WISHES, *samples.FROM_THE_LOG, *samples.TRADE_OFFS):
        assert shown(reason, tone, 0).sentences != shown(reason, tone, 1).sentences


def test_neutral_does_not_repeat_itself(cars):
    wishes = ["fuel=electric", "body=saloon", "transmission=automatic"]
    assert cars.explain("tesla", wish=wishes)[0].explanation.text.count("as you asked") == 1


def test_a_tone_changes_only_the_words_and_always_in_the_same_way(cars):
    def answer(tone):
        return cars.recommend(wish=["price<=20000", "seats>=7"], tone=tone).to_dict()

    def unworded(record):
        if isinstance(record, dict):
            return {k: unworded(v) for k, v in record.items() if k not in ("text", "tone")}
        return [*map(unworded, record)] if isinstance(record, list) else record

    assert answer("humorous") == answer("humorous") != answer("neutral")
    assert unworded(answer("humorous")) == unworded(answer("neutral"))
    assert answer("humorous")["items"][0]["explanation"]["tone"] == "humorous"


def test_a_misspelt_tone(cars):
    with pytest.raises(KgrecError, match="Did you mean 'humorous'"):
        cars.recommend(tone="humourous", explain=False)
