"""Reads proofs out of a closure's tables."""

from collections.abc import Iterator

from kgrec.kg.reasoning.proof import Condition, Contradiction, Proof
from kgrec.kg.reasoning.tables import Tables
from kgrec.ontology.rules.operators import BOOKKEEPING, calculate
from kgrec.ontology.rules.rule import TYPE, Rule


class Prover:
    """Steps about anonymous class expressions are folded into the step that uses them."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._axiom_rows: dict[int, list[int]] = {}

    def proof(self, row: int) -> Proof:
        return self._prove([row])[row]

    def contradiction(self, step: list[int]) -> Contradiction:
        rule, rows = self._tables.rules[step[0]], self._premise_rows(step)
        proved = self._prove(rows)
        return Contradiction(rule.kind, rule.name, *self._fold(rule, [proved[n] for n in rows]))

    def _premise_rows(self, step: list[int]) -> list[int]:
        number, *rows = step
        if number not in self._axiom_rows:
            found = map(self._tables.row, self._tables.rules[number].axioms)
            self._axiom_rows[number] = [row for row in found if row is not None]
        return rows + self._axiom_rows[number]

    def _prove(self, goals: list[int]) -> dict[int, Proof]:
        """With a stack of its own, because a chain can be deeper than Python's."""
        proved: dict[int, Proof] = {}
        waiting = list(goals)
        while waiting:
            row = waiting.pop()
            if row in proved:
                continue
            if (step := self._tables.step(row)) is None:
                proved[row] = Proof(self._tables.triple(row))
                continue
            rows = self._premise_rows(step)
            if missing := [premise for premise in rows if premise not in proved]:
                waiting += [row, *missing]
                continue
            rule = self._tables.rules[step[0]]
            support = self._fold(rule, [proved[premise] for premise in rows])
            proved[row] = Proof(self._tables.triple(row), rule.kind, rule.name, *support)
        return proved

    def _fold(
        self, rule: Rule, premises: list[Proof]
    ) -> tuple[tuple[Proof, ...], tuple[Condition, ...]]:
        shown: list[Proof] = []
        conditions: list[Condition] = []
        for premise in premises:
            subject, predicate, value = premise.triple
            if not {subject, predicate, value} & self._tables.anonymous:
                shown.append(premise)
            elif premise.rule:
                shown += premise.premises
                conditions += premise.conditions
            elif predicate == TYPE and value in self._tables.anonymous:
                shown.append(premise)  # stated of an individual, so no part of a definition
        conditions += _conditions(rule, premises)
        return tuple({each.triple: each for each in shown}.values()), tuple(
            dict.fromkeys(conditions)
        )


def _conditions(rule: Rule, premises: list[Proof]) -> Iterator[Condition]:
    """Tests are not stored: the premises give the variables their values again."""
    if not rule.builtins:
        return
    bound = {
        variable: term
        for atom, premise in zip(rule.body, premises, strict=False)
        for variable, term in zip(atom, premise.triple, strict=True)
    }
    for operator, arguments, variable in rule.builtins:
        terms = [bound.get(argument, argument) for argument in arguments]
        result = calculate(operator, *terms) if variable else None
        if variable and result:
            bound[variable] = result
        if operator not in BOOKKEEPING:
            yield Condition(terms[0], operator, terms[1] if len(terms) > 1 else None, result)
