import numpy as np
import pytest

from kgrec.match.phrases import phrase_similarities, say_phrase
from kgrec.match.triple_similarity import phrase_similarity
from kgrec.ontology.names import words

TEXTS = ["Red coupé", None, "", "--", "not red, a COUPE", "reddish_coupe 2", "कार red coupe", "car"]
WORDS = "red", "coupe", "car", "not"
VECTORS = dict(zip(WORDS, np.random.default_rng(0).normal(1, 1, (4, 5)), strict=True))


def test_only_whole_and_affirmed_words_count():
    assert np.flatnonzero(say_phrase("red coupe", TEXTS, ["not"])).tolist() == [0, 6]
    assert np.flatnonzero(say_phrase("not red", TEXTS, ["not"])).tolist() == [4]


@pytest.mark.parametrize("phrase", ["red car", "Coupé", "कार unheard"])
def test_many_texts_score_as_each_does_alone(phrase):
    alone = [phrase_similarity(words(phrase), words(t), VECTORS) if t else np.nan for t in TEXTS]
    together = phrase_similarities(phrase, TEXTS, VECTORS)
    np.testing.assert_allclose(together, alone)
    singly = [phrase_similarities(phrase, [text], VECTORS)[0] for text in TEXTS]
    np.testing.assert_array_equal(together, singly)
