"""The methods of `Project` that say what it holds, for forms and pickers."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from kgrec.errors import KgrecError, NotFoundError
from kgrec.explain.styles.styles import STYLE_NAMES
from kgrec.kg.catalogue import Attribute, CategoryAttribute, ItemClass, NumberAttribute
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.vocabulary import Vocabulary
from kgrec.recsys.models import MODEL_NAMES
from kgrec.templates.records import Record
from kgrec.workflows.answering.item_facts import item_facts
from kgrec.workflows.answering.people import Request
from kgrec.workflows.answering.readings import readings
from kgrec.workflows.api.arguments import Id, as_id, as_texts
from kgrec.workflows.api.opened import OpenedProject
from kgrec.workflows.learnt.eper import EperModels
from kgrec.workflows.learnt.stand_ins import StandInArtefacts
from kgrec.workflows.learnt.stored_artefacts import lacks_rating_factors

_COMMONEST = 50
_RECENT = 10
_STYLES_WITH_FACTORS = {"user-based", "item-based", "hybrid-peer-user", "hybrid-self-user"}
_SEARCHED: "WeakKeyDictionary[Vocabulary, pl.DataFrame]" = WeakKeyDictionary()


class BrowsingApi(OpenedProject):
    @property
    def snapshot_id(self) -> str:
        """Names the build or update that is in use."""
        return self._open()[0].snapshot.folder.name

    def describe(self) -> Record:
        """The attributes that wishes can name, and the options that work without training."""
        engine = self._question({})[0]
        artefacts, snapshot = engine.artefacts, engine.snapshot
        catalogue = snapshot.catalogue
        has_factors = isinstance(artefacts, StandInArtefacts) or not lacks_rating_factors(artefacts)
        withheld = () if has_factors else _STYLES_WITH_FACTORS
        return {
            "noun": catalogue.noun,
            "counts": {
                "items": len(catalogue),
                "available": int(catalogue.on_offer.sum()),
                "users": len(snapshot.users),
                "interactions": len(snapshot.interactions),
            },
            "attributes": [_described(a, snapshot) for a in catalogue.attributes.values()],
            "tones": engine.toning.names(),
            "styles": [name for name in STYLE_NAMES if name not in withheld],
            "models": [name for name in MODEL_NAMES if artefacts.trained_on(name)],
            "text_queries": bool(snapshot.documents_digest),
            "eper": self._has_eper(),
        }

    def find_users(self, query: str = "", limit: int = 20) -> Record:
        """The users whose id holds each word of the query, the closest first, and their `total`."""
        snapshot = self._open()[0].snapshot
        found, offsets = _search(snapshot.users, None, query), snapshot.interactions.offsets
        users = [
            {"user_id": snapshot.users[at], "interactions": int(offsets[at + 1] - offsets[at])}
            for at in found.head(limit)
        ]
        return {"users": users, "total": len(found)}

    def find_items(self, query: str = "", limit: int = 20) -> Record:
        """The items, sold or not, whose id or title holds each word of the query, and `total`."""
        snapshot = self._open()[0].snapshot
        found = _search(snapshot.catalogue.items, snapshot.catalogue.titles, query)
        return {"items": [_item(snapshot, at) for at in found.head(limit)], "total": len(found)}

    def profile(self, user: Id) -> Record:
        """A user's stored wishes, and the latest items of their history, newest first."""
        snapshot = self._open()[0].snapshot
        position = _user_position(snapshot, user)
        id_, history = snapshot.users[position], snapshot.interactions.history(position)
        columns = history.items, history.ratings, history.positive
        recent = zip(*(column[::-1][:_RECENT].tolist() for column in columns), strict=True)
        return {
            "user_id": id_,
            "wishes": [
                {"expression": expression, "required": required}
                for expression, required in snapshot.wishes.get(id_, ())
            ],
            "interactions": len(history.items),
            "history": [
                _item(snapshot, item)
                | {"rating": None if np.isnan(rating) else rating, "positive": positive}
                for item, rating, positive in recent
            ],
        }

    def item_facts(self, items: Id | Iterable[Id]) -> list[Record]:
        """Each item's title, and up to 20 known values in words. Unknown ids are left out."""
        catalogue = self._open()[0].snapshot.catalogue
        found = ((id_, catalogue.items.find(id_)) for id_ in as_texts(items))
        return [{"item_id": id_} | item_facts(catalogue, at) for id_, at in found if at is not None]

    def read_wishes(
        self, user: Id | None = None, *, wish: Iterable[str] = (), require: Iterable[str] = ()
    ) -> Record:
        """How each expression is read, and which of the user's stored wishes they replace.

        One that can't be read has a `problem`. An unknown user has no stored wishes.
        """
        snapshot = self._open()[0].snapshot
        position = snapshot.users.find(as_id(user) or "")
        stored = () if position is None else snapshot.wishes.get(snapshot.users[position], ())
        return readings(snapshot.catalogue, Request(as_texts(wish), as_texts(require)), stored)

    def check_ids(self, user: Id | None = None, items: Iterable[Id] = ()) -> None:
        """Raises `NotFoundError` for the first that the project lacks."""
        snapshot = self._open()[0].snapshot
        if user is not None:
            _user_position(snapshot, user)
        try:
            for id_ in as_texts(items):
                snapshot.catalogue.items.position(id_)
        except KgrecError as error:
            raise NotFoundError(str(error)) from None

    def _has_eper(self) -> bool:
        with suppress(KgrecError):
            return EperModels(self._open()[0]).current().exists()
        return False


