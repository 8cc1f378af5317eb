"""Scoring a model on held-out reviews, with the true feature and without it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgrec.explain.eper.corpus import FIRST_FEATURE, Review
from kgrec.explain.eper.metrics import rating_metrics, text_metrics
from kgrec.explain.eper.model import Model
from kgrec.explain.eper.settings import SENTENCE_WORDS


class Scored(NamedTuple):
    metrics: dict[str, float]
    texts: list[str]


def score(model: Model, reviews: Sequence[Review], gives_feature: bool) -> Scored:
    """The rating that the text is written for is always the predicted one."""
    lexicon = model.lexicon
    rows = lexicon.encode(reviews)
    texts: list[str] = []
    predicted: list[float] = []
    for batch in rows.batches(model.runtime.decoded_at_once):
        heads = model.predict(batch)
        beliefs, features = heads.features, heads.features.argmax(1) + FIRST_FEATURE
        if gives_feature:
            features = batch.features
            beliefs = np.equal.outer(features - FIRST_FEATURE, range(beliefs.shape[1])).astype("f")
        texts += model.write(batch._replace(ratings=heads.ratings, features=features), beliefs)
        predicted += lexicon.on_own_scale(heads.ratings).tolist()
    references = [
        " ".join(lexicon.sentence(t).split()[:SENTENCE_WORDS]) for t in rows.texts.tolist()
    ]
    metrics = text_metrics(references, texts, [r.feature for r in reviews], lexicon.features)
    if lexicon.lowest == lexicon.highest:  # there were no ratings to learn from
        return Scored(metrics, texts)
    return Scored(metrics | rating_metrics([r.rating for r in reviews], predicted), texts)
