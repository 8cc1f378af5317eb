"""Finds the triples that a demand names, among a snapshot's facts, documents and log."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from kgrec.kg.log_triples import log_pieces, log_predicates, log_rows
from kgrec.kg.rdf.demand import Demand
from kgrec.kg.snapshot import Snapshot
from kgrec.ontology.terms import RDF, TRIPLE_SCHEMA, Triple

_NONE = pl.DataFrame(schema=TRIPLE_SCHEMA)


class TooManyTriplesError(Exception):
    pass


class Selector:
    """Raises `TooManyTriplesError` as soon as one pattern has more than `limit` matches."""

    def __init__(self, snapshot: Snapshot, documents: pl.DataFrame | None, limit: int) -> None:
        self._snapshot, self._limit = snapshot, limit
        self._documents = _NONE if documents is None else documents

    def triples(self, demand: Demand) -> pl.DataFrame:
        """The narrowest pattern goes first, and its matches narrow those that share a variable."""
        values: dict[str, pl.Series] = {}
        waiting, found = list(demand.patterns), []
        subjects = {subject for subject, _, _ in waiting}
        while waiting:
            waiting.remove(pattern := min(waiting, key=lambda each: _breadth(each, values)))
            allowed = [values.get(t) if t[0] == "?" else pl.Series([t]) for t in pattern]
            found.append(self._matching(*allowed, most=demand.most))
            for term, column in zip(pattern, TRIPLE_SCHEMA, strict=True):
                if term[0] == "?" and any(term in other for other in waiting):
                    terms = found[-1][column].unique()
                    # Literals that are spelt differently may be equal, and so narrow nothing.
                    if term in subjects or not terms.str.starts_with('"').any():
                        values[term] = terms
        if demand.follows_blanks:
            found += self._about_blanks(pl.concat(found))
        return pl.concat(found)

    def _about_blanks(self, triples: pl.DataFrame) -> Iterator[pl.DataFrame]:
        seen: set[str] = set()
        while (
            blanks := set(triples["object"].filter(triples["object"].str.starts_with("_"))) - seen
        ):
            seen |= blanks
            yield (triples := self._matching(pl.Series(list(blanks)), None, None, most=None))

    def _matching(self, *allowed: pl.Series | None, most: int | None) -> pl.DataFrame:
        """`allowed` holds the subjects, predicates and objects, with None for any."""
        tests = [
            pl.col(column).is_in(terms.implode())
            for column, terms in zip(TRIPLE_SCHEMA, allowed, strict=True)
            if terms is not None
        ]
        enough = self._limit + 1 if most is None else min(most, self._limit + 1)
        subjects, predicates, objects = allowed
        facts = self._snapshot.closure.triples(subjects, predicates, objects, enough).drop(
            "inferred"
        )
        found, count = [], 0
        for piece in chain([facts, self._documents], self._from_log(*allowed)):
            found.append(piece.filter(True, *tests).head(enough - count))
            if (count := count + len(found[-1])) == enough:
                break
        if count > self._limit:
            raise TooManyTriplesError
        return pl.concat(found)

    def _from_log(
        self, subjects: pl.Series | None, predicates: pl.Series | None, objects: pl.Series | None
    ) -> Iterator[pl.DataFrame]:
        if wanted := log_predicates(predicates, objects):
            log, nodes = self._snapshot.interactions, self._nodes
            rows = np.flatnonzero(log_rows(log, *nodes, subjects, objects))
            yield from log_pieces(log, *nodes, rows, wanted)

    @cached_property
    def _nodes(self) -> tuple[pl.Series, pl.Series]:
        return node_columns(self._snapshot)


def node_columns(snapshot: Snapshot) -> tuple[pl.Series, pl.Series]:
    """The users' nodes, and the items'."""
    users = pl.Series(snapshot.user_nodes, dtype=pl.String)
    return users, pl.Series(snapshot.catalogue.nodes, dtype=pl.String)


def _breadth(pattern: Triple, values: dict[str, pl.Series]) -> tuple[int, int]:
    """A guess at which patterns have more matches."""
    subjects, _, objects = (1 if t[0] != "?" else len(values.get(t, ())) for t in pattern)
    is_known = [term[0] != "?" or term in values for term in pattern]
    if is_known[0]:
        return 0, subjects
    if is_known[2]:
        return 1 + (pattern[1] == RDF.type), objects
    return 3, not is_known[1]
