"""Laying changed and new items over an earlier catalogue.

Items and category values are only ever appended, so a model that was trained on the earlier
catalogue still fits. A sold item keeps its values, since it still tells of its buyers' taste.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Positions
from kgrec.errors import KgrecError
from kgrec.kg.catalogue import (
    Attribute,
    Catalogue,
    CategoryAttribute,
    ItemClass,
    NumberAttribute,
    TextAttribute,
)
from kgrec.kg.tables.quantities import tidy
from kgrec.kg.vocabulary import Vocabulary
from kgrec.ontology.names import value_key
from kgrec.ontology.units import unit_key

_Kind = TypeVar("_Kind", bound=Attribute)


def merge_catalogues(earlier: Catalogue, changed: Catalogue, ids: Sequence[str]) -> Catalogue:
    """`ids` are the earlier ones and then the new."""
    for name, attribute in changed.attributes.items():
        if type(earlier.attributes.get(name, attribute)) is not type(attribute):
            raise KgrecError(
                f"{name} is now another kind of attribute than before. Keep its role in "
                "kgrec.toml, or start afresh with `kgrec build-kg` and all the files."
            )
    items = Vocabulary(ids, "item")
    merger = _Merger(len(ids), np.array([items.position(id_) for id_ in changed.items], int))

    def pairs(group: str) -> list[tuple[Any, Any]]:
        old, new = ({a.name: a for a in getattr(c, group)} for c in (earlier, changed))
        return [(old.get(name), new.get(name)) for name in old | new]

    return replace(
        changed,
        items=items,
        titles=merger.listed(earlier.titles, changed.titles),
        nodes=merger.listed(earlier.nodes, changed.nodes),
        numbers=tuple(merger.number(*pair) for pair in pairs("numbers")),
        categories=tuple(merger.category(*pair) for pair in pairs("categories")),
        texts=tuple(merger.text(*pair) for pair in pairs("texts")),
        classes=tuple(merger.item_class(*pair) for pair in pairs("classes")),
    )


class _Merger:
    """An attribute that only one side has is None on the other, and unknown for its items."""

    def __init__(self, count: int, changed: Positions) -> None:
        self._count, self._changed = count, changed

    def _laid_over(self, old: Any, new: Any, unknown: Any, dtype: type) -> Any:
        merged: Any = np.full(self._count, unknown, dtype)
        if old is not None:
            merged[: len(old)] = old
        merged[self._changed] = unknown if new is None else new
        return merged

    def listed(self, old: Sequence[Any] | None, new: Sequence[Any] | None) -> list[Any]:
        return list(self._laid_over(old, new, None, object))

    def text(self, old: TextAttribute | None, new: TextAttribute | None) -> TextAttribute:
        return replace(
            _either(new, old),
            texts=self.listed(old.texts if old else None, new.texts if new else None),
        )

    def item_class(self, old: ItemClass | None, new: ItemClass | None) -> ItemClass:
        members = self._laid_over(old and old.members, new and new.members, False, bool)
        return replace(_either(new, old), members=members)

    def number(self, old: NumberAttribute | None, new: NumberAttribute | None) -> NumberAttribute:
        figures, described = new.values if new else None, _either(new, old)
        if old and new and old.unit and new.unit != old.unit:
            # Stored wishes and the model's bins are in the earlier unit.
            factor = old.conversions.get(unit_key(new.unit or ""))
            if not factor:
                raise KgrecError(
                    f"{old.name} was in {old.unit}, and is now in {new.unit or 'no stated unit'}. "
                    "Set the column's unit in kgrec.toml, or start afresh with `kgrec build-kg`."
                )
            figures, described = np.array([tidy(value * factor) for value in new.values]), old
        return replace(
            described, values=self._laid_over(old and old.values, figures, np.nan, float)
        )

    def category(
        self, old: CategoryAttribute | None, new: CategoryAttribute | None
    ) -> CategoryAttribute:
        labels = list(old.values) if old else []
        rows, columns = [np.empty(0, int)], [np.empty(0, int)]
        if old:
            items, values = old.members.nonzero()
            kept = ~np.isin(items, self._changed)
            rows.append(items[kept])
            columns.append(values[kept])
        if new:
            known = {value_key(label): place for place, label in enumerate(labels)}
            places = []
            for label in new.values:
                places.append(known.setdefault(value_key(label), len(labels)))
                labels[places[-1] : places[-1] + 1] = [label]
            items, values = new.members.nonzero()
            rows.append(self._changed[items])
            columns.append(np.array(places, int)[values])
        at = np.concatenate(rows), np.concatenate(columns)
        members = csr_array(
            (np.ones(len(at[0]), np.float32), at), (self._count, len(labels))
        ).sign()
        members.sort_indices()
        return replace(
            _either(new, old),
            values=labels,
            members=members,
            names_items=any(a.names_items for a in (old, new) if a),
        )


def _either(first: _Kind | None, second: _Kind | None) -> _Kind:
    found = first or second
    assert found is not None
    return found
