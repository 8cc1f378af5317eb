"""Read-only SPARQL over a snapshot's stated and inferred facts."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime

import polars as pl
import pyoxigraph as ox
from rdflib import URIRef

from kgrec.errors import KgrecError, suggest
from kgrec.kg.rdf.demand import EVERYTHING, Demand, demands_of
from kgrec.kg.rdf.results import Iri, QueryResult, Term
from kgrec.kg.rdf.selection import Selector, TooManyTriplesError
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.store import Answer, GraphStore
from kgrec.ontology.rules.offline import check_offline_query
from kgrec.ontology.terms import TRIPLE_SCHEMA, XSD

Binding = str | int | float | bool | date

# The store takes about 430 bytes for each.
MOST_TRIPLES = 12_000_000
_UPDATE = re.compile(
    r"(?:\s|#.*|prefix\s*[^\s:]*:\s*<[^>]*>|base\s*<[^>]*>)*+"
    r"(insert|delete|load|clear|drop|create|add|move|copy|with)\b",
    re.IGNORECASE,
)
_POSITION = re.compile(r"error at (\d+):(\d+)")
_DECLARED = re.compile(r"prefix\s*([^\s:]*):", re.IGNORECASE)
_NAME_AT_END = re.compile(r"(?<![\w.:/#<?$-])([A-Za-z][\w.-]*|):[\w.%-]*\W?$")


class GraphQueries:
    """Keeps a store of the triples that the queries so far could read, up to `limit` of them."""

    def __init__(
        self, snapshot: Snapshot, documents: pl.DataFrame | None = None, limit: int = MOST_TRIPLES
    ) -> None:
        self.snapshot = snapshot
        self._limit = limit
        self._selector = Selector(snapshot, documents, limit)
        self._empty_store()

    def _empty_store(self) -> None:
        self._store = GraphStore(pl.DataFrame(schema=TRIPLE_SCHEMA))
        self._met: set[Demand] = set()
        self.loaded = 0
        """How many triples were put in the store, with repeats."""

    def run(self, sparql: str, bindings: Mapping[str, Binding] | None = None) -> QueryResult:
        """`bindings` gives variables their values, so that no text is pasted into a query."""
        query = self._checked(sparql)
        if EVERYTHING not in self._met:
            try:
                self._load(set(demands_of(sparql, self.snapshot.prefixes, bool(bindings))))
            except TooManyTriplesError:
                raise KgrecError(
                    f"The query could read more than {self._limit:,} triples, which is too many "
                    "to hold in memory. Name its properties, and a subject or an object. Or load "
                    "the file from `kgrec export --out graph.nt` into an RDF database."
                ) from None
        try:
            bound = {ox.Variable(name): _term(value) for name, value in (bindings or {}).items()}
            return self._result(self._store.answer(query, bound))
        except (RuntimeError, SyntaxError, ValueError, TypeError) as error:
            raise KgrecError(f"The query can't be run: {error}. Correct it.") from None

    def _load(self, demands: set[Demand]) -> None:
        found, count = [], 0
        for demand in demands - self._met:
            found.append(self._selector.triples(demand))
            if (count := count + len(found[-1])) > self._limit:
                raise TooManyTriplesError
        if self.loaded + count > self._limit:
            self._empty_store()
            self._load(demands)
            return
        for triples in found:
            self._store.add(triples)
        self._met |= demands
        self.loaded += count

    def _checked(self, sparql: str) -> str:
        """The query, after one line that declares the project's prefixes."""
        if update := _UPDATE.match(sparql):
            raise KgrecError(
                f"{update[1].upper()} would change the graph, and queries only read it. Use "
                "SELECT, ASK, CONSTRUCT or DESCRIBE, or change the data and build again."
            )
        prefixes = self.snapshot.prefixes
        query = "".join(f"PREFIX {name}: <{iri}> " for name, iri in prefixes.items())
        query += f"\n{sparql}"
        try:
            check_offline_query(query, "The text")
        except KgrecError as error:
            if not (position := _POSITION.search(str(error))):
                raise
            line, column = int(position[1]) - 1, int(position[2])
            problem = _unknown_prefix(sparql, line, column, prefixes)
            raise KgrecError(
                f"The query has a syntax error at line {line}, column {column}: "
                f"{problem or str(error)[position.end() + 2 :]}"
            ) from None
        return query

    def _result(self, answer: Answer) -> QueryResult:
        prefixes = self.snapshot.prefixes
        if isinstance(answer, ox.QueryBoolean):
            return QueryResult((), [], prefixes, bool(answer))
        if isinstance(answer, ox.QueryTriples):
            triples = [(each.subject, each.predicate, each.object) for each in answer]
            return QueryResult(tuple(TRIPLE_SCHEMA), [*dict.fromkeys(triples)], prefixes)
        columns = tuple(variable.value for variable in answer.variables)
        return QueryResult(columns, [tuple(solution) for solution in answer], prefixes)


def _unknown_prefix(sparql: str, line: int, column: int, known: Iterable[str]) -> str | None:
    """Oxigraph stops just after such a name, and says only that it expected something else."""
    name = _NAME_AT_END.search(sparql.split("\n")[line - 1][: column - 1])
    declared = [*known, *_DECLARED.findall(sparql)]
    if name is None or name[1] in declared:
        return None
    return f"the prefix {name[1]!r} is not declared. {suggest(name[1], declared)}"


def _term(value: Binding) -> Term:
    if isinstance(value, Iri | URIRef):
        return ox.NamedNode(value)
    if isinstance(value, date):
        datatype = "dateTime" if isinstance(value, datetime) else "date"
        return ox.Literal(value.isoformat(), datatype=ox.NamedNode(f"{XSD}{datatype}"))
    return ox.Literal(value)
