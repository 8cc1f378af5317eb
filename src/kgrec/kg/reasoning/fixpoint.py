"""Runs rules until they add nothing, noting the premises of each new fact.

Evaluation is semi-naive: each round joins only what the last one added. Rounds are breadth-first,
so the first derivation of a fact, which is the one kept, is a shallow one.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from kgrec.arrays import Positions
from kgrec.errors import KgrecError
from kgrec.kg.reasoning.builtins import apply_builtin
from kgrec.kg.reasoning.dictionary import encode
from kgrec.kg.reasoning.facts import (
    NO_CLASS,
    Facts,
    Group,
    Relation,
    first_of_each,
    pack,
    split_by_group,
)
from kgrec.kg.reasoning.matches import MAX_MATCHES, Matches, TooManyMatchesError
from kgrec.kg.reasoning.runaway import RunawayGuard
from kgrec.ontology.rules.rule import TYPE, Rule, is_variable
from kgrec.ontology.terms import Triple

Pattern = tuple[int | None, int | None]
Relations = dict[Group, Relation]


class Fixpoint:
    """Facts have row numbers in order of arrival, the stated ones first.

    `steps` has a block of inferred rows at a time: the rule's number, then the premises' rows.
    """

    def __init__(self, stated: pl.DataFrame) -> None:
        self.terms, (subjects, predicates, objects) = encode(stated)
        self.facts = Facts()
        self.rules: list[Rule] = []
        self.steps: list[Positions] = []
        self.row_count = 0
        self._type = self.terms[TYPE]
        self._patterns: list[list[Pattern]] = []
        self._readers: dict[Pattern, list[int]] = {}
        self._guards: dict[int, RunawayGuard] = {}
        self._fresh = Facts()
        self._round = 0
        # Extending paths by direct links only spares a transitive rule its cubic cost.
        self._links = Facts()
        self._transitive: dict[int, Group] = {}
        for group, places in split_by_group(predicates, objects, self._type):
            pairs = pack(subjects[places], objects[places])
            self.facts.add(group, self._numbered(pairs[first_of_each(pairs)]))
        self.stated_count = self.row_count

    def run(self, rules: Iterable[Rule]) -> None:
        """Adds the rules that are new, and draws every conclusion."""
        known = set(self.rules)
        added = [rule for rule in dict.fromkeys(rules) if rule not in known]
        atoms = (atom for rule in added for atom in rule.body + rule.head)
        self.terms.learn(term for atom in atoms for term in atom if not is_variable(term))
        numbers = [self._register(rule) for rule in added]
        found = [(n, self.all_matches(n)) for n in numbers if self.rules[n].head]
        while found:
            self._round += 1
            self._fresh = Facts()
            while found:  # popped, so that each table is freed once used
                self._conclude(*found.pop(0))
            found = [(n, matches) for n in self._woken() for matches in self._fresh_matches(n)]

    def all_matches(self, number: int) -> Matches:
        return self._join(number, self._sources(number))

    def _register(self, rule: Rule) -> int:
        number = len(self.rules)
        self.rules.append(rule)
        self._patterns.append([self._pattern(atom) for atom in rule.body])
        for pattern in self._patterns[number] if rule.head else ():
            self._readers.setdefault(pattern, []).append(number)
        if rule.calculates:
            self._guards[number] = RunawayGuard(rule, self.stated_count)
        if link := rule.transitive_property:
            group = self._transitive[number] = (self.terms[link], NO_CLASS)
            self._links.groups.update(self.facts.matching(*group))
        return number

    def _pattern(self, atom: Triple) -> Pattern:
        _, predicate, value = atom
        if is_variable(predicate):
            return None, None
        if predicate != TYPE:
            return self.terms[predicate], NO_CLASS
        return self._type, None if is_variable(value) else self.terms[value]

    def _woken(self) -> list[int]:
        return sorted(
            {
                number
                for group in self._fresh.groups
                for pattern in (group, (group[0], None), (None, None))
                for number in self._readers.get(pattern, ())
            }
        )

    def _sources(self, number: int) -> list[Relations]:
        """The facts that each atom may match, cut short at the first that has none."""
        sources = []
        # Atoms that fit any predicate are costly to list, and come first in the standard rules.
        if all(self.facts.matching(*each) for each in reversed(self._patterns[number])):
            sources = [self.facts.matching(*pattern) for pattern in self._patterns[number]]
            if number in self._transitive and self._links.matching(*self._transitive[number]):
                sources[1] = self._links.matching(*self._transitive[number])
        return sources

    def _fresh_matches(self, number: int) -> Iterator[Matches]:
        sources = self._sources(number)
        for position, source in enumerate(sources):
            fresh = self._fresh.matching(*self._patterns[number][position])
            if position == 1 and number in self._transitive:
                # Only links count here, and the newest rows are the fresh ones.
                fresh = _since(source, fresh)
            if fresh:
                yield self._join(number, [*sources[:position], fresh, *sources[position + 1 :]])
                if _size(fresh) == _size(source):
                    return  # every match uses a fresh fact here, so none is left to find

    def _join(self, number: int, sources: list[Relations]) -> Matches:
        rule = self.rules[number]
        matches = Matches(self.terms, count=int(len(sources) == len(rule.body)))
        sizes = dict(enumerate(map(_size, sources)))
        waiting = list(rule.builtins)

        def cost(position: int) -> tuple[bool, int, int]:
            variables = [term for term in rule.body[position] if is_variable(term)]
            unbound = sum(term not in matches.bindings for term in variables)
            unconnected = bool(variables) and unbound == len(variables)
            return unconnected, unbound if matches.bindings else 0, sizes[position]

        while matches.count and (sizes or waiting):
            ready = next(
                (each for each in waiting if all(map(matches.knows, each.arguments))), None
            )
            if ready:
                waiting.remove(ready)
                if ready.result and number in self._guards:
                    self._guards[number].before_calculating(matches)
                matches = apply_builtin(ready, matches)
                continue
            position = min(sizes, key=cost)
            del sizes[position]
            try:
                matches = matches.joined(position, rule.body[position], sources[position])
            except TooManyMatchesError:
                raise KgrecError(
                    f"The {rule.kind} rule {rule.name or ''} matches over {MAX_MATCHES:,} "
                    "combinations of facts at once. Narrow it, or correct the facts that it joins."
                ) from None
        return matches

    def _conclude(self, number: int, matches: Matches) -> None:
        for atom in self.rules[number].head if matches.count else ():
            valid = matches.where(~self.terms.is_literal(matches.column(atom[0])))
            predicate, of_class = self._pattern(atom)
            if predicate is not None and of_class is not None:
                self._add(number, atom, (predicate, of_class), valid)
                continue
            valid = valid.where(self.terms.is_iri(valid.column(atom[1])))
            groups = split_by_group(valid.column(atom[1]), valid.column(atom[2]), self._type)
            for group, places in groups:
                self._add(number, atom, group, valid.take(places))

    def _add(self, number: int, atom: Triple, group: Group, matches: Matches) -> None:
        subjects = matches.column(atom[0])
        pairs = pack(subjects, matches.column(atom[2]))
        new = first_of_each(pairs)
        if known := self.facts.groups.get(group):
            new = new[~known.find(pairs[new])[1]]
        if not len(new):
            return
        relation = self._numbered(pairs[new])
        self.facts.add(group, relation)
        self._fresh.add(group, relation)
        if number not in self._transitive and group in self._transitive.values():
            self._links.add(group, relation)
        steps = np.full((len(new), 1 + len(matches.premises)), number, dtype=np.int32)
        for position, rows in matches.premises.items():
            steps[:, 1 + position] = rows[new]
        self.steps.append(steps)
        if guard := self._guards.get(number):
            guard.after_adding(matches, subjects[new].tolist(), self._round)

    def _numbered(self, pairs: Positions) -> Relation:
        start, self.row_count = self.row_count, self.row_count + len(pairs)
        return Relation(pairs, np.arange(start, self.row_count, dtype=np.int32))


def _size(relations: Relations) -> int:
    return sum(map(len, relations.values()))


def _since(links: Relations, fresh: Relations) -> Relations:
    """The links that are among the fresh facts."""
    result = {}
    for group, relation in fresh.items():
        if (keep := links[group].rows >= relation.rows.min()).any():
            result[group] = Relation(links[group].pairs[keep], links[group].rows[keep])
    return result