def _user_position(snapshot: Snapshot, user: Id) -> int:
    """No near id is suggested, since a site may pass the message on to a visitor."""
    if (position := snapshot.users.find(as_id(user) or "")) is None:
        raise NotFoundError(f"There is no user {user!r}. Check the id, or ask with no user.")
    return position


def _item(snapshot: Snapshot, item: int) -> Record:
    catalogue = snapshot.catalogue
    return {
        "item_id": catalogue.items[item],
        "title": catalogue.titles[item],
        "available": bool(catalogue.on_offer[item]),
    }


def _search(ids: Vocabulary, titles: Iterable[str] | None, query: str) -> pl.Series:
    """Positions: the id itself, then ids that start with the query, and then the rest."""
    if ids not in _SEARCHED:
        id_ = pl.Series("id", list(ids), pl.String).str.to_lowercase()
        text = id_ + " " + pl.Series(titles, dtype=pl.String).str.to_lowercase() if titles else id_
        _SEARCHED[ids] = pl.DataFrame({"id": id_, "text": text}).with_row_index()
    rows, wanted = _SEARCHED[ids], query.strip().lower()
    if not wanted:
        return rows["index"]
    for word in dict.fromkeys(wanted.split()):
        rows = rows.filter(pl.col("text").str.contains(word, literal=True))
    index, same, starts = rows["index"], rows["id"] == wanted, rows["id"].str.starts_with(wanted)
    return pl.concat([index.filter(each) for each in (same, starts & ~same, ~starts)])


def _described(attribute: Attribute, snapshot: Snapshot) -> Record:
    on_offer = snapshot.catalogue.on_offer
    own: dict[str, Any] = {"kind": "text"}
    if isinstance(attribute, NumberAttribute):
        known = attribute.sorted_values
        low, high = known[[0, -1]].tolist() if len(known) else (None, None)
        own = {"kind": "number", "unit": attribute.unit, "better": attribute.better}
        own |= {"min": low, "max": high}
    elif isinstance(attribute, CategoryAttribute):
        counts = attribute.members.T @ on_offer.astype(float)
        commonest = np.argsort(-counts, kind="stable")[:_COMMONEST]
        values = [attribute.values[at] for at in commonest if counts[at]]
        own = {"kind": "category", "values": values, "distinct": int(np.count_nonzero(counts))}
    elif isinstance(attribute, ItemClass):
        own = {"kind": "class", "count": int((attribute.members & on_offer).sum())}
    return {"name": attribute.name, "label": attribute.label, "unit": None, "better": None} | own
