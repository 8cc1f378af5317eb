"""What is counted in a text: lemmas, phrases, title words, word forms and pairs of words."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from kgrec.arrays import Floats, Positions
from kgrec.recsys.text.lexicon import NONE, Lexicon, Tokens

_WORD_BITS = 29
_BATCH = 4000
# Beyond this many documents, what isn't a lemma must show in a sample of them to be counted.
_SAMPLE_BATCHES = 10


class Kind(IntEnum):
    """In the order of the columns, so that the terms come first and the phrases next."""

    TERM = 0
    """The lemma of a word that isn't a stop word."""
    PHRASE = 1
    """Two terms side by side."""
    TITLE = 2
    FORM = 3
    """A stop word, a sign, or a word that isn't its own lemma."""
    PAIR = 4
    """Two neighbours that make no phrase."""
    OPENING = 5
    """The first two words of a sentence in a body."""


_LEAST_DOCUMENTS = np.array([0, 2, 2, 2, 3, 2])
# The later kinds mostly repeat what the terms say.
_EMPHASIS = np.array([1, 0.7, 1, 0.5, 0.5, 0.7], np.float32)


def _key(kind: int, first: Positions | int, second: Positions | int = 0) -> Positions:
    return (kind << 2 * _WORD_BITS) | (np.asarray(first, np.int64) << _WORD_BITS) | second


def _occurrences(lexicon: Lexicon, tokens: Tokens) -> tuple[Positions, Positions]:
    """The key of everything that could be counted, and the token at which it starts."""
    words, fields = tokens.words, tokens.fields
    is_known = words != NONE
    lemmas = np.where(is_known, lexicon.lemmas[words], NONE)
    is_term = lemmas != NONE
    is_pair = is_known[:-1] & is_known[1:] & (fields[:-1] == fields[1:])
    is_phrase = is_pair & is_term[:-1] & is_term[1:]
    masks = is_term, is_phrase, is_known & (fields % 2 == 0), is_known & (lemmas != words)
    is_first = (words[:-2] == lexicon.number(".")) | (fields[:-2] != fields[1:-1])
    is_opening = is_pair & (fields[:-1] % 2 == 1) & np.append(True, is_first)
    starts = [*map(np.flatnonzero, (*masks, is_pair & ~is_phrase, is_opening))]
    terms, phrases, titled, forms, pairs, openings = starts
    keys = (
        _key(Kind.TERM, lemmas[terms]),
        _key(Kind.PHRASE, lemmas[phrases], lemmas[phrases + 1]),
        _key(Kind.TITLE, words[titled]),
        _key(Kind.FORM, words[forms]),
        _key(Kind.PAIR, words[pairs], words[pairs + 1]),
        _key(Kind.OPENING, words[openings], words[openings + 1]),
    )
    return np.concatenate(keys), np.concatenate(starts)


@dataclass(frozen=True, eq=False)
class Features:
    lexicon: Lexicon
    keys: Positions
    """Sorted. A key's place is its column."""

    @cached_property
    def _ends(self) -> list[int]:
        return [int(self.keys.searchsorted(_key(kind + 1, 0))) for kind in Kind]

    def end(self, kind: Kind) -> int:
        """The column after that kind's last."""
        return self._ends[kind]

    @property
    def emphasis(self) -> Floats:
        return np.repeat(_EMPHASIS, np.diff([0, *self._ends]))

    def term_columns(self, lemmas: Positions) -> Positions:
        return self.keys.searchsorted(_key(Kind.TERM, lemmas))

    def words_of(self, columns: Positions) -> tuple[Positions, Positions]:
        """The first and second word of each. The second is 0 for a single word."""
        return np.divmod(self.keys[columns] % (1 << 2 * _WORD_BITS), 1 << _WORD_BITS)

    def find(self, tokens: Tokens) -> tuple[Positions, Positions]:
        """The column of each occurrence of a feature, in order, and its first token."""
        keys, starts = _occurrences(self.lexicon, tokens)
        order = keys.argsort()  # Searching in order stays in the processor's cache.
        keys, starts = keys[order], starts[order]
        columns = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        is_feature = self.keys[columns] == keys
        return columns[is_feature].astype(np.int32), starts[is_feature]

    def counts(self, tokens: Tokens) -> csr_array:
        """Texts x features."""
        if len(tokens) > _BATCH:
            return vstack([self.counts(batch) for batch in _batches(tokens)], "csr")
        columns, starts = self.find(tokens)
        cells = np.ones(len(columns), np.float32), (tokens.fields[starts] // 2, columns)
        return csr_array(cells, (len(tokens), len(self.keys)))

    def spellings(self, tokens: Tokens) -> Positions:
        """Phrases x 2: the words of one real use, as "machine learn" would not read well."""
        first, end = self.end(Kind.TERM), self.end(Kind.PHRASE)
        spelt = np.zeros((end - first, 2), np.int32)
        for batch in _sample(tokens):
            columns, starts = self.find(batch)
            phrases = (first <= columns) & (columns < end)
            spelt[columns[phrases] - first] = batch.words[np.add.outer(starts[phrases], [0, 1])]
        return spelt


def choose_features(lexicon: Lexicon, tokens: Tokens) -> Features:
    """Every term, and whatever else several documents have."""
    by_batch = []
    for batch in _sample(tokens):
        seen = Features(lexicon, np.unique_counts(_occurrences(lexicon, batch)[0]).values)
        by_batch.append(seen.keys[seen.counts(batch).indices])
    keys, documents = np.unique_counts(np.concatenate(by_batch))
    common = keys[documents >= _LEAST_DOCUMENTS[keys >> 2 * _WORD_BITS]]
    terms = _key(Kind.TERM, lexicon.lemmas[lexicon.lemmas != NONE])
    return Features(lexicon, np.union1d(terms, common))


def _batches(tokens: Tokens) -> list[Tokens]:
    return [tokens.part(start, start + _BATCH) for start in range(0, len(tokens), _BATCH)]


def _sample(tokens: Tokens) -> list[Tokens]:
    batches = _batches(tokens)
    return batches[:: -(-len(batches) // _SAMPLE_BATCHES)]
