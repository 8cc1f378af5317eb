"""From a user's id and a request to the person whom a list is for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from kgrec.arrays import Positions
from kgrec.errors import KgrecError
from kgrec.kg.interactions import History, Interactions
from kgrec.kg.snapshot import Snapshot
from kgrec.match.expressions import WishParser, combine
from kgrec.match.person import Person
from kgrec.match.preferences import Preference


@dataclass(frozen=True)
class Request:
    """What a question adds to what is stored about its user."""

    wishes: Sequence[str] = ()
    requirements: Sequence[str] = ()
    liked: Sequence[str] = ()


class People:
    def __init__(self, snapshot: Snapshot, log: Interactions) -> None:
        self._snapshot, self._catalogue, self._log = snapshot, snapshot.catalogue, log
        self._parser = WishParser(self._catalogue)

    def person(self, user_id: str | None, request: Request) -> Person:
        position = None if user_id is None else self._snapshot.users.position(user_id)
        user_id = None if position is None else self._snapshot.users[position]
        history = self._log.history(position)
        named = np.array([*dict.fromkeys(map(self._catalogue.items.position, request.liked))], int)
        logged = (
            history.positive & ~np.isin(history.items, named) if len(named) else history.positive
        )
        said_liked = not np.isnan(history.ratings[logged]).any()
        if len(named):
            history = _with_liked(history, named)
        stated = self._stated(self._snapshot.wishes.get(user_id or "", ()), request)
        return Person(self._catalogue, history, stated, user_id, position, said_liked)

    def _stated(
        self, stored: Iterable[tuple[str, bool]], request: Request
    ) -> tuple[Preference, ...]:
        """A wish in the request replaces the stored wishes on its attribute. Limits all hold."""
        asked = [self._parser.parse(text, True) for text in request.requirements]
        asked += [self._parser.parse(text, False) for text in request.wishes]
        replaced = {preference.attribute.name for preference in asked if not preference.required}
        kept = [self._parser.parse(text, required, True) for text, required in stored]
        kept = [p for p in kept if p.required or p.attribute.name not in replaced]
        asked = [*combine(asked)]
        try:
            return combine(asked + kept)
        except KgrecError:
            # The request contradicts this user's limits. Both hold, so nothing is listed.
            return (*asked, *combine(kept))


def _with_liked(history: History, liked: Positions) -> History:
    """The liked items become the newest, whatever the log said of them."""
    kept = ~np.isin(history.items, liked)
    latest = history.times[-1] if len(history.times) else np.nan
    return History(
        items=np.append(history.items[kept], liked).astype(history.items.dtype),
        ratings=np.append(history.ratings[kept], np.full(len(liked), np.nan)),
        times=np.append(history.times[kept], np.full(len(liked), latest)),
        positive=np.append(history.positive[kept], np.ones(len(liked), bool)),
    )
