"""The ways in which a rule's body holds, as a table that grows by one atom at a time."""

from dataclasses import dataclass, field

import numpy as np

from kgrec.arrays import Mask, Positions
from kgrec.kg.reasoning.dictionary import Dictionary
from kgrec.kg.reasoning.facts import Group, Relation, pack, unpack
from kgrec.ontology.rules.rule import is_variable
from kgrec.ontology.terms import Triple

# About 4 GB of working arrays.
MAX_MATCHES = 60_000_000


class TooManyMatchesError(Exception):
    pass


@dataclass
class Matches:
    """A column of terms for each variable, and of fact rows for each atom joined so far."""

    terms: Dictionary
    count: int = 1
    bindings: dict[str, Positions] = field(default_factory=dict)
    premises: dict[int, Positions] = field(default_factory=dict)

    def knows(self, term: str) -> bool:
        return term in self.bindings or not is_variable(term)

    def column(self, term: str) -> Positions:
        if is_variable(term):
            return self.bindings[term]
        return np.full(self.count, self.terms[term], dtype=np.int32)

    def take(self, places: Positions) -> "Matches":
        return Matches(
            self.terms,
            len(places),
            {name: column[places] for name, column in self.bindings.items()},
            {atom: rows[places] for atom, rows in self.premises.items()},
        )

    def where(self, keep: Mask) -> "Matches":
        return self if keep.all() else self.take(keep.nonzero()[0])

    def joined(self, position: int, atom: Triple, relations: dict[Group, Relation]) -> "Matches":
        """Extends each match by every fact that fits the atom at `position` in the body."""
        subject, predicate, value = atom
        subjects = self.column(subject) if self.knows(subject) else None
        objects = self.column(value) if self.knows(value) else None
        parts = []
        for (number, of_class), relation in relations.items():
            among = None
            if predicate in self.bindings:
                among = (self.bindings[predicate] == number).nonzero()[0]
            elif of_class >= 0 and objects is not None and is_variable(value):
                among = (objects == of_class).nonzero()[0]
            if among is None:
                left, *found = _look_up(relation, self.count, subjects, objects)
            elif len(among):
                ends = [None if end is None else end[among] for end in (subjects, objects)]
                left, *found = _look_up(relation, len(among), *ends)
                left = among[left]
            else:
                continue
            parts.append([left, *found, np.full(len(left), number, dtype=np.int32)])
        if not parts:
            return Matches(self.terms, 0)
        left, rows, found_subjects, found_objects, predicates = (
            parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        )
        result = self.take(left)
        result.premises[position] = rows
        agrees = []
        for term, column in zip(atom, (found_subjects, predicates, found_objects), strict=True):
            if not result.knows(term):
                result.bindings[term] = column
            elif not self.knows(term):  # the same variable twice in one atom
                agrees.append(result.bindings[term] == column)
        return result.where(np.logical_and.reduce(agrees)) if agrees else result


def _look_up(
    relation: Relation, count: int, subjects: Positions | None, objects: Positions | None
) -> tuple[Positions, Positions, Positions, Positions]:
    """For each fact that fits one of `count` questions: which one, its row, subject and object."""
    if subjects is None and objects is not None:
        left, rows, found_objects, found = _look_up(relation.reversed, count, objects, None)
        return left, rows, found, found_objects
    if subjects is not None and objects is not None:
        places, present = relation.find(pack(subjects, objects))
        left = present.nonzero()[0]
        return left, relation.rows[places[left]], subjects[left], objects[left]
    if subjects is None and count == 1:
        return np.zeros(len(relation), dtype=np.intp), relation.rows, *unpack(relation.pairs)
    if subjects is not None:
        starts, counts = relation.spans(subjects)
    else:
        starts, counts = np.zeros(count, dtype=np.intp), np.full(count, len(relation))
    ends = counts.cumsum()
    if ends[-1] > MAX_MATCHES:
        raise TooManyMatchesError
    left = np.arange(count).repeat(counts)
    places = np.arange(ends[-1]) + (starts + counts - ends)[left]
    return left, relation.rows[places], *unpack(relation.pairs[places])
