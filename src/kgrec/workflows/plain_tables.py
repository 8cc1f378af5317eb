"""A snapshot as the plain tables that the checker of explanations reads."""

import math
from collections import defaultdict

from kgrec.evaluation.explanations.checker.tables import Cell, Column, Event, Tables, Wish
from kgrec.kg.catalogue import Attribute, Catalogue, CategoryAttribute, ItemClass
from kgrec.kg.snapshot import Snapshot
from kgrec.match.preferences import Choice, Phrase, Preference, Range


def plain_tables(snapshot: Snapshot) -> Tables:
    catalogue, ids = snapshot.catalogue, list(snapshot.catalogue.items)
    return Tables(
        titles=dict(zip(ids, catalogue.titles, strict=True)),
        values={
            name: dict(zip(ids, cells, strict=True)) for name, cells in _cells(catalogue).items()
        },
        columns={name: _column(attribute) for name, attribute in catalogue.attributes.items()},
        log=_log(snapshot, ids),
        reviews={id_: snapshot.reviews_of(item) for item, id_ in enumerate(ids)},
        sold={id_ for id_, is_on in zip(ids, catalogue.on_offer, strict=True) if not is_on},
        negations=catalogue.negations,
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
    items = range(len(catalogue))
    cells: dict[str, list[Cell]] = {"title": list(catalogue.titles)}
    cells |= {text.name: list(text.texts) for text in catalogue.texts}
    for number in catalogue.numbers:
        cells[number.name] = [None if math.isnan(v) else v for v in number.values.tolist()]
    for category in catalogue.categories:
        cells[category.name] = [
            tuple(category.values[value] for value in category.of_item(item).tolist()) or None
            for item in items
        ]

    def is_understood(name: str, item: int) -> bool:
        attribute, cell = (
            catalogue.attributes.get(name),
            cells[name][item] if name in cells else None,
        )
        if isinstance(attribute, CategoryAttribute) and attribute.has_tree:
            return isinstance(cell, tuple) and any(label in attribute.kinds for label in cell)
        return cell is not None

    def membership(class_: ItemClass, item: int) -> bool | None:
        is_member = bool(class_.members[item])
        is_decided = is_member or all(is_understood(name, item) for name in class_.depends_on)
        return is_member if is_decided else None

    return cells | {c.name: [membership(c, item) for item in items] for c in catalogue.classes}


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


def _log(snapshot: Snapshot, ids: list[str]) -> dict[str, dict[str, Event]]:
    log, users = snapshot.interactions, list(snapshot.users)
    columns = (c.tolist() for c in (log.users, log.items, log.positive, log.ratings, log.times))
    by_user: dict[str, dict[str, Event]] = defaultdict(dict)
    for user, item, positive, rating, time in zip(*columns, strict=True):
        event = Event(positive, not math.isnan(rating), None if math.isnan(time) else time)
        by_user[users[user]][ids[item]] = event
    return dict(by_user)
