"""Answering questions from one snapshot and one model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from numbers import Integral

import numpy as np

from kgrec.arrays import Floats, Mask, Positions
from kgrec.errors import KgrecError
from kgrec.explain.counterfactuals import CounterfactualSearch
from kgrec.explain.explainer import Explainer
from kgrec.explain.explanation import Explanation
from kgrec.explain.kinds import NoReason, Unavailable, Unlisted
from kgrec.explain.styles.styles import check_style
from kgrec.explain.why_not import WhyNotFinder
from kgrec.kg.interactions import Interactions
from kgrec.match.matcher import Matcher, MatchMode
from kgrec.match.person import Person
from kgrec.recsys.by_function import FunctionScorer, ScoringFunction
from kgrec.recsys.by_match import MatchScorer
from kgrec.recsys.ranking import Ranker, Ranking
from kgrec.recsys.scorer import Contributions, Scorer
from kgrec.templates import notes
from kgrec.templates.eper import fallback_notes
from kgrec.templates.results import RankedItem, Recommendations, ShownExplanation
from kgrec.templates.rewriting import Rewriter
from kgrec.workflows.answering.people import People
from kgrec.workflows.answering.toning import Toning
from kgrec.workflows.learnt.artefacts import Artefacts
from kgrec.workflows.learnt.eper import EperModels

_BATCH_PEOPLE = 128
# A baseline gives each person in a batch a score for every item.
_BATCH_CELLS = 20_000_000
_PATHS = 4


@dataclass(frozen=True, eq=False)
class Options:
    """Which list is meant, and how much to say of it."""

    n: int = 10
    among: Mask | None = None
    explain: bool = True
    explainer: str = "template"
    style: str = "default"
    tone: str = "neutral"
    rewrite: Rewriter | None = None
    counterfactuals: bool = False
    paths: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.n, Integral) or self.n < 1:
            raise KgrecError(f"Can't list {self.n!r} items. Ask for a whole number, 1 or more.")
        check_style(self.style)
        if self.explainer not in ("template", "eper"):
            raise KgrecError(f"There is no explainer {self.explainer!r}. Choose template or eper.")
        if not (self.rewrite is None or callable(self.rewrite)):
            raise KgrecError("rewrite takes a function from a text and a tone's name to a text.")


class Engine:
    """Ranks and explains for people, from one snapshot, one way of matching and one model."""

    def __init__(
        self,
        artefacts: Artefacts,
        match: MatchMode,
        scorer: Callable[[], Scorer],
        log: Interactions | None = None,
        offers_sold: bool = False,
    ) -> None:
        """`log` stands in for the snapshot's, as the part to learn from does in an evaluation."""
        self.snapshot = artefacts.snapshot
        self.artefacts = artefacts
        self.toning = Toning(artefacts)
        self._catalogue = self.snapshot.catalogue
        self._log = self.snapshot.interactions if log is None else log
        self._matcher = matcher = Matcher(self._catalogue, match, artefacts.word_vectors)
        self.person = People(self.snapshot, self._log).person
        self._has_popularity = bool(self._log.positive.any())
        load = scorer if self._has_popularity else lambda: MatchScorer(matcher)
        most_twins = artefacts.config.lists.near_identical
        self.ranker = Ranker(matcher, self._log, load, most_twins, offers_sold=offers_sold)

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.snapshot, self._log, self._matcher, self.artefacts.rating_factors)

    @cached_property
    def _eper(self) -> EperModels:
        return EperModels(self.artefacts)

    @cached_property
    def _why_not(self) -> WhyNotFinder:
        return WhyNotFinder(self._matcher, self.ranker, self.explainer.paths)

    def rankings(self, people: Iterable[Person], n: int) -> Iterator[Ranking]:
        for batch in self._batches(people):
            yield from self.ranker.rank(batch, n)

    def _batches(self, people: Iterable[Person]) -> Iterator[list[Person]]:
        size = max(min(_BATCH_PEOPLE, _BATCH_CELLS // len(self._catalogue)), 1)
        waiting = iter(people)
        while batch := list(islice(waiting, size)):
            yield batch

    def recommend(self, people: Iterable[Person], options: Options) -> Iterator[Recommendations]:
        for batch in self._batches(people):
            rankings = self.ranker.rank(batch, options.n, options.among)
            items = [ranking.items for ranking in rankings]
            parts = self.ranker.contributions(batch, items) if options.explain else None
            for at, (person, ranking) in enumerate(zip(batch, rankings, strict=True)):
                found = (
                    self._explained(person, items[at], parts[at], options, self.ranker)
                    if parts
                    else None
                )
                ranked = self._ranked(person, items[at], ranking.scores, found, options)
                said = (*self._list_notes(person, ranking, options), *fallback_notes(found or ()))
                yield Recommendations(person.user_id, ranked, said)

    def explain(self, person: Person, items: Positions, options: Options) -> Recommendations:
        """The items in the order given, scored as `recommend` would score them."""
        scores, parts = (
            self.ranker.score([person], [items])[0],
            self.ranker.contributions([person], [items])[0],
        )
        found = self._explained(person, items, parts, options, self.ranker)
        said = (*self._model_notes(person), *notes.explanation_notes(person, items))
        said += fallback_notes(found)
        if options.counterfactuals:
            said += notes.counterfactual_notes(found, options.n)
        return Recommendations(
            person.user_id, self._ranked(person, items, scores, found, options), said
        )

    def explain_theirs(
        self, person: Person, ids: Sequence[str], options: Options, function: ScoringFunction | None
    ) -> Recommendations:
        """Another recommender's list, in its order. Only its own function can give drivers."""
        vocabulary = self._catalogue.items
        places = [place for place, id_ in enumerate(ids) if vocabulary.find(id_) is not None]
        items = np.array([vocabulary.position(ids[place]) for place in places], int)
        ranker = scores = parts = None
        if function and len(items) and person.history.positive.any():
            ranker = Ranker(
                self._matcher,
                self._log,
                lambda: FunctionScorer(self._catalogue, function),
                0,
                is_theirs=True,
            )
            scores, parts = (
                ranker.score([person], [items])[0],
                ranker.contributions([person], [items])[0],
            )
        found = self._explained(person, items, parts, options, ranker)
        by_place = dict(
            zip(places, self._ranked(person, items, scores, found, options), strict=True)
        )
        unlisted = Explanation(None, (), None, (), (Unlisted(),), self.explainer.voice(person))
        ranked = tuple(
            replace(by_place[place], rank=place + 1)
            if place in by_place
            else RankedItem(
                id_, id_, place + 1, None, self._shown(person, unlisted, id_, place, options)
            )
            for place, id_ in enumerate(ids)
        )
        said = (notes.foreign_list(parts is not None), *notes.explanation_notes(person, items))
        if options.counterfactuals:
            said += notes.counterfactual_notes(found, options.n)
        return Recommendations(person.user_id, ranked, said + fallback_notes(found))

    def why_not(self, person: Person, item: int, options: Options) -> Recommendations:
        ranking, alone = self.ranker.rank([person], options.n, options.among)[0], np.array([item])
        cause = self._why_not.cause(person, item, options.n, options.among, ranking)
        allowed = np.flatnonzero(self.ranker.allowed(person, options.among))
        # An item that could be listed has lost to those that are, so one of them stands in.
        alternative = (
            None
            if cause.cause == "listed"
            else self._why_not.alternative(
                person, item, ranking.items if item in allowed else allowed
            )
        )
        parts = self.ranker.contributions([person], [alone])[0]
        (found,) = self._explained(person, alone, parts, options, self.ranker)
        rest = [
            r
            for r in found.reasons
            if not isinstance(r, NoReason | Unavailable)
            and (r.is_downside or cause.cause == "listed")
        ]
        found = replace(found, reasons=(cause, *rest, *([alternative] if alternative else ())))
        (ranked,) = self._ranked(
            person, alone, self.ranker.score([person], [alone])[0], [found], options
        )
        rank = cause.rank if cause.cause == "listed" else None
        said = (
            self._list_notes(person, ranking, options)
            if not ranking.eligible
            else self._model_notes(person)
        )
        return Recommendations(person.user_id, (replace(ranked, rank=rank),), said)

    def _explained(
        self,
        person: Person,
        items: Positions,
        parts: Contributions | None,
        options: Options,
        ranker: Ranker | None,
    ) -> list[Explanation]:
        explainer = self.explainer
        found = explainer.explain(person, items, parts, options.style)
        if options.paths:
            found = [
                replace(f, paths=explainer.paths.best(person.history, i, _PATHS))
                for f, i in zip(found, items.tolist(), strict=True)
            ]
        if options.counterfactuals and ranker:
            search = CounterfactualSearch(ranker, person, options.n, options.among)
            found = [
                replace(
                    each,
                    reasons=(
                        *each.reasons,
                        *search.reasons(item, explainer.linked_items(person, item)),
                    ),
                )
                for each, item in zip(found, items.tolist(), strict=True)
            ]
        if options.explainer == "eper":
            found = self._eper.explainer().retell(person.user_id, items.tolist(), found)
        return found

    def _ranked(
        self,
        person: Person,
        items: Positions,
        scores: Floats | None,
        found: Sequence[Explanation] | None,
        options: Options,
    ) -> tuple[RankedItem, ...]:
        ids, titles = self._catalogue.items, self._catalogue.titles
        figures = [None] * len(items) if scores is None else scores.tolist()
        return tuple(
            RankedItem(
                ids[item],
                titles[item],
                place + 1,
                score,
                self._shown(person, found[place], titles[item], place, options) if found else None,
            )
            for place, (item, score) in enumerate(zip(items.tolist(), figures, strict=True))
        )

    def _shown(
        self, person: Person, found: Explanation, title: str, place: int, options: Options
    ) -> ShownExplanation:
        return self.toning.shown(found, title, place, person.user_id, options.tone, options.rewrite)

    def _model_notes(self, person: Person) -> tuple[str, ...]:
        return self.ranker.scorer.notes if person.history.positive.any() else ()

    def _list_notes(self, person: Person, ranking: Ranking, options: Options) -> tuple[str, ...]:
        said = [
            *self._model_notes(person),
            *notes.list_notes(
                person, ranking, options.n, options.among is not None, self._has_popularity
            ),
        ]
        if self.snapshot.documents_digest and not (self._has_popularity or person.wishes):
            said.append(notes.DOCUMENTS_UNUSED)
        if not ranking.eligible:
            said += self.relaxation_notes(person, options.among)
        return tuple(said)

    def relaxation_notes(self, person: Person, among: Mask | None) -> list[str]:
        """Where no item meets the requirements, what dropping some of them would give."""
        if not person.requirements or self.ranker.allowed(person, among).any():
            return []
        relaxations = self._why_not.relaxations(person, among)
        return [*notes.relaxation_notes(relaxations, self._catalogue.noun)]
