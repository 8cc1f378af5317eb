"""One phrase against many texts at once. Each answer is as for that text alone."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from kgrec.arrays import Floats, Mask
from kgrec.match.triple_similarity import WordVectors, word_similarities
from kgrec.ontology.denial import marked_words
from kgrec.ontology.names import fold, words

_NOT_ASCII = r"[^\x00-\x7f]"


def say_phrase(phrase: str, texts: Sequence[str | None], negations: Collection[str]) -> Mask:
    """Whether each text has all the phrase's words, affirmed or denied as they are there."""
    wanted, column = marked_words(phrase, negations), pl.Series(texts, dtype=pl.String)
    lower = column.str.to_lowercase()
    may_say = column.is_not_null()
    for word, _ in wanted:
        may_say &= lower.str.contains(word, literal=True) | column.str.contains(_NOT_ASCII)
    said = np.zeros(len(texts), bool)
    for at in may_say.arg_true():
        said[at] = wanted <= marked_words(texts[at] or "", negations)
    return said


def phrase_similarities(phrase: str, texts: Sequence[str | None], vectors: WordVectors) -> Floats:
    """`phrase_similarity` with each text. NaN where there is none."""
    wanted, found = words(phrase), _words_of(texts)
    similarity = np.array([0.0 if text else np.nan for text in texts])
    counts = found.list.len().to_numpy().astype(np.intp)
    if wanted and counts.any():
        used = found.filter(counts > 0).explode()
        distinct = used.unique()
        places = used.cast(pl.Enum(distinct)).to_physical().to_numpy()
        table = word_similarities(wanted, distinct.to_list(), vectors)
        lengths = counts[counts > 0]
        starts = lengths.cumsum() - lengths
        total = np.add.reduceat(table.max(axis=0)[places], starts)
        total += sum(np.maximum.reduceat(row[places], starts) for row in table)
        similarity[counts > 0] = total / (len(wanted) + lengths)
    return similarity


def _words_of(texts: Sequence[str | None]) -> pl.Series:
    """As `words` gives them. Polars' idea of a letter is Python's only within ASCII."""
    plain = [fold(t) if (t := text or "").isascii() else " ".join(words(t)) for text in texts]
    return pl.Series(plain, dtype=pl.String).str.extract_all(r"[a-z0-9[^\x00-\x7f]]+")
