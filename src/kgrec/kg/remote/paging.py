"""All rows of a pattern, whatever the server's cap on one answer."""

from dataclasses import dataclass

import polars as pl

from kgrec.kg.remote.client import Endpoint
from kgrec.kg.remote.terms import TRIPLE_COLUMNS, RemoteTerms
from kgrec.progress import Advance


def count_distinct(endpoint: Endpoint, variables: str, pattern: str) -> int:
    query = f"SELECT (COUNT(*) AS ?n) WHERE {{ SELECT DISTINCT {variables} WHERE {{ {pattern} }} }}"
    match endpoint.values(query, "n"):
        case [count] if count.isdecimal() and len(count) < 20:
            return int(count)
    raise endpoint.error("did not count its triples. kgrec needs a server with SPARQL 1.1.")


@dataclass
class Pager:
    """Reads the `total` distinct triples that match `pattern`."""

    endpoint: Endpoint
    terms: RemoteTerms
    pattern: str
    total: int
    advance: Advance
    arrived: int = 0
    """Distinct rows in the latest reading."""
    _reported: int = 0

    def read(self, page_size: int, *, sort: bool = False) -> list[pl.DataFrame] | None:
        """Pages that hold every row exactly once, or None if the server's pages don't.

        Unsorted pages cost the server least. SPARQL doesn't promise that they fit together,
        but they did if as many distinct rows arrived as were counted.
        """
        pages, offset = [], 0
        while offset < self.total:
            answer = self.endpoint.select(self._query(page_size, offset, sort))
            if not answer:
                break
            pages.append(self.terms.encode(answer))
            offset += len(answer)  # a short page may be the server's cap, not the end
            self._report(min(offset, self.total))
        self.arrived = pl.concat(pages).n_unique() if pages else 0
        return pages if self.arrived == offset == self.total else None

    def _query(self, limit: int, offset: int, sort: bool) -> str:
        """Virtuoso refuses ORDER BY beside an OFFSET past 10,000, and misapplies an OFFSET
        outside an unsorted DISTINCT subquery. So the window's place depends on `sort`.
        """
        rows = f"SELECT DISTINCT ?s ?p ?o WHERE {{ {self.pattern} }}"
        window = f"LIMIT {limit} OFFSET {offset}"
        body = f"{{ {rows} ORDER BY ?s ?p ?o }} {window}" if sort else f"{{ {rows} {window} }}"
        return f"SELECT {TRIPLE_COLUMNS} WHERE {body}"

    def _report(self, rows: int) -> None:
        if rows > self._reported:
            self.advance(rows - self._reported)
            self._reported = rows
