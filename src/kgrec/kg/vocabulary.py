"""The one place where ids become positions in arrays."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from kgrec.errors import KgrecError, suggest

_IRI = re.compile(r"https?://|urn:")
_WHOLE = re.compile(r"(-?(?:0|[1-9][0-9]*))(\.0)?")


class Vocabulary:
    """Distinct text ids in a fixed order. `noun` names them in errors."""

    def __init__(self, ids: Sequence[str], noun: str) -> None:
        self._ids = ids
        self.noun = noun

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id_: position for position, id_ in enumerate(self._ids)}

    def find(self, id_: str) -> int | None:
        """An id that is an IRI may be given by its last part, if no other has the same.

        7 and 7.0 stand for each other, where only one of them is an id.
        """
        if id_ in self._positions:
            return self._positions[id_]
        if whole := _WHOLE.fullmatch(id_):
            twin = whole[1] if whole[2] else f"{id_}.0"
            if twin in self._positions:
                return self._positions[twin]
        found = self._by_ending.get(id_, ())
        return self._positions[found[0]] if len(found) == 1 else None

    def position(self, id_: str) -> int:
        if (position := self.find(id_)) is None:
            near = suggest(id_, self._by_ending.get(id_) or self._ids)
            raise KgrecError(f"There is no {self.noun} {id_!r}. {near}")
        return position

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        endings: dict[str, list[str]] = {}
        for id_ in filter(_IRI.match, self._ids):
            endings.setdefault(re.split("[/#:]", id_)[-1], []).append(id_)
        return endings

    def __contains__(self, id_: str) -> bool:
        return id_ in self._positions

    def __getitem__(self, position: int) -> str:
        return self._ids[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
