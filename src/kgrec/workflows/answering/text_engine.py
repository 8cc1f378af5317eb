"""Answering questions that are texts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask, Positions
from kgrec.errors import KgrecError, suggest
from kgrec.explain.explanation import Driver, Explanation, Voice
from kgrec.explain.kinds import ClassMet, Shortfall, WishMet
from kgrec.explain.text.explainer import TextAccount, TextExplainer
from kgrec.kg.tables import limits
from kgrec.match.person import Person
from kgrec.recsys.ranking import WISHES
from kgrec.recsys.text.lexicon import Text
from kgrec.recsys.text.settings import TEXT_MODELS
from kgrec.recsys.text.subprofiles import Retrieved
from kgrec.templates import notes
from kgrec.templates.results import RankedItem
from kgrec.templates.text_results import TextExplanation, TextRecommendations
from kgrec.workflows.answering.engine import Engine, Options
from kgrec.workflows.answering.people import Request

_BATCH_TEXTS = 256
_BATCH_CELLS = 10_000_000
# In log-odds: meeting a wish outweighs a text that fits another item 50 times better.
_WISH_WEIGHT = 4.0
_LONGEST_TITLE = 300
_USERS_OPTIONS = {
    "liked": (),
    "explainer": "template",
    "style": "default",
    "tone": "neutral",
    "rewrite": None,
    "counterfactuals": False,
    "paths": False,
}


def text_model(asking: Mapping[str, Any]) -> str:
    """The model asked for, once the other options are found to suit a text."""
    for name, usual in _USERS_OPTIONS.items():
        if (given := asking.get(name)) and given != usual:
            raise KgrecError(f"--{name} is only for users' lists, not for a text's. Drop it.")
    model: str = asking.get("model") or "default"
    if model not in TEXT_MODELS:
        raise KgrecError(f"There is no model {model!r} for texts. {suggest(model, TEXT_MODELS)}")
    return model


def titled(text: str) -> Text:
    """A short first line above others is the title."""
    if not isinstance(text, str):
        raise KgrecError("text takes one string. For several texts, use `recommend_queries`.")
    if len(text) > limits.CELL_LENGTH:
        raise KgrecError(
            f"The text has {len(text):,} characters, and the limit is {limits.CELL_LENGTH:,}. "
            "Give its title and abstract."
        )
    whole = text.encode(errors="replace").decode().strip()
    first, _, rest = whole.partition("\n")
    # A line that goes on in lower case was only wrapped.
    is_title = rest and len(first) <= _LONGEST_TITLE and not rest[0].islower()
    return (first.strip(), rest.strip()) if is_title else ("", whole)


@dataclass(frozen=True, eq=False)
class _Ranked:
    owners: Positions
    scores: Floats
    for_wishes: Floats


class TextEngine:
    """For one set of wishes, requirements and options."""

    def __init__(self, engine: Engine, request: Request, options: Options, model: str) -> None:
        artefacts = engine.artefacts
        self._engine, self._options, self._is_linear = engine, options, model == "default"
        self._snapshot, self._depth = artefacts.snapshot, artefacts.config.texts.retrieved
        self._person: Person = engine.person(None, request)
        self._index = index = artefacts.text_index
        self._allowed = engine.ranker.allowed(self._person, options.among)[index.items]
        self._wishes_met: Floats = np.zeros(len(index.items))
        if wishes := self._person.wishes:
            self._wishes_met = len(wishes) * engine.ranker.wish_match(self._person, index.items)

    def recommend(self, texts: Iterable[tuple[str | None, Text]]) -> Iterator[TextRecommendations]:
        index, waiting = self._index, iter(texts)
        size = max(min(_BATCH_TEXTS, _BATCH_CELLS // len(index.subprofiles.owners)), 1)
        while batch := list(islice(waiting, size)):
            counts = index.features.counts(index.features.lexicon.tokens(t for _, t in batch))
            shared = index.shares_a_term(counts)
            linear = index.linear.scores(counts) if self._is_linear else None
            needs_subprofiles = self._options.explain or not self._is_linear
            by_subprofile = index.subprofiles.scores(counts) if needs_subprofiles else None
            for row, (id_, text) in enumerate(batch):
                if not shared[row].any():
                    yield TextRecommendations(id_, (), (notes.unusable_text(any(text)),))
                    continue
                explainer = None
                if by_subprofile is not None:
                    found = index.subprofiles.retrieve(
                        by_subprofile[row], self._allowed, self._depth
                    )
                    explainer = self._explainer(text, counts, row, by_subprofile[row], found)
                if linear is None:
                    scores = found.fused(len(index.items))
                    ranked = self._ranked(scores, np.flatnonzero(scores), scores.max())
                else:
                    owners = np.flatnonzero(shared[row] & self._allowed)
                    ranked = self._ranked(linear[row], owners, _WISH_WEIGHT)
                yield self._result(id_, ranked, explainer, shared[row])

    def _explainer(
        self, text: Text, counts: csr_array, row: int, scores: Floats, retrieved: Retrieved
    ) -> TextExplainer | None:
        if not self._options.explain:
            return None
        documents = self._snapshot.documents
        return TextExplainer(self._index, documents, text, counts[[row]], scores, retrieved)

    def _ranked(self, scores: Floats, owners: Positions, wish_weight: float) -> _Ranked:
        for_wishes = wish_weight * self._wishes_met[owners]
        totals = scores[owners] + for_wishes
        top = np.argsort(-totals, kind="stable")[: self._options.n]
        return _Ranked(owners[top], totals[top], for_wishes[top])

    def _result(
        self, id_: str | None, ranked: _Ranked, explainer: TextExplainer | None, shares_a_term: Mask
    ) -> TextRecommendations:
        catalogue, items = self._snapshot.catalogue, self._index.items[ranked.owners].tolist()
        explained = self._explained(ranked, explainer) if explainer and items else None
        listed = tuple(
            RankedItem(
                catalogue.items[item],
                catalogue.titles[item],
                place + 1,
                score,
                explained[place] if explained else None,
            )
            for place, (item, score) in enumerate(zip(items, ranked.scores.tolist(), strict=True))
        )
        result = TextRecommendations(id_, listed, self._notes(len(listed), shares_a_term))
        if explainer:
            return replace(result, query=explainer.query.whole, topics=explainer.related_topics())
        return result

    def _notes(self, listed: int, shares_a_term: Mask) -> tuple[str, ...]:
        if listed == self._options.n:
            return ()
        fit = (
            "have a document that shares a term with the text"
            if self._is_linear
            else f"have one of the {self._depth:,} subprofiles that fit the text best"
        )
        among = self._options.among
        short = notes.short_list(self._person, listed, among is not None, fit)
        if listed:
            return (short,)
        # Dropping a requirement would bring back only the items that the text reaches.
        reached = np.zeros(len(self._snapshot.catalogue), bool)
        reached[self._index.items] = shares_a_term
        among = reached if among is None else reached & among
        return short, *self._engine.relaxation_notes(self._person, among)

    def _explained(self, ranked: _Ranked, explainer: TextExplainer) -> list[TextExplanation]:
        owners, scores = ranked.owners, ranked.scores
        if self._is_linear:
            accounts, confidences = explainer.by_linear_model(owners), np.exp(scores - scores[0])
        else:
            accounts, confidences = explainer.by_subprofiles(owners), scores / scores[0]
        items, titles = self._index.items[owners], self._snapshot.catalogue.titles
        return [
            TextExplanation(
                **vars(self._joined(account, matched, float(ranked.for_wishes[place]))),
                title=titles[items[place]],
                place=place,
                query=explainer.query.whole,
                confidence=float(confidences[place]),
            )
            for place, (account, matched) in enumerate(
                zip(accounts, self._matched(items), strict=True)
            )
        ]

    def _matched(self, items: Positions) -> list[Explanation]:
        """How the items meet what was stated."""
        if self._person.stated:
            return self._engine.explainer.explain(self._person, items, None, "default")
        voice = Voice(self._snapshot.catalogue.noun, said_liked=False, others_liked=False)
        return [Explanation(None, (), None, (), (), voice)] * len(items)

    def _joined(self, account: TextAccount, matched: Explanation, for_wishes: float) -> Explanation:
        wishes = [Driver(WISHES.name, for_wishes, WISHES.signal)] * bool(self._person.wishes)
        drivers = sorted((*account.drivers, *wishes), key=lambda driver: -driver.contribution)
        stated = (r for r in matched.reasons if isinstance(r, WishMet | ClassMet | Shortfall))
        return replace(
            matched,
            baseline=account.baseline,
            drivers=tuple(drivers),
            reasons=(*account.reasons, *stated),
        )
