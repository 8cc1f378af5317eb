"""A snapshot as the plain tables that the checker of explanations reads."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np

from kgrec.arrays import Positions
from kgrec.evaluation.explanations.checker.tables import Cell, Column, Event, Tables, Wish
from kgrec.kg.catalogue import Attribute, Catalogue, CategoryAttribute, ItemClass
from kgrec.kg.snapshot import Snapshot
from kgrec.match.preferences import Choice, Phrase, Preference, Range

_Value = TypeVar("_Value")


class _Lazy(Mapping[str, _Value]):
    """A value for each id, made from its position when it is asked for."""

    def __init__(self, positions: Mapping[str, int], value_at: Callable[[int], _Value]) -> None:
        self._positions, self._value_at = positions, value_at

    def __getitem__(self, id_: str) -> _Value:
        return self._value_at(self._positions[id_])

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


@dataclass(frozen=True, eq=False, kw_only=True)
class _SnapshotTables(Tables):
    """Reads the log from its columns. As Python objects, each row would take 200 bytes."""

    snapshot: Snapshot
    positions: Mapping[str, int]

    @cached_property
    def audiences(self) -> Mapping[str, Mapping[str, Event]]:
        log, users = self.snapshot.interactions, self.snapshot.users

        def audience(item: int) -> dict[str, Event]:
            rows = np.flatnonzero(log.items == item)
            return {users[log.users[row]]: _event(self.snapshot, row) for row in rows.tolist()}

        return _Lazy(self.positions, cache(audience))

    @cached_property
    def audience_sizes(self) -> list[int]:
        return self._counts_on_offer(self.snapshot.interactions.items)

    @cached_property
    def fan_counts(self) -> list[int]:
        log = self.snapshot.interactions
        return self._counts_on_offer(log.items[log.positive])

    def _counts_on_offer(self, items: Positions) -> list[int]:
        catalogue = self.snapshot.catalogue
        return sorted(np.bincount(items, minlength=len(catalogue))[catalogue.on_offer].tolist())


def plain_tables(snapshot: Snapshot) -> Tables:
    catalogue = snapshot.catalogue
    positions = {id_: item for item, id_ in enumerate(catalogue.items)}
    return _SnapshotTables(
        titles=_Lazy(positions, catalogue.titles.__getitem__),
        values={
            name: _Lazy(positions, cells.__getitem__) for name, cells in _cells(catalogue).items()
        },
        columns={name: _column(attribute) for name, attribute in catalogue.attributes.items()},
        log=_log(snapshot),
        reviews=_Lazy(positions, snapshot.reviews_of),
        sold={catalogue.items[item] for item in np.flatnonzero(~catalogue.on_offer).tolist()},
        negations=catalogue.negations,
        snapshot=snapshot,
        positions=positions,
    )


def plain_wish(preference: Preference) -> Wish:
    name, required = preference.attribute.name, preference.required
    match preference:
        case Range(_, low, high, low_is_strict, high_is_strict):
            return Wish(name, required, low, high, (low_is_strict, high_is_strict))
        case Choice(_, labels, excluded):
            return Wish(name, required, labels=labels, excluded=excluded)
        case Phrase(_, text):
            return Wish(name, required, words=text)
    return Wish(name, required)


def _cells(catalogue: Catalogue) -> dict[str, list[Cell]]:
    cells: dict[str, list[Cell]] = {"title": list(catalogue.titles)}
    cells |= {text.name: list(text.texts) for text in catalogue.texts}
    for number in catalogue.numbers:
        cells[number.name] = [None if math.isnan(v) else v for v in number.values.tolist()]
    cells |= {category.name: _labels(category) for category in catalogue.categories}

    @cache
    def is_understood(name: str) -> list[bool]:
        attribute, column = catalogue.attributes.get(name), cells.get(name, [None] * len(catalogue))
        if isinstance(attribute, CategoryAttribute) and attribute.has_tree:
            kinds = attribute.kinds.keys()
            return [isinstance(cell, tuple) and not kinds.isdisjoint(cell) for cell in column]
        return [cell is not None for cell in column]

    def memberships(class_: ItemClass) -> list[Cell]:
        is_decided = np.ones(len(catalogue), bool)
        for name in class_.depends_on:
            is_decided &= is_understood(name)
        pairs = zip(class_.members.tolist(), is_decided.tolist(), strict=True)
        return [is_member if is_member or decided else None for is_member, decided in pairs]

    return cells | {class_.name: memberships(class_) for class_ in catalogue.classes}


def _labels(category: CategoryAttribute) -> list[Cell]:
    @cache
    def labels(values: tuple[int, ...]) -> Cell:
        return tuple(category.values[value] for value in values) or None

    values, starts = tuple(category.members.indices.tolist()), category.members.indptr.tolist()
    return [labels(values[start:end]) for start, end in pairwise(starts)]


def _column(attribute: Attribute) -> Column:
    terms = [attribute.label, *map(str.strip, (attribute.wording or "").split("{}"))]
    if isinstance(attribute, ItemClass):
        terms += [attribute.phrase, attribute.phrase.removeprefix("classed as ")]
    has_tree = isinstance(attribute, CategoryAttribute) and attribute.has_tree
    kinds = getattr(attribute, "kinds", {}).values() if has_tree else ()
    return Column(
        terms=tuple(filter(None, terms)),
        unit=getattr(attribute, "unit", None),
        broader={kind.label: kind.ancestors for kind in kinds},
        partly={kind.label: kind.related for kind in kinds},
        is_class=isinstance(attribute, ItemClass),
    )


def _log(snapshot: Snapshot) -> Mapping[str, Mapping[str, Event]]:
    log, ids = snapshot.interactions, snapshot.catalogue.items

    def history(user: int) -> dict[str, Event]:
        rows = range(log.offsets[user], log.offsets[user + 1])
        return {ids[log.items[row]]: _event(snapshot, row) for row in rows}

    active = np.flatnonzero(np.diff(log.offsets)).tolist()
    return _Lazy({snapshot.users[user]: user for user in active}, cache(history))


def _event(snapshot: Snapshot, row: int) -> Event:
    log = snapshot.interactions
    is_rated, time = not math.isnan(log.ratings[row]), log.times.item(row)
    return Event(log.positive.item(row), is_rated, None if math.isnan(time) else time)
