"""Describing a topic by the terms and phrases that set some of its subprofiles apart."""

import numpy as np

from kgrec.arrays import Positions
from kgrec.recsys.text.index import TextIndex
from kgrec.recsys.text.weighting import best

_TERMS = 50
_LABEL_TERMS = 3
# So that frequency still orders the terms of a topic that is the whole collection.
_LEAST_DISTINCTION = 0.05


def describe(index: TextIndex, subprofiles: Positions) -> tuple[str, tuple[tuple[str, float], ...]]:
    """A label, and terms weighted by their part in the divergence from the collection."""
    columns, counts = _counts(index, subprofiles)
    shares, usual = counts / counts.sum(), index.shares[columns]
    with np.errstate(divide="ignore"):
        distinction = np.where(usual > 0, np.log(shares / usual).clip(_LEAST_DISTINCTION), 0)
    weights = shares * distinction * np.where(columns < index.term_count, 1, 2)
    top = best(weights, 2 * _TERMS)
    first, second = (words.tolist() for words in index.features.words_of(columns[top]))
    is_phrase = (columns[top] >= index.term_count).tolist()
    said: set[int] = set()
    label, terms = [], {}
    for place, *lemmas, has_two in zip(top.tolist(), first, second, is_phrase, strict=True):
        own = set(lemmas[: 1 + has_two])
        # A word that a heavier phrase has shown would add nothing.
        if has_two or not own <= said:
            name = index.name(int(columns[place]), lemmas[0])
            terms[name] = float(weights[place] / weights[top[0]])
            label += [name] * said.isdisjoint(own)
            said |= own
        if len(terms) == _TERMS:
            break
    return ", ".join(label[:_LABEL_TERMS]) or "no distinctive terms", tuple(terms.items())


def _counts(index: TextIndex, subprofiles: Positions) -> tuple[Positions, Positions]:
    rows = index.subprofiles.counts[subprofiles]
    columns, places = np.unique(rows.indices, return_inverse=True)
    return columns, np.bincount(places, rows.data)


def topic_labels(index: TextIndex) -> list[str]:
    """From all of each topic's documents."""
    topics = index.subprofiles.topics
    return [describe(index, np.flatnonzero(topics == t))[0] for t in range(topics.max() + 1)]
