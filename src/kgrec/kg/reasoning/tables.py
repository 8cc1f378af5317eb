"""A finished closure as flat arrays, which can be saved, and mapped back without being read."""

import json
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kgrec.arrays import Mask, Positions
from kgrec.kg.reasoning.facts import NO_CLASS, unpack
from kgrec.kg.reasoning.fixpoint import Fixpoint
from kgrec.ontology.rules.rule import TYPE, Builtin, Rule
from kgrec.ontology.terms import Triple

STATED = -1
_ARRAYS = ("text", "text_starts", "term_order", "pairs", "step_starts", "steps")


@dataclass(frozen=True)
class Tables:
    """A fact's row is its place in `pairs`."""

    text: Positions  # the terms in UTF-8, each ending in a line feed
    text_starts: Positions
    term_order: Positions  # term numbers in order of text
    pairs: Positions  # packed subjects and objects, sorted within each group
    step_starts: Positions  # for each row, where its step starts, or STATED
    steps: Positions  # a rule's number, then the rows of its premises
    groups: list[tuple[int, int]]  # sorted
    group_starts: list[int]
    rules: dict[int, Rule]
    anonymous: frozenset[str]
    contradictions: list[list[int]]  # written like steps

    @classmethod
    def of(
        cls, fixpoint: Fixpoint, anonymous: set[str], contradictions: list[list[int]]
    ) -> "Tables":
        groups = sorted(fixpoint.facts.groups)
        relations = [fixpoint.facts.groups[group] for group in groups]
        arrival = _joined([relation.rows for relation in relations], np.int32)
        row_of = np.empty_like(arrival)
        row_of[arrival] = np.arange(len(arrival))
        blocks = fixpoint.steps
        for block in blocks:
            block[:, 1:] = row_of[block[:, 1:]]
        widths = np.repeat([block.shape[1] for block in blocks], [len(block) for block in blocks])
        starts = _joined(
            [np.full(fixpoint.stated_count, STATED), widths.cumsum() - widths], np.int64
        )
        used = {int(block[0, 0]) for block in blocks} | {step[0] for step in contradictions}
        terms = fixpoint.terms.all_terms()
        return cls(
            text=np.frombuffer((terms.str.join("\n").item() + "\n").encode(), dtype=np.uint8),
            text_starts=np.append(0, (terms.str.len_bytes().cast(pl.Int64) + 1).cum_sum()),
            term_order=terms.arg_sort().to_numpy(),
            pairs=_joined([relation.pairs for relation in relations], np.int64),
            step_starts=starts[arrival],
            steps=_joined([block.ravel() for block in blocks], np.int32),
            groups=groups,
            group_starts=np.cumsum([0, *map(len, relations)]).tolist(),
            rules={number: fixpoint.rules[number] for number in sorted(used)},
            anonymous=frozenset(anonymous),
            contradictions=[[step[0], *row_of[step[1:]].tolist()] for step in contradictions],
        )

    def save(self, folder: Path) -> None:
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))
        rest = {name: value for name, value in vars(self).items() if name not in _ARRAYS}
        (folder / "tables.json").write_text(json.dumps(rest, default=sorted), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Tables":
        saved = json.loads((folder / "tables.json").read_text(encoding="utf-8"))
        # Plain views of the maps, since indexing a numpy.memmap is several times slower.
        arrays = {
            name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS
        }
        return cls(
            **arrays,
            groups=list(_tuples(saved["groups"])),
            group_starts=saved["group_starts"],
            rules={int(number): _rule(fields) for number, fields in saved["rules"].items()},
            anonymous=frozenset(saved["anonymous"]),
            contradictions=saved["contradictions"],
        )

    def term(self, number: int) -> str:
        start, end = self.text_starts.item(number), self.text_starts.item(number + 1)
        return str(self.text.data[start : end - 1], "utf-8")

    def triple(self, row: int) -> Triple:
        predicate, _ = self.groups[bisect_right(self.group_starts, row) - 1]
        subject, value = divmod(self.pairs.item(row), 1 << 32)
        return self.term(subject), self.term(predicate), self.term(value)

    def number(self, term: str) -> int | None:
        place = bisect_left(self.term_order.data, term, key=self.term)
        if place < len(self.term_order) and self.term(self.term_order.item(place)) == term:
            return int(self.term_order[place])
        return None

    def row(self, triple: Triple) -> int | None:
        subject, predicate, value = map(self.number, triple)
        if subject is None or predicate is None or value is None:
            return None
        group = (predicate, value if triple[1] == TYPE else NO_CLASS)
        place = bisect_left(self.groups, group)
        if self.groups[place : place + 1] != [group]:
            return None
        start, end = self.group_starts[place : place + 2]
        pair = subject << 32 | value
        row = bisect_left(self.pairs.data, pair, start, end)
        return row if row < end and self.pairs[row] == pair else None

    def step(self, row: int) -> list[int] | None:
        """The rule's number and the premises' rows; None for a stated fact."""
        start = self.step_starts.item(row)
        if start == STATED:
            return None
        end = start + 1 + len(self.rules[self.steps.item(start)].body)
        return list(self.steps.data[start:end])

    def all_terms(self) -> pl.Series:
        lines = pl.Series([str(self.text.data[:-1], "utf-8")]).str.split("\n")
        return lines.explode()

    def matching(
        self, subjects: Mask | None, predicates: Mask | None, objects: Mask | None
    ) -> tuple[Positions, list[Positions]]:
        """The rows whose terms are all marked, and those terms' numbers. None marks every term."""
        found = []
        for at, (predicate, class_) in enumerate(self.groups):
            if predicates is not None and not predicates[predicate]:
                continue
            if objects is not None and class_ != NO_CLASS and not objects[class_]:
                continue
            start, end = self.group_starts[at : at + 2]
            left, right = unpack(self.pairs[start:end])
            chosen = np.ones(end - start, bool) if subjects is None else subjects[left]
            kept = np.flatnonzero(chosen if objects is None else chosen & objects[right])
            columns = start + kept, left[kept], np.full(len(kept), predicate), right[kept]
            found.append([column.astype(np.int32) for column in columns])
        rows, *terms = (_joined([part[at] for part in found], np.int32) for at in range(4))
        return rows, terms


def _joined(arrays: list[Positions], dtype: type) -> Positions:
    return np.concatenate([np.empty(0, dtype), *arrays], dtype=dtype, casting="unsafe")


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _rule(fields: list[Any]) -> Rule:
    rule = Rule(*_tuples(fields))
    return rule._replace(builtins=tuple(Builtin(*each) for each in rule.builtins))
