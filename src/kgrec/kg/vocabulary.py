"""The one place where ids become positions in arrays."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from kgrec.errors import KgrecError, suggest


class Vocabulary:
    """Distinct text ids in a fixed order. `noun` names them in errors."""

    def __init__(self, ids: Sequence[str], noun: str) -> None:
        self._ids = ids
        self.noun = noun

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id_: position for position, id_ in enumerate(self._ids)}

    def position(self, id_: str) -> int:
        if id_ not in self._positions:
            raise KgrecError(f"There is no {self.noun} {id_!r}. {suggest(id_, self._ids)}")
        return self._positions[id_]

    def __contains__(self, id_: str) -> bool:
        return id_ in self._positions

    def __getitem__(self, position: int) -> str:
        return self._ids[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
