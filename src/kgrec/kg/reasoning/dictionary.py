"""Numbers for terms, so that rules join integers."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl

from kgrec.arrays import Floats, Mask, Positions
from kgrec.ontology.rules.values import DECIMAL, DOUBLE
from kgrec.ontology.terms import TRIPLE_SCHEMA, XSD


class Dictionary:
    """Stated terms are numbered in sorted order, so the order of triples changes nothing.

    Terms that rules bring in are numbered after them.
    """

    def __init__(self, stated: pl.Series) -> None:
        """`stated` holds the stated terms once each, sorted."""
        self._stated = stated
        self._added: list[str] = []
        self._numbers: dict[str, int] = {}
        # Sorting puts literals first, then IRIs, then blank nodes.
        self._first_iri, self._first_blank = self._stated.search_sorted(pl.Series(["<", "_"]))

    def learn(self, terms: Iterable[str]) -> None:
        """Looks up many terms at once, which is far quicker than one at a time."""
        unknown = sorted({term for term in terms if term not in self._numbers})
        if not unknown:
            return
        places = self._stated.search_sorted(pl.Series(unknown)).to_list()
        for term, place in zip(unknown, places, strict=True):
            if place == len(self._stated) or self._stated[place] != term:
                place = len(self._stated) + len(self._added)
                self._added.append(term)
            self._numbers[term] = place

    def __getitem__(self, term: str) -> int:
        if term not in self._numbers:
            self.learn([term])
        return self._numbers[term]

    def decode(self, numbers: Positions) -> list[str]:
        count = len(self._stated)
        if len(numbers) > 16 and numbers.max() < count:
            return self._stated.gather(numbers).to_list()
        return [self._stated[n] if n < count else self._added[n - count] for n in numbers.tolist()]

    def is_literal(self, numbers: Positions) -> Mask:
        return self._starting_with('"', numbers, numbers < self._first_iri)

    def is_iri(self, numbers: Positions) -> Mask:
        within = (numbers >= self._first_iri) & (numbers < self._first_blank)
        return self._starting_with("<", numbers, within)

    def floats(self, numbers: Positions) -> Floats:
        """The values of stated, well-formed integers, decimals and doubles; NaN for the rest."""
        return self._floats.take(numbers, mode="clip")

    def stated_matching(self, pattern: str, but_not: str) -> list[str]:
        found = self._stated.filter(self._stated.str.contains(pattern))
        return found.filter(~found.str.contains(but_not)).to_list()

    def all_terms(self) -> pl.Series:
        return pl.concat([self._stated, pl.Series(self._added, dtype=pl.String)], rechunk=True)

    def _starting_with(self, mark: str, numbers: Positions, among_stated: Mask) -> Mask:
        added = np.flatnonzero(numbers >= len(self._stated))
        if len(added):
            among_stated[added] = [term[0] == mark for term in self.decode(numbers[added])]
        return among_stated

    @cached_property
    def _floats(self) -> Floats:
        pattern = rf'^"(-?[0-9]+(?:\.[0-9]+)?)"\^\^(?:{XSD.integer}|{DECIMAL}|{DOUBLE})$'
        digits = self._stated[: self._first_iri].str.extract(pattern)
        return np.append(digits.cast(pl.Float64).to_numpy(), np.nan)


def encode(triples: pl.DataFrame) -> tuple[Dictionary, list[Positions]]:
    """A dictionary of the triples' terms, and their three columns as numbers."""
    # Casting to a private Categorical hashes each cell once: under half the time of a join.
    categories = pl.Categorical(pl.Categories.random())
    columns = [triples[name].cast(categories) for name in TRIPLE_SCHEMA]
    distinct = pl.concat(columns).unique()
    terms = distinct.cast(pl.String)
    order = terms.arg_sort()
    codes = distinct.to_physical().gather(order).to_numpy()
    numbers = np.empty(codes.max(initial=0) + 1, dtype=np.int32)
    numbers[codes] = np.arange(len(codes))
    encoded = [numbers[column.to_physical().to_numpy()] for column in columns]
    return Dictionary(terms.gather(order)), encoded
