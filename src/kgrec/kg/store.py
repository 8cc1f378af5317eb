"""The embedded RDF store, with tables in and tables out."""

import polars as pl
import pyoxigraph as ox

from kgrec.ontology.terms import KGREC, RDF, RDFS, TRIPLE_SCHEMA

_PREFIXES = {"kgrec": str(KGREC), "rdf": str(RDF), "rdfs": str(RDFS)}
_BATCH = 500_000


class GraphStore:
    def __init__(self, triples: pl.DataFrame) -> None:
        self._store = ox.Store()
        line = pl.concat_str(*TRIPLE_SCHEMA, pl.lit(".\n"), separator=" ")
        for batch in triples.iter_slices(_BATCH):
            text = batch.select(line.str.join("")).item()
            # Every term was checked when it was made or parsed.
            self._store.bulk_load(text, ox.RdfFormat.N_TRIPLES, lenient=True)

    def select(self, query: str) -> pl.DataFrame:
        """The solutions as text: an IRI without its brackets, a literal's lexical form."""
        solutions = self._store.query(query, prefixes=_PREFIXES)
        assert isinstance(solutions, ox.QuerySolutions)
        table = solutions.serialize(format=ox.QueryResultsFormat.CSV)
        assert table is not None
        return pl.read_csv(table, infer_schema=False)
