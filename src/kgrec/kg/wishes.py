"""The stored wishes, which stay in columns until a user's are asked for."""

from collections.abc import Iterator, Mapping

import polars as pl

from kgrec.kg.vocabulary import Vocabulary


class Wishes(Mapping[str, list[tuple[str, bool]]]):
    """By user id: each expression, and whether it is required."""

    def __init__(self, table: pl.DataFrame) -> None:
        self._by_user = table.group_by("user", maintain_order=True).agg("expression", "required")
        self._users = Vocabulary(self._by_user["user"].to_list(), "user")

    def __getitem__(self, user: str) -> list[tuple[str, bool]]:
        if (row := self._users.exact(user)) is None:
            raise KeyError(user)
        _, expressions, are_required = self._by_user.row(row)
        return list(zip(expressions, are_required, strict=True))

    def __iter__(self) -> Iterator[str]:
        return iter(self._users)

    def __len__(self) -> int:
        return len(self._users)
