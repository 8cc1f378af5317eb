"""The stated and inferred facts of a graph, with their proofs."""

import json
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.reasoning.proof import Contradiction, Proof
from kgrec.kg.reasoning.prover import Prover
from kgrec.kg.reasoning.tables import STATED, Tables
from kgrec.ontology.rules.rule import TYPE, Skipped
from kgrec.ontology.terms import OWL, RDFS, TRIPLE_SCHEMA, Triple

_FORMAT = 1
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

    def triples(self) -> pl.DataFrame:
        """Each fact once, with a Boolean `inferred`. Inferences that say nothing are left out."""
        terms = self._tables.all_terms()
        columns = self._tables.columns()

        def marks(wanted: list[str]) -> np.ndarray:
            return terms.is_in(wanted).to_numpy()

        subjects, predicates, objects = columns
        anonymous = marks(list(self._tables.anonymous))
        clutter = anonymous[subjects] | anonymous[objects]
        clutter |= marks(_ALWAYS_REFLEXIVE)[predicates] & (subjects == objects)
        clutter |= marks(_SAYS_NOTHING_OF_THING)[predicates] & marks([OWL.Thing])[objects]
        inferred = self._tables.step_starts != STATED
        keep = ~(clutter & inferred)
        named = zip(TRIPLE_SCHEMA, columns, strict=True)
        return pl.DataFrame(
            {name: terms.gather(column[keep]) for name, column in named}
        ).with_columns(inferred=pl.Series(inferred[keep]))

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
