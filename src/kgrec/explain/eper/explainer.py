"""Putting a generated sentence in place of an explanation's reasons, where it is safe to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from kgrec.explain import kinds
from kgrec.explain.eper.client import Worker
from kgrec.explain.eper.guard import Guard, spellings
from kgrec.explain.eper.privacy import Privacy
from kgrec.explain.explanation import Explanation, Fact, Reason
from kgrec.kg.snapshot import Snapshot

# A feature that more of the items have, such as "movie", tells none from another.
_GENERIC_SHARE = 0.5
_ASKED_FOR = kinds.Counterfactual, kinds.Influence


class EperExplainer:
    def __init__(self, snapshot: Snapshot, worker: Worker) -> None:
        """`worker` has the model loaded."""
        self.worker = worker
        self._ids, self._guard = snapshot.catalogue.items, Guard(snapshot.catalogue)
        reviews = snapshot.reviews
        self._mentions: dict[str, list[str]] = dict(
            reviews.mentions.group_by("item").agg("feature").iter_rows()
        )
        counts = reviews.mentions["feature"].value_counts()
        self._generic = set(
            counts.filter(pl.col("count") > _GENERIC_SHARE * len(self._mentions))["feature"]
        )
        training = reviews.sentences.filter(split="train")
        self._privacy = Privacy(training)
        self._is_simulated = bool(training["simulated"].any())
        rating, positive = pl.col("rating"), pl.col("positive")
        midway = (rating.filter(positive).min() + rating.filter(~positive).max()) / 2
        self._liked_from: float | None = training.select(midway).item()

    def retell(
        self, user_id: str | None, items: Sequence[int], found: Sequence[Explanation]
    ) -> list[Explanation]:
        if user_id is None or not items:
            return [replace(each, fallback="unseen-user") for each in found]
        topics = [self._topic(item, each) for item, each in zip(items, found, strict=True)]
        written = self.worker.run("write", user_id, topics, self._liked_from)
        return [
            replace(each, fallback=answer)  # type: ignore[arg-type]
            if isinstance(answer, str)
            else self._retold(each, item, *answer)
            for each, item, answer in zip(found, items, written, strict=True)
        ]

    def _topic(self, item: int, found: Explanation) -> tuple[str, list[str], list[str]]:
        """The features of the first reason that names any; failing that, the telling ones."""
        mentioned = self._mentions.get(self._ids[item], [])
        allowed = set(mentioned) - _names(r for r in found.reasons if r.is_downside)
        named = (allowed & _names([reason]) for reason in found.reasons)
        choices = next(filter(None, named), allowed - self._generic or allowed)
        return self._ids[item], sorted(choices), sorted(allowed - self._generic | choices)

    def _retold(
        self, found: Explanation, item: int, feature: str, sentence: str, rating: float
    ) -> Explanation:
        likes = None if self._liked_from is None else rating >= self._liked_from
        downsides = [fact.attribute for r in found.reasons if r.is_downside for fact in _facts(r)]
        if objection := self._guard.objection(sentence, feature, item, likes, downsides):
            return replace(found, fallback=objection)
        if self._privacy.is_breached_by(sentence):
            return replace(found, fallback="copied")
        generated = kinds.Generated(
            sentence,
            feature,
            "graph" if feature in _names(found.reasons) else "predictor",
            None if likes is None else rating,
            self._is_simulated,
        )
        kept = [r for r in found.reasons if r.is_downside or isinstance(r, _ASKED_FOR)]
        return replace(found, reasons=(generated, *kept))


def _facts(reason: Reason) -> Iterator[Fact]:
    match reason:
        case kinds.Shortfall(match=match) | kinds.ClassMet(match=match):
            yield from (match.fact, *match.basis)
        case kinds.SimilarItem(shared=shared) | kinds.Peers(shared=shared):
            yield from shared
        case _ if fact := getattr(reason, "fact", None):
            yield fact


def _names(reasons: Iterable[Reason]) -> set[str]:
    """What reviews might call the attributes and values that the reasons speak of."""
    names = set()
    for fact in (fact for reason in reasons for fact in _facts(reason)):
        names |= spellings(fact.attribute)
        if isinstance(fact.value, tuple):
            names.update(label.lower() for label in fact.value)
    return names
