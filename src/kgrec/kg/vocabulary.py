"""From an id to its position in the arrays, and back. `ingest.ids` does it for whole columns."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from kgrec.errors import KgrecError, suggest

_IRI = re.compile(r"https?://|urn:")
_WHOLE = re.compile(r"(-?(?:0|[1-9][0-9]*))(\.0)?")
# Indexing the ids costs about as much as reading through them this often.
_SCANS = 20


class Vocabulary:
    """Distinct text ids in a fixed order. `noun` names them in errors."""

    def __init__(self, ids: Sequence[str], noun: str) -> None:
        self._ids = ids
        self.noun = noun
        self._scans = 0

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id_: position for position, id_ in enumerate(self._ids)}

    def exact(self, id_: str) -> int | None:
        """A single question needs an id or two, which doesn't pay for indexing a million."""
        if self._scans >= _SCANS:
            return self._positions.get(id_)
        self._scans += 1
        try:
            return self._ids.index(id_)
        except ValueError:
            return None

    def find(self, id_: str) -> int | None:
        """An id that is an IRI may be given by its last part, if no other has the same.

        7 and 7.0 stand for each other, where only one of them is an id.
        """
        position = self.exact(id_)
        if position is None and (whole := _WHOLE.fullmatch(id_)):
            position = self.exact(whole[1] if whole[2] else f"{id_}.0")
        if position is None and len(found := self._by_ending.get(id_, [])) == 1:
            position = self.exact(found[0])
        return position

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
        return self.exact(id_) is not None

    def __getitem__(self, position: int) -> str:
        return self._ids[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
