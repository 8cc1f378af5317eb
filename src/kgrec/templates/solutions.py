"""A query's answer as a table, JSON and CSV."""

import json
import re
from collections.abc import Sequence
from html import escape
from typing import Any, Literal

import pyoxigraph as ox

from kgrec.kg.rdf.results import QueryResult, Term, text_of
from kgrec.ontology.terms import XSD
from kgrec.templates.formats import csv_lines
from kgrec.templates.phrases import counted
from kgrec.templates.plain import one_line
from kgrec.templates.table import text_table

SolutionFormat = Literal["table", "json", "csv"]

_PREVIEW_ROWS = 30
_LOCAL_NAME = re.compile(r"\w([\w.%-]*[\w-])?")


class Solutions(QueryResult):
    """Iterate for a dict of each row, or use `rows`, `to_polars()` or, for ASK, `answer`."""

    def formatted(self, format_: SolutionFormat) -> str:
        if format_ == "json":
            return json.dumps(self.to_dict()) + "\n"
        if format_ == "table" or self.answer is not None:
            return f"{self}\n"
        rows = ([one_line(text_of(term) or "") for term in row] for row in self.terms)
        return csv_lines([self.columns, *rows])

    def to_dict(self) -> dict[str, Any]:
        """In the W3C's SPARQL Query Results JSON Format."""
        if self.answer is not None:
            return {"head": {}, "boolean": self.answer}
        pairs = (zip(self.columns, row, strict=True) for row in self.terms)
        bindings = [{name: _record(t) for name, t in row if t is not None} for row in pairs]
        return {"head": {"vars": list(self.columns)}, "results": {"bindings": bindings}}

    def __str__(self) -> str:
        return self._table(len(self))

    def __repr__(self) -> str:
        return self._table(_PREVIEW_ROWS)

    def _repr_html_(self) -> str:
        def cells(tag: str, texts: Sequence[str]) -> str:
            return "".join(f"<{tag}>{escape(one_line(text))}</{tag}>" for text in texts)

        rows = [cells("th", self.columns), *(cells("td", r) for r in self._cells(_PREVIEW_ROWS))]
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table>{table}</table><p>{self._summary(_PREVIEW_ROWS)}</p>"

    def _table(self, limit: int) -> str:
        lines = text_table(self.columns, self._cells(limit)) if self.columns else []
        return "\n".join([*lines, self._summary(limit)])

    def _summary(self, limit: int) -> str:
        if self.answer is not None:
            return str(self.answer).lower()
        if len(self) > limit:
            return f"({limit} of {len(self):,} rows)"
        return f"({counted(len(self), 'row')})"

    def _cells(self, limit: int) -> list[list[str]]:
        return [[self._shown(term) for term in row] for row in self.terms[:limit]]

    def _shown(self, term: Term | None) -> str:
        if not isinstance(term, ox.NamedNode):
            return text_of(term) or ""
        iri = term.value
        for name, start in self.prefixes.items():
            if iri.startswith(start) and _LOCAL_NAME.fullmatch(iri, len(start)):
                return f"{name}:{iri[len(start) :]}"
        return str(term)


def _record(term: Term) -> dict[str, Any]:
    if isinstance(term, ox.Triple):
        parts = {"subject": term.subject, "predicate": term.predicate, "object": term.object}
        return {"type": "triple", "value": {name: _record(part) for name, part in parts.items()}}
    if not isinstance(term, ox.Literal):
        return {"type": "uri" if isinstance(term, ox.NamedNode) else "bnode", "value": term.value}
    record = {"type": "literal", "value": term.value}
    if term.language:
        return record | {"xml:lang": term.language}
    return (
        record if str(term.datatype) == XSD.string else record | {"datatype": term.datatype.value}
    )
