"""The one place where ids become positions in arrays."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from kgrec.errors import KgrecError, suggest

_IRI = re.compile(r"https?://|urn:")


class Vocabulary:
    """Distinct text ids in a fixed order. `noun` names them in errors."""

    def __init__(self, ids: Sequence[str], noun: str) -> None:
        self._ids = ids
        self.noun = noun

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id_: position for position, id_ in enumerate(self._ids)}

    def position(self, id_: str) -> int:
        """An id that is an IRI may be given by its last part, if no other has the same."""
        if id_ in self._positions:
            return self._positions[id_]
        endings = f"/{id_}", f"#{id_}", f":{id_}"
        found = [full for full in self._ids if full.endswith(endings) and _IRI.match(full)]
        if len(found) != 1:
            raise KgrecError(f"There is no {self.noun} {id_!r}. {suggest(id_, found or self._ids)}")
        return self._positions[found[0]]

    def __contains__(self, id_: str) -> bool:
        return id_ in self._positions

    def __getitem__(self, position: int) -> str:
        return self._ids[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
