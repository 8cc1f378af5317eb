"""Whom a list is for."""

from dataclasses import dataclass, field
from functools import cached_property

from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import History
from kgrec.match.preferences import Membership, Preference
from kgrec.match.tastes import infer_tastes

# With stated wishes, a few tastes fill in what the person didn't speak of.
_MOST_PREFERENCES = 6


@dataclass(frozen=True, eq=False)
class Person:
    catalogue: Catalogue = field(repr=False)
    history: History
    stated: tuple[Preference, ...] = ()
    user_id: str | None = None
    position: int | None = None
    """Among the log's users."""
    said_liked: bool = False
    """Whether every positive item was rated or named as liked, and not just viewed or bought."""

    @property
    def wishes(self) -> list[Preference]:
        return [preference for preference in self.stated if not preference.required]

    @property
    def requirements(self) -> list[Preference]:
        return [preference for preference in self.stated if preference.required]

    @cached_property
    def tastes(self) -> tuple[Preference, ...]:
        """Inferred from the history, on attributes that the person said nothing about."""
        spoken_of = {preference.attribute.name for preference in self.stated}
        for preference in self.stated:
            if isinstance(preference, Membership):
                spoken_of.update(preference.attribute.depends_on)
        room = _MOST_PREFERENCES - len(self.stated)
        return infer_tastes(self.catalogue, self.history.positives, room, spoken_of)
