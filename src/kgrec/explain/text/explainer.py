"""The elements of the explanations for one text."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Positions
from kgrec.explain.explanation import Driver
from kgrec.explain.text.elements import (
    DATED_PRIOR,
    LAST_RANKS,
    PHRASING,
    PRIOR,
    YEAR_OFF,
    Highlights,
    OtherCause,
    OwnTopics,
    SimilarDocument,
    SimilarDocuments,
    TextReason,
    Topic,
)
from kgrec.explain.text.query import TracedQuery
from kgrec.explain.text.selection import best_with_ties, decisive, leading
from kgrec.explain.text.topics import describe
from kgrec.recsys.scorer import Signal
from kgrec.recsys.text.index import TextIndex
from kgrec.recsys.text.lexicon import Text
from kgrec.recsys.text.subprofiles import Retrieved
from kgrec.recsys.text.weighting import best

_OTHER_TERMS = "the text's other terms"
_MOST_DOCUMENTS = 3
_LEAST_IN_FAVOUR, _MOST_AGAINST = 20, 5
# Any less prints as +0.00, and may be a rounding error.
_LEAST_CAUSE = 0.005


@dataclass(frozen=True)
class TextAccount:
    """With `baseline`, `drivers` add up to the text's part of an item's score."""

    baseline: float
    drivers: tuple[Driver, ...]
    reasons: tuple[TextReason, ...]


class TextExplainer:
    def __init__(
        self,
        index: TextIndex,
        documents: pl.DataFrame,
        text: Text,
        counts: csr_array,
        subprofile_scores: Floats,
        retrieved: Retrieved,
    ) -> None:
        self._index, self._documents, self._counts = index, documents, counts
        self._subprofile_scores, self._retrieved = subprofile_scores, retrieved
        self.query = TracedQuery(index.features, text)
        terms = counts[:, : index.term_count]
        self._term_counts = terms.data.astype(float)
        self._term_weights = index.subprofiles.weights[terms.indices]
        likeness = (terms @ index.document_weights).toarray()[0]
        self._nearest, self._ranks = best_with_ties(likeness, LAST_RANKS["red"])

    def related_topics(self) -> tuple[Topic, ...]:
        retrieved = self._retrieved
        topics = self._index.subprofiles.topics[retrieved.subprofiles]
        weights = np.bincount(topics, retrieved.scores).astype(float)
        return tuple(
            self._topic(retrieved.subprofiles[topics == topic], weights[topic] / weights.sum())
            for topic in leading(weights, "sorensen")
        )

    def by_linear_model(self, owners: Positions) -> Iterator[TextAccount]:
        model = self._index.linear
        prior = DATED_PRIOR if model.is_dated else PRIOR
        baseline, contributions = model.contributions(self._counts, owners)
        for owner, by_feature in zip(owners.tolist(), contributions.T, strict=True):
            others = [
                Driver(PHRASING, float(self.query.by_term(by_feature)[-1]), Signal.CONTENT),
                Driver(prior, float(model.prior[owner]), Signal.POPULARITY),
            ]
            if year_off := float(model.years_off[owner]):
                others.append(Driver(YEAR_OFF, year_off, Signal.OTHER))
            yield self._account(owner, baseline, by_feature, others)

    def by_subprofiles(self, owners: Positions) -> Iterator[TextAccount]:
        retrieved = self._retrieved
        by_subprofile = self._contributions(retrieved.subprofiles) * retrieved.discounts
        for owner in owners.tolist():
            by_feature = np.zeros(len(self.query.columns))
            by_feature[: len(by_subprofile)] = by_subprofile[:, retrieved.owners == owner].sum(1)
            yield self._account(owner, 0.0, by_feature, [])

    def _contributions(self, subprofiles: Positions) -> Floats:
        """The query's lemmas x `subprofiles`."""
        values: Floats = self._term_counts[:, None] * self._term_weights[:, subprofiles].toarray()
        return values

    def _account(
        self, owner: int, baseline: float, by_feature: Floats, others: list[Driver]
    ) -> TextAccount:
        highlights = self.query.highlights(by_feature)
        strongest = max((term.contribution for term in highlights.terms), default=0)
        causes = [
            OtherCause(d.name, d.contribution)
            for d in others
            if d.contribution > max(strongest, _LEAST_CAUSE) or d.name == YEAR_OFF
        ]
        reasons = self._similar_documents(owner), highlights, *causes, self._own_topics(owner)
        return TextAccount(
            baseline, (*self._term_drivers(highlights, by_feature), *others), reasons
        )

    def _term_drivers(self, highlights: Highlights, by_feature: Floats) -> list[Driver]:
        by_term = self.query.by_term(by_feature)[:-1]
        in_favour = best(by_term, max(len(highlights.terms), _LEAST_IN_FAVOUR))
        terms = np.append(in_favour, best(-by_term, _MOST_AGAINST)).tolist()
        named = [(self.query.name(term), float(by_term[term])) for term in terms]
        if len(named) < np.count_nonzero(by_term):
            named.append((_OTHER_TERMS, float(by_term.sum()) - sum(value for _, value in named)))
        return [Driver(name, value, Signal.CONTENT) for name, value in named]

    def _similar_documents(self, owner: int) -> SimilarDocuments:
        places = np.flatnonzero(self._index.document_owners[self._nearest] == owner)
        found = []
        for place in places[:_MOST_DOCUMENTS].tolist():
            row = self._documents.row(int(self._nearest[place]), named=True)
            rank = int(self._ranks[place])
            found.append(SimilarDocument(row["id"], row["label"], row["year"], rank))
        return SimilarDocuments(tuple(found))

    def _own_topics(self, owner: int) -> OwnTopics:
        """Among its retrieved subprofiles. The default model may list one that has none."""
        own = self._retrieved.subprofiles[self._retrieved.owners == owner]
        if not len(own):
            own = np.flatnonzero(self._index.subprofiles.owners == owner)
            own = own[best(self._subprofile_scores[own], 1)]
        weights = self._subprofile_scores[own].astype(float)
        chosen = leading(weights, "dice")
        return OwnTopics(
            tuple(
                self._topic(own[[at]], weights[at] / weights.sum(), decisive(by_term))
                for at, by_term in zip(chosen, self._contributions(own[chosen]).T, strict=True)
            )
        )

    def _topic(self, subprofiles: Positions, share: float, terms: Positions | None = None) -> Topic:
        label, described = describe(self._index, subprofiles)
        number = int(self._index.subprofiles.topics[subprofiles[0]]) + 1
        matched = () if terms is None else tuple(map(self.query.name, terms.tolist()))
        return Topic(number, label, float(share), described, matched)
