"""The methods of `Project` that recommend and explain."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.ids import spelled_as
from kgrec.kg.ingest.lists import read_lists, repeat_notes
from kgrec.kg.tables.reader import TableSource
from kgrec.recsys.by_function import ScoringFunction
from kgrec.templates.results import Recommendations
from kgrec.workflows.arguments import Asking, Id, as_id, as_texts
from kgrec.workflows.opened import OpenedProject

if TYPE_CHECKING:
    from kgrec.workflows.text_engine import TextEngine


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
            from kgrec.workflows.text_engine import titled

            if user is not None:
                raise KgrecError("A list is for a user or for a text. Drop --user or --text.")
            query = None, titled(text)
            return next(self._text_engine(asking).recommend([query]))
        engine, request, options = self._question(asking)
        return next(engine.recommend([engine.person(as_id(user), request)], options))

    def recommend_all(self, **asking: Unpack[Asking]) -> Iterator[Recommendations]:
        """What `recommend` gives each user, made in batches as it is read."""
        engine, request, options = self._question(asking)
        if not len(users := engine.snapshot.users):
            raise KgrecError("The project has no users. Build it with --interactions or --wishes.")
        return engine.recommend((engine.person(user, request) for user in users), options)

    def recommend_queries(
        self, queries: TableSource, **asking: Unpack[Asking]
    ) -> Iterator[Recommendations]:
        """A list for each row of id, and any of title, abstract, keywords and text."""
        from kgrec.kg.ingest.documents import read_queries

        rows = read_queries(queries, self._open()[0].config.tables).iter_rows()
        texts = ((id_, (title, body)) for id_, title, body in rows)
        return self._text_engine(asking).recommend(texts)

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
        engine, request, options = self._question(asking)
        name, rows = read_lists(lists, self._open()[0].config.tables)
        if scorer is None and options.counterfactuals:
            raise KgrecError(
                "Counterfactuals need the other model's scores. Give `scorer` in Python."
            )
        by_user = rows.with_columns(rows["user"].fill_null(as_id(user) or "")).group_by(
            "user", maintain_order=True
        )
        lists_of = {id_: part for (id_,), part in by_user}
        wanted = list(lists_of) if user is None else as_texts(user)
        wanted = spelled_as(pl.Series(wanted), pl.Series(list(lists_of))).to_list()
        chosen = [(id_ or None, lists_of[id_]) for id_ in wanted if id_ in lists_of]
        if not chosen:
            raise KgrecError(
                f"{name} has no list for user {user!r}. Leave the user out to explain all."
            )
        users = engine.snapshot.users

        def explained(id_: str | None, part: pl.DataFrame) -> Recommendations:
            ids = part.sort("order", "line")["item"].to_list()
            is_known = id_ is None or users.find(id_) is not None
            person = engine.person(id_ if is_known else None, request)
            own = options if "n" in asking else replace(options, n=len(ids))
            result = engine.explain_theirs(person, ids, own, scorer)
            result = replace(result, notes=(*result.notes, *repeat_notes(name, part)))
            stranger = f"The project has no user {id_}, so no history or stored wish could be used."
            return (
                result
                if is_known
                else replace(result, user_id=id_, notes=(*result.notes, stranger))
            )

        return (explained(id_, part) for id_, part in chosen)

    def why_not(
        self, item: Id, user: Id | None = None, **asking: Unpack[Asking]
    ) -> Recommendations:
        """Why `recommend` leaves an item out, and the nearest one that it could list."""
        engine, request, options = self._question(asking)
        position = engine.snapshot.catalogue.items.position(str(item).strip())
        return engine.why_not(engine.person(as_id(user), request), position, options)

    def _text_engine(self, asking: Asking) -> "TextEngine":
        from kgrec.workflows.text_engine import TextEngine, text_model

        model = text_model(asking)
        return TextEngine(*self._question(asking | {"model": None}), model)
