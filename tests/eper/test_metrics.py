from itertools import combinations
from statistics import fmean

import pytest

from kgrec.explain.eper.metrics import bleu, rating_metrics, rouge, text_metrics


def split(*texts):
    return [text.split() for text in texts]


def test_bleu_pools_the_corpus_and_penalises_brevity():
    references = split("the strap is very good indeed", "great sound for the price")
    outputs = split("the strap is very poor", "great sound")
    # 7 words against 11, of which 6/7, 4/5, 2/3 and 1/2 of the n-grams match.
    brevity = 0.5647181
    assert bleu(references, outputs, 1) == pytest.approx(100 * brevity * 6 / 7)
    assert bleu(references, outputs, 4) == pytest.approx(100 * brevity * (8 / 35) ** 0.25)


def test_bleu_clips_repeats_and_is_not_smoothed():
    references, outputs = split("the cat is on the mat"), split("the the the the the the the")
    assert bleu(references, outputs, 1) == pytest.approx(100 * 2 / 7)
    assert bleu(references, outputs, 4) == 0
    assert bleu(references, [[]], 1) == 0


def test_rouge_uses_sets_and_averages_each_sentence():
    references, outputs = split("a b a b c", "x y"), split("a b a b", "")
    assert list(rouge(references, outputs, 1).values()) == pytest.approx([50, 100 / 3, 40])
    assert list(rouge(split("a b c d"), split("a b x"), 2).values()) == pytest.approx(
        [50, 100 / 3, 40]
    )


def test_feature_metrics():
    outputs = ["good sound and price", "good sound and price", "a pop filter", "sounds good sound"]
    true, features = (
        ["price", "strap", "pop filter", "good"],
        ["sound", "price", "pop filter", "strap"],
    )
    found = text_metrics(outputs, outputs, true, features)
    held = [{"sound", "price"}, {"sound", "price"}, {"pop filter"}, {"sound"}]
    assert found["DIV"] == pytest.approx(fmean(len(a & b) for a, b in combinations(held, 2)))
    assert (found["FMR"], found["FCR"], found["USR"]) == (0.75, 0.75, 0.75)
    assert text_metrics(["x"], ["sounds"], ["sound"], features)["FMR"] == 0


def test_rating_metrics():
    assert rating_metrics([5, 1], [4, 4]) == pytest.approx({"RMSE": 5**0.5, "MAE": 2})
