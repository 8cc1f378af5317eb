"""Answering questions from one snapshot and one model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from numbers import Integral

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.config import ListSettings
from kgrec.errors import KgrecError
from kgrec.explain.explainer import Explainer
from kgrec.kg.interactions import History, Interactions
from kgrec.kg.snapshot import Snapshot
from kgrec.match.expressions import WishParser, combine
from kgrec.match.matcher import Matcher
from kgrec.match.person import Person
from kgrec.match.preferences import Preference
from kgrec.recsys.by_match import MatchScorer
from kgrec.recsys.ranking import Ranker, Ranking
from kgrec.recsys.scorer import Scorer
from kgrec.templates.notes import explanation_notes, list_notes
from kgrec.templates.results import RankedItem, Recommendations, ShownExplanation

_BATCH_PEOPLE = 128
# Each person in a batch has a mask over all the items.
_BATCH_CELLS = 20_000_000


@dataclass(frozen=True)
class Request:
    """What a question adds to what is stored about its user."""

    wishes: Sequence[str] = ()
    requirements: Sequence[str] = ()
    liked: Sequence[str] = ()


class Engine:
    def __init__(
        self,
        snapshot: Snapshot,
        matcher: Matcher,
        scorer: Callable[[], Scorer],
        settings: ListSettings,
        log: Interactions | None = None,
    ) -> None:
        """`log` stands in for the snapshot's, as the part to learn from does in an evaluation."""
        self.snapshot = snapshot
        self._catalogue = snapshot.catalogue
        self._log = snapshot.interactions if log is None else log
        self._matcher = matcher
        self._parser = WishParser(self._catalogue)
        load = scorer if self._log.positive.any() else lambda: MatchScorer(matcher)
        self._ranker = Ranker(matcher, self._log, load, settings.near_identical)

    @property
    def scorer(self) -> Scorer:
        return self._ranker.scorer

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.snapshot, self._matcher)

    def person(self, user_id: str | None, request: Request) -> Person:
        position = None if user_id is None else self.snapshot.users.position(user_id)
        user_id = None if position is None else self.snapshot.users[position]
        history = self._log.history(position)
        named = np.array([*dict.fromkeys(map(self._catalogue.items.position, request.liked))], int)
        logged = (
            history.positive & ~np.isin(history.items, named) if len(named) else history.positive
        )
        said_liked = not np.isnan(history.ratings[logged]).any()
        if len(named):
            history = _with_liked(history, named)
        stated = self._stated(self.snapshot.wishes.get(user_id or "", ()), request)
        return Person(self._catalogue, history, stated, user_id, position, said_liked)

    def _stated(
        self, stored: Iterable[tuple[str, bool]], request: Request
    ) -> tuple[Preference, ...]:
        """A wish in the request replaces the stored wishes on its attribute. Limits all hold."""
        asked = [self._parser.parse(text, True) for text in request.requirements]
        asked += [self._parser.parse(text, False) for text in request.wishes]
        replaced = {preference.attribute.name for preference in asked if not preference.required}
        kept = [self._parser.parse(text, required, True) for text, required in stored]
        kept = [p for p in kept if p.required or p.attribute.name not in replaced]
        asked = [*combine(asked)]
        try:
            return combine(asked + kept)
        except KgrecError:
            # The request contradicts this user's limits. Both hold, so nothing is listed.
            return (*asked, *combine(kept))

    def rankings(self, people: Iterable[Person], n: int) -> Iterator[Ranking]:
        for batch in self._batches(people):
            yield from self._ranker.rank(batch, n)

    def recommend(
        self, people: Iterable[Person], n: int, among: Mask | None, explain: bool
    ) -> Iterator[Recommendations]:
        if not isinstance(n, Integral) or n < 1:
            raise KgrecError(f"Can't list {n!r} items. Ask for a whole number, 1 or more.")
        for batch in self._batches(people):
            rankings = self._ranker.rank(batch, n, among)
            notes = [
                (
                    *self._model_notes(person),
                    *list_notes(person, ranking, n, among is not None, bool(len(self._log))),
                )
                for person, ranking in zip(batch, rankings, strict=True)
            ]
            items, scores = [r.items for r in rankings], [r.scores for r in rankings]
            yield from self._results(batch, items, scores, notes, explain)

    def _batches(self, people: Iterable[Person]) -> Iterator[list[Person]]:
        size = max(min(_BATCH_PEOPLE, _BATCH_CELLS // len(self._catalogue)), 1)
        waiting = iter(people)
        while batch := list(islice(waiting, size)):
            yield batch

    def explain(self, person: Person, items: Positions) -> Recommendations:
        """The items in the order given, scored as `recommend` would score them."""
        scores = self._ranker.score([person], [items])
        notes = (*self._model_notes(person), *explanation_notes(person, items))
        return self._results([person], [items], scores, [notes], explain=True)[0]

    def _model_notes(self, person: Person) -> tuple[str, ...]:
        return self._ranker.scorer.notes if person.history.positive.any() else ()

    def _results(
        self,
        people: Sequence[Person],
        items: Sequence[Positions],
        scores: Sequence[Floats],
        notes: Sequence[tuple[str, ...]],
        explain: bool,
    ) -> list[Recommendations]:
        ids, titles = self._catalogue.items, self._catalogue.titles
        parts = self._ranker.contributions(people, items) if explain else None
        results = []
        for at, person in enumerate(people):
            found = self._explainer.explain(person, items[at], parts[at]) if parts else []
            ranked = []
            for place, (item, score) in enumerate(
                zip(items[at].tolist(), scores[at].tolist(), strict=True)
            ):
                shown = (
                    ShownExplanation(**vars(found[place]), title=titles[item]) if found else None
                )
                ranked.append(RankedItem(ids[item], titles[item], place + 1, score, shown))
            results.append(Recommendations(person.user_id, tuple(ranked), notes[at]))
        return results


def _with_liked(history: History, liked: Positions) -> History:
    """The liked items become the newest, whatever the log said of them."""
    kept = ~np.isin(history.items, liked)
    latest = history.times[-1] if len(history.times) else np.nan
    return History(
        items=np.append(history.items[kept], liked).astype(history.items.dtype),
        ratings=np.append(history.ratings[kept], np.full(len(liked), np.nan)),
        times=np.append(history.times[kept], np.full(len(liked), latest)),
        positive=np.append(history.positive[kept], np.ones(len(liked), bool)),
    )
