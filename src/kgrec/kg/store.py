"""The embedded RDF store, with tables in and tables out."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import polars as pl
import pyoxigraph as ox

from kgrec.ontology.terms import PREFIXES, TRIPLE_SCHEMA

_BATCH = 500_000
_PART = 200_000

Answer = ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples


def n_triples(triples: pl.DataFrame) -> Iterator[str]:
    """The table as N-Triples, in pieces."""
    line = pl.concat_str(*TRIPLE_SCHEMA, pl.lit(".\n"), separator=" ")
    for batch in triples.iter_slices(_BATCH):
        yield batch.select(line.str.join("")).item()


def quads(triples: pl.DataFrame) -> Iterator[ox.Quad]:
    for text in n_triples(triples):
        yield from ox.parse(text, ox.RdfFormat.N_TRIPLES, lenient=True)


class GraphStore:
    def __init__(self, triples: pl.DataFrame) -> None:
        self._store = ox.Store()
        self.add(triples)

    def add(self, triples: pl.DataFrame) -> None:
        """A blank node is the same node in every batch, which the store's loader wouldn't keep."""
        has_blank = pl.any_horizontal(pl.col("subject", "object").str.starts_with("_:"))
        for text in n_triples(triples.filter(~has_blank)):
            # Every term was checked when it was made or parsed.
            self._store.bulk_load(text, ox.RdfFormat.N_TRIPLES, lenient=True)
        self._store.bulk_extend(quads(triples.filter(has_blank)))

    def answer(self, query: str, bindings: Mapping[ox.Variable, Any]) -> Answer:
        return self._store.query(query, substitutions=dict(bindings))

    def select(self, query: str) -> pl.DataFrame:
        """The solutions as text: an IRI without its brackets, a literal's lexical form."""
        solutions = self._store.query(query, prefixes=PREFIXES)
        assert isinstance(solutions, ox.QuerySolutions)
        table = solutions.serialize(format=ox.QueryResultsFormat.CSV)
        assert table is not None
        return pl.read_csv(table, infer_schema=False)


def select_by_subject(triples: pl.DataFrame, *queries: str) -> list[pl.DataFrame]:
    """For queries whose patterns share one subject, so that a store need hold only a part."""

    def answers(part: pl.DataFrame) -> list[pl.DataFrame]:
        return [*map(GraphStore(part).select, queries)]

    numbered = triples.select(
        *TRIPLE_SCHEMA, part=pl.col("subject").hash() % (len(triples) // _PART + 1)
    )
    with ThreadPoolExecutor(min(pl.thread_pool_size(), 8)) as pool:
        by_part = pool.map(answers, numbered.partition_by("part") or [triples])
        return [pl.concat(tables) for tables in zip(*by_part, strict=True)]
