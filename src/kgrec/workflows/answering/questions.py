"""Many questions of one kind, as rows that any process can answer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.ids import spelled_as
from kgrec.kg.ingest.lists import repeat_notes
from kgrec.recsys.by_function import ScoringFunction
from kgrec.templates.results import Recommendations
from kgrec.workflows.answering.engine import Engine, Options
from kgrec.workflows.answering.people import Request

Row = tuple[Any, ...]
Answer = Callable[[Engine, Request, Options, Iterable[Row]], Iterator[Recommendations]]


@dataclass(frozen=True, eq=False)
class Questions:
    """`answer`, to be applied to each of `rows` with one request and one set of options."""

    engine: Engine
    request: Request
    options: Options
    answer: Answer
    """Plain data, so that it can be sent to a worker."""
    rows: pl.DataFrame

    def answers(self) -> Iterator[Recommendations]:
        return self.answer(self.engine, self.request, self.options, self.rows.iter_rows())


@dataclass(frozen=True)
class ForUsers:
    """A row is an id."""

    def __call__(
        self, engine: Engine, request: Request, options: Options, rows: Iterable[Row]
    ) -> Iterator[Recommendations]:
        return engine.recommend((engine.person(user, request) for (user,) in rows), options)


@dataclass(frozen=True)
class ForTexts:
    """A row is an id, a title and a body."""

    model: str

    def __call__(
        self, engine: Engine, request: Request, options: Options, rows: Iterable[Row]
    ) -> Iterator[Recommendations]:
        from kgrec.workflows.answering.text_engine import TextEngine

        texts = ((id_, (title, body)) for id_, title, body in rows)
        return TextEngine(engine, request, options, self.model).recommend(texts)


@dataclass(frozen=True)
class ForTheirLists:
    """A row is one of `whole_lists`."""

    table_name: str
    has_length: bool
    """Whether `n` was given. If not, it is each list's own."""
    scorer: ScoringFunction | None

    def __call__(
        self, engine: Engine, request: Request, options: Options, rows: Iterable[Row]
    ) -> Iterator[Recommendations]:
        for user, ids, repeats in rows:
            is_known = not user or engine.snapshot.users.find(user) is not None
            person = engine.person(user if user and is_known else None, request)
            own = options if self.has_length else replace(options, n=len(ids))
            result = engine.explain_theirs(person, ids, own, self.scorer)
            notes = [*result.notes]
            if repeats:
                notes += repeat_notes(self.table_name, pl.DataFrame({"repeats": [repeats]}))
            if not is_known:
                result = replace(result, user_id=user)
                notes.append(
                    f"The project has no user {user}, so no history or stored wish could be used."
                )
            yield replace(result, notes=tuple(notes))


def whole_lists(name: str, rows: pl.DataFrame, users: list[str]) -> pl.DataFrame:
    """From `read_lists`: each `user`, their items in order, and their `repeats`.

    Any `users` pick their lists. The first also owns the rows that name no user.
    """
    lists = (
        rows.with_columns(pl.col("user").fill_null(users[0] if users else ""))
        .group_by("user", maintain_order=True)
        .agg(pl.col("item").sort_by("order", "line"), pl.col("repeats").sum())
    )
    if users:
        wanted = spelled_as(pl.Series(users), lists["user"]).alias("user")
        for user, is_listed in zip(users, wanted.is_in(lists["user"].implode()), strict=True):
            if not is_listed:
                raise KgrecError(
                    f"{name} has no list for user {user!r}. Leave the user out to explain all."
                )
        return wanted.to_frame().join(lists, on="user", maintain_order="left")
    if lists.is_empty():
        raise KgrecError(f"{name} has no lists. Give it rows of user_id, item_id and rank.")
    return lists
