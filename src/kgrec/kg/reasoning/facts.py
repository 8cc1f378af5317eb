"""Numbered facts, held in sorted arrays that joins can search."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from kgrec.arrays import Mask, Positions

# Facts are grouped by predicate, and those of rdf:type by class as well.
Group = tuple[int, int]
NO_CLASS = -1
_LOW_HALF = (1 << 32) - 1


def pack(high: Positions, low: Positions) -> Positions:
    return (high.astype(np.int64) << 32) | low


def unpack(pairs: Positions) -> tuple[Positions, Positions]:
    return (pairs >> 32).astype(np.int32), (pairs & _LOW_HALF).astype(np.int32)


def first_of_each(keys: Positions) -> Positions:
    """Where each distinct key first occurs, in order of key."""
    order = keys.argsort(kind="stable")
    ordered = keys[order]
    first = np.ones(len(keys), dtype=bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return order[first]


def split_by_group(
    predicates: Positions, objects: Positions, type_number: int
) -> Iterator[tuple[Group, Positions]]:
    """Each group, with the places of its facts."""
    if not len(predicates):
        return
    keys = pack(predicates, np.where(predicates == type_number, objects + 1, 0))
    order = keys.argsort(kind="stable")
    starts = [0, *(np.flatnonzero(np.diff(keys[order])) + 1).tolist()]
    for start, end in zip(starts, [*starts[1:], len(keys)], strict=True):
        key = int(keys[order[start]])
        yield (key >> 32, (key & _LOW_HALF) - 1), order[start:end]


class Relation:
    """One group's facts: sorted (subject, object) pairs, and the row number of each."""

    def __init__(self, pairs: Positions, rows: Positions) -> None:
        self.pairs = pairs
        self.rows = rows

    def __len__(self) -> int:
        return len(self.pairs)

    @classmethod
    def sorting(cls, pairs: Positions, rows: Positions) -> "Relation":
        order = pairs.argsort(kind="stable")  # linear when merging sorted runs
        return cls(pairs[order], rows[order])

    def merged(self, other: "Relation") -> "Relation":
        return self.sorting(
            np.concatenate([self.pairs, other.pairs]), np.concatenate([self.rows, other.rows])
        )

    def find(self, pairs: Positions) -> tuple[Positions, Mask]:
        places = np.minimum(self.pairs.searchsorted(pairs), len(self) - 1)
        return places, self.pairs[places] == pairs

    def spans(self, subjects: Positions) -> tuple[Positions, Positions]:
        """Where each subject's facts start, and how many they are."""
        lowest = subjects.astype(np.int64) << 32
        starts = self.pairs.searchsorted(lowest)
        return starts, self.pairs.searchsorted(lowest + (1 << 32)) - starts

    @cached_property
    def reversed(self) -> "Relation":
        subjects, objects = unpack(self.pairs)
        return self.sorting(pack(objects, subjects), self.rows)


class Facts:
    """A set of facts, by group."""

    def __init__(self) -> None:
        self.groups: dict[Group, Relation] = {}

    def add(self, group: Group, relation: Relation) -> None:
        known = self.groups.get(group)
        self.groups[group] = relation if known is None else known.merged(relation)

    def matching(self, predicate: int | None, of_class: int | None) -> dict[Group, Relation]:
        """The groups that fit; None fits any."""
        if predicate is not None and of_class is not None:
            relation = self.groups.get((predicate, of_class))
            return {} if relation is None else {(predicate, of_class): relation}
        return {
            group: relation
            for group, relation in self.groups.items()
            if predicate in (None, group[0])
        }
