"""The methods of `Project` that recommend and explain."""

from collections.abc import Iterable, Iterator
from typing import Unpack

import numpy as np
import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.lists import read_lists
from kgrec.kg.tables.reader import TableSource
from kgrec.recsys.by_function import ScoringFunction
from kgrec.templates.results import Recommendations
from kgrec.workflows.answering.questions import (
    ForTexts,
    ForTheirLists,
    ForUsers,
    Questions,
    whole_lists,
)
from kgrec.workflows.api.arguments import Asking, Id, as_id, as_texts
from kgrec.workflows.api.opened import OpenedProject


class AskingApi(OpenedProject):
    @property
    def users(self) -> list[str]:
        """The ids of everyone in the log, the wishes or the users table."""
        return list(self._open()[0].snapshot.users)

    def recommend(
        self, user: Id | None = None, *, text: str | None = None, **asking: Unpack[Asking]
    ) -> Recommendations:
        """The best `n` items for a user, for wishes and liked items alone, or for both.

        Or for a `text`, such as a paper's abstract, by the items' documents.
        """
        if text is not None:
            from kgrec.workflows.answering.text_engine import text_model, titled

            if user is not None:
                raise KgrecError("A list is for a user or for a text. Drop --user or --text.")
            query, answer = (None, *titled(text)), ForTexts(text_model(asking))
            return next(answer(*self._question(asking | {"model": None}), [query]))
        engine, request, options = self._question(asking)
        return next(engine.recommend([engine.person(as_id(user), request)], options))

    def recommend_all(self, **asking: Unpack[Asking]) -> Iterator[Recommendations]:
        """What `recommend` gives each user, made in batches as it is read."""
        return self._for_users(None, asking).answers()

    def recommend_queries(
        self, queries: TableSource, **asking: Unpack[Asking]
    ) -> Iterator[Recommendations]:
        """A list for each row of id, and any of title, abstract, keywords and text."""
        return self._for_texts(queries, asking).answers()

    def explain(
        self,
        item: Id | Iterable[Id],
        user: Id | None = None,
        *,
        scorer: ScoringFunction | None = None,
        **asking: Unpack[Asking],
    ) -> Recommendations:
        """How any item, or several, fits a user or some wishes, with `recommend`'s score.

        With `scorer`, the scores, drivers and counterfactuals are that function's.
        """
        engine, request, options = self._question(asking)
        person, ids = engine.person(as_id(user), request), as_texts(item)
        items = np.array([*map(engine.snapshot.catalogue.items.position, ids)], int)
        if scorer:
            return engine.explain_theirs(person, ids, options, scorer)
        return engine.explain(person, items, options)

    def explain_lists(
        self,
        lists: TableSource,
        user: Id | None = None,
        *,
        scorer: ScoringFunction | None = None,
        **asking: Unpack[Asking],
    ) -> Iterator[Recommendations]:
        """Another recommender's lists (user_id, item_id, rank), each in its own order.

        `user` picks one list, or says whose it is where the table names no user.
        """
        return self._for_their_lists(lists, as_texts(user), scorer, asking).answers()

    def why_not(
        self, item: Id, user: Id | None = None, **asking: Unpack[Asking]
    ) -> Recommendations:
        """Why `recommend` leaves an item out, and the nearest one that it could list."""
        engine, request, options = self._question(asking)
        position = engine.snapshot.catalogue.items.position(str(item).strip())
        return engine.why_not(engine.person(as_id(user), request), position, options)

    def _for_users(self, users: list[str] | None, asking: Asking) -> Questions:
        engine, request, options = self._question(asking)
        if not len(known := engine.snapshot.users):
            raise KgrecError("The project has no users. Build it with --interactions or --wishes.")
        ids = list(known) if users is None else [known[known.position(id_)] for id_ in users]
        return Questions(engine, request, options, ForUsers(), pl.DataFrame({"user": ids}))

    def _for_texts(self, queries: TableSource, asking: Asking) -> Questions:
        from kgrec.kg.ingest.documents import read_queries
        from kgrec.workflows.answering.text_engine import text_model

        rows = read_queries(queries, self._open()[0].config.tables)
        answer = ForTexts(text_model(asking))
        return Questions(*self._question(asking | {"model": None}), answer, rows)

    def _for_their_lists(
        self, lists: TableSource, users: list[str], scorer: ScoringFunction | None, asking: Asking
    ) -> Questions:
        engine, request, options = self._question(asking)
        name, rows = read_lists(lists, engine.artefacts.config.tables)
        if scorer is None and options.counterfactuals:
            raise KgrecError(
                "Counterfactuals need the other model's scores. Give `scorer` in Python."
            )
        answer = ForTheirLists(name, "n" in asking, scorer)
        return Questions(engine, request, options, answer, whole_lists(name, rows, users))
