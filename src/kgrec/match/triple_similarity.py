"""The similarity of triples in "Combining Embedding-Based and Semantic-Based Models
for Post-hoc Explanations in Recommender Systems"."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from kgrec.arrays import Floats, unit_rows


class WordVectors(Protocol):
    """The part of gensim's `KeyedVectors` that is needed."""

    def __contains__(self, word: str) -> bool: ...

    def __getitem__(self, word: str) -> Floats: ...


def word_similarities(first: Sequence[str], second: Sequence[str], vectors: WordVectors) -> Floats:
    """Cosines, clipped to 0..1. A word with no vector is like itself and nothing else."""
    table = np.zeros((len(first), len(second)))
    rows, columns = (
        [n for n, word in enumerate(side) if word in vectors] for side in (first, second)
    )
    if rows and columns:
        left = unit_rows(np.array([vectors[first[n]] for n in rows], np.float64))
        right = unit_rows(np.array([vectors[second[n]] for n in columns], np.float64))
        table[np.ix_(rows, columns)] = np.clip(np.einsum("ik,jk->ij", left, right), 0, 1)
    table[np.array(first)[:, None] == np.array(second)] = 1
    return table


def phrase_similarity(first: Sequence[str], second: Sequence[str], vectors: WordVectors) -> float:
    """Equation 2: the mean, over the words of both, of the best match in the other."""
    if not first or not second:
        return 0.0
    table = word_similarities(first, second, vectors)
    return float(table.max(axis=1).sum() + table.max(axis=0).sum()) / (len(first) + len(second))


def triple_similarity(object_similarity: Floats) -> Floats:
    """The mean over subject, predicate and object.

    A wish and a fact are paired because they describe the same item by the same property, so
    the first two are 1 and the result never falls below 2/3. The paper gives no formula for
    this step; this one reproduces its Figure 4.
    """
    return (2 + object_similarity) / 3
