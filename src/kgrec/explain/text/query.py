"""Tracing a query's features back to its words, and to the places where they stand."""

import re

import numpy as np

from kgrec.arrays import Floats
from kgrec.explain.text.elements import DecisiveTerm, Highlights, Span
from kgrec.explain.text.selection import decisive
from kgrec.recsys.text.features import Features, Kind
from kgrec.recsys.text.lexicon import NONE, TOKEN, Text

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[^a-z\s])|\n\s*\n\s*")


class TracedQuery:
    """Its terms are its lemmas and phrases.

    Whatever else is counted, such as "of patients" or "patients" in a title, goes to the term in
    it. One more place, after the terms, is for what has none, such as "of the".
    """

    def __init__(self, features: Features, text: Text) -> None:
        self.whole = "\n\n".join(filter(None, text))
        tokens = features.lexicon.tokens([text])
        found, starts = features.find(tokens)
        self.columns, firsts, self._features, self._uses = np.unique(
            found, return_index=True, return_inverse=True, return_counts=True
        )
        self.term_count = int(self.columns.searchsorted(features.end(Kind.PHRASE)))

        lemmas, at = features.lexicon.lemmas[tokens.words], starts[firsts]
        is_second = (self.columns >= features.end(Kind.FORM)) & (lemmas[at] == NONE)
        lemmas = lemmas[at + is_second]
        terms = self.columns.searchsorted(features.term_columns(lemmas))
        self._terms = np.where(lemmas == NONE, self.term_count, terms)
        self._terms[: self.term_count] = np.arange(self.term_count)

        spans = np.array([token.span() for token in TOKEN.finditer(self.whole)])
        lasts = starts + (found >= features.end(Kind.TERM)) * (found < features.end(Kind.PHRASE))
        self._spans = np.column_stack([spans[starts, 0], spans[lasts, 1]])
        self._firsts = firsts

        breaks = [0, *(at for gap in _SENTENCE_BREAK.finditer(self.whole) for at in gap.span())]
        self._sentences = np.reshape([*breaks, len(self.whole)], (-1, 2))
        self._in_sentence = self._sentences[:, 0].searchsorted(self._spans[:, 0], "right") - 1

    def by_term(self, by_feature: Floats) -> Floats:
        return np.bincount(self._terms, by_feature, self.term_count + 1).astype(float)

    def name(self, term: int) -> str:
        """As the query first spells it."""
        start, end = self._spans_of(term)[0]
        words = self.whole[start:end].split()
        return " ".join(word.lower() if word.istitle() else word for word in words)

    def _spans_of(self, term: int) -> tuple[Span, ...]:
        first = self._firsts[term]
        return tuple(sorted(map(tuple, self._spans[first : first + self._uses[term]].tolist())))

    def highlights(self, by_feature: Floats) -> Highlights:
        """The sentence is the one whose words add most to the score."""
        by_term = self.by_term(by_feature)[:-1]
        terms = tuple(
            DecisiveTerm(self.name(term), float(by_term[term]), self._spans_of(term))
            for term in decisive(by_term).tolist()
        )
        by_sentence = np.bincount(self._in_sentence, (by_feature / self._uses)[self._features])
        start, end = self._sentences[by_sentence.argmax()].tolist()
        return Highlights(terms, (start, end) if by_sentence.max() > 0 else None)
