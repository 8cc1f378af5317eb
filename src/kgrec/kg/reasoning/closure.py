"""The stated and inferred facts of a graph, with their proofs."""

import json
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from kgrec.arrays import Mask, Positions
from kgrec.errors import KgrecError
from kgrec.kg.reasoning.proof import Contradiction, Proof
from kgrec.kg.reasoning.prover import Prover
from kgrec.kg.reasoning.tables import STATED, Tables
from kgrec.ontology.rules.rule import TYPE, Skipped
from kgrec.ontology.terms import OWL, RDFS, TRIPLE_SCHEMA, Triple

_FORMAT = 1
# Up to this many are looked up one by one, and more by a pass over all terms.
_FEW_TERMS = 200
_ALWAYS_REFLEXIVE = [
    OWL.sameAs,
    OWL.equivalentClass,
    OWL.equivalentProperty,
    RDFS.subClassOf,
    RDFS.subPropertyOf,
]
_SAYS_NOTHING_OF_THING = [TYPE, RDFS.subClassOf, RDFS.domain, RDFS.range]


class Closure:
    """`contradictions` holds examples, and `contradiction_count` says how many there are."""

    def __init__(self, tables: Tables, skipped: tuple[Skipped, ...], contradiction_count: int):
        self.skipped = skipped
        self.contradiction_count = contradiction_count
        self._tables = tables
        self._prover = Prover(tables)

    @cached_property
    def contradictions(self) -> tuple[Contradiction, ...]:
        return tuple(map(self._prover.contradiction, self._tables.contradictions))

    def proof(self, triple: Triple) -> Proof | None:
        """None if the triple is neither stated nor inferred."""
        row = self._tables.row(triple)
        return None if row is None else self._prover.proof(row)

    def triples(
        self,
        subjects: pl.Series | None = None,
        predicates: pl.Series | None = None,
        objects: pl.Series | None = None,
        most: int | None = None,
    ) -> pl.DataFrame:
        """Each fact once, with a Boolean `inferred`. Inferences that say nothing are left out.

        With terms for a place, only the facts that have one of them there.
        """
        marks = (None if t is None else self._marks(t) for t in (subjects, predicates, objects))
        rows, columns = self._tables.matching(*marks)
        inferred = self._tables.step_starts[rows] != STATED
        keep = np.flatnonzero(~(self._is_clutter(*columns) & inferred))[:most]
        named = zip(TRIPLE_SCHEMA, columns, strict=True)
        return pl.DataFrame(
            {name: self._terms.gather(column[keep]) for name, column in named}
        ).with_columns(inferred=pl.Series(inferred[keep]))

    @cached_property
    def _terms(self) -> pl.Series:
        return self._tables.all_terms()

    def _marks(self, wanted: Collection[str] | pl.Series) -> Mask:
        if len(wanted) > _FEW_TERMS:
            return self._terms.is_in(pl.Series(wanted).implode()).to_numpy()
        marks = np.zeros(len(self._tables.term_order), bool)
        marks[[n for n in map(self._tables.number, wanted) if n is not None]] = True
        return marks

    @cached_property
    def _clutter_marks(self) -> list[Mask]:
        kinds = list(self._tables.anonymous), _ALWAYS_REFLEXIVE, _SAYS_NOTHING_OF_THING, [OWL.Thing]
        return [*map(self._marks, kinds)]

    def _is_clutter(self, subjects: Positions, predicates: Positions, objects: Positions) -> Mask:
        anonymous, reflexive, says_nothing, thing = self._clutter_marks
        clutter: Mask = anonymous[subjects] | anonymous[objects]
        clutter |= reflexive[predicates] & (subjects == objects)
        clutter |= says_nothing[predicates] & thing[objects]
        return clutter

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._tables.save(folder)
        summary = {
            "format": _FORMAT,
            "skipped": self.skipped,
            "contradiction_count": self.contradiction_count,
        }
        (folder / "closure.json").write_text(json.dumps(summary, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Closure":
        try:
            summary = json.loads((folder / "closure.json").read_text(encoding="utf-8"))
            if summary["format"] != _FORMAT:
                raise ValueError(f"their format is {summary['format']}, not {_FORMAT}")
            skipped = tuple(Skipped(*each) for each in summary["skipped"])
            return cls(Tables.load(folder), skipped, summary["contradiction_count"])
        except (OSError, ValueError, KeyError, EOFError) as error:
            raise KgrecError(
                f"The inferences in {folder} can't be read ({error}). Run `kgrec build-kg` again."
            ) from error
