"""The terms of SPARQL's JSON results, checked and written in N-Triples syntax."""

import math

import numpy as np
import polars as pl
import pyoxigraph as ox

from kgrec.kg.remote.client import Binding, Endpoint
from kgrec.ontology.terms import TRIPLE_SCHEMA, XSD

# Virtuoso writes floating-point numbers with 6 digits, so that 123456.78 becomes 123457. Its STR
# gives 16, and what those leave over restores the 17th.
TRIPLE_COLUMNS = f"""?s ?p ?o
(IF(isNumeric(?o) && DATATYPE(?o) IN ({XSD.double}, {XSD.float}), STR(?o), ?none) AS ?digits)
(IF(isNumeric(?o) && DATATYPE(?o) = {XSD.double}, ?o - {XSD.double}(STR(?o)), ?none) AS ?rest)"""

_ID_SCHEMA = dict.fromkeys(TRIPLE_SCHEMA, pl.UInt32)
_BOOLEANS = {"1": "true", "0": "false"}

_Cell = tuple[str, str, str | None, str | None]
"""A term as it arrived: its type, value, datatype and language."""


class RemoteTerms:
    """Numbers terms as the server tells them apart, so that rows compare with its count."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._ids: dict[_Cell, int] = {}

    def encode(self, rows: list[Binding]) -> pl.DataFrame:
        """Rows of `TRIPLE_COLUMNS` as a table of term numbers."""
        try:
            columns = [
                [self._id(row["s"]) for row in rows],
                [self._id(row["p"]) for row in rows],
                [self._id(_exact(row) if "digits" in row else row["o"]) for row in rows],
            ]
        except (KeyError, TypeError, ValueError, AttributeError):
            raise self._endpoint.error(
                "sent a row that is not a plain triple. Triples about triples (RDF-star) "
                "can't be read; name graphs without them in endpoint.graphs."
            ) from None
        return pl.DataFrame(columns, schema=_ID_SCHEMA, orient="col")

    def _id(self, cell: dict[str, str]) -> int:
        key = (cell["type"], cell["value"], cell.get("datatype"), cell.get("xml:lang"))
        return self._ids.setdefault(key, len(self._ids))

    def count_blank_nodes(self, table: pl.DataFrame) -> int:
        is_blank = pl.Series([key[0] == "bnode" for key in self._ids], dtype=pl.Boolean)
        return int(is_blank.gather(pl.concat([table["subject"], table["object"]]).unique()).sum())

    def decode(self, table: pl.DataFrame) -> pl.DataFrame:
        """A table of term numbers as distinct triples in N-Triples syntax."""
        texts = pl.Series([self._text(key, n) for key, n in self._ids.items()], dtype=pl.String)
        triples = pl.DataFrame({name: texts.gather(table[name]) for name in TRIPLE_SCHEMA})
        misplaced = triples.filter(
            pl.col("subject").str.starts_with('"') | ~pl.col("predicate").str.starts_with("<")
        )
        if misplaced.height:
            triple = self._endpoint.quote(" ".join(misplaced.row(0)))
            raise self._endpoint.error(f"sent {triple}, which RDF forbids. Mend it in the store.")
        return triples.unique(maintain_order=True)

    def _text(self, cell: _Cell, number: int) -> str:
        try:
            return f"_:remote{number}" if cell[0] == "bnode" else str(_term(*cell))
        except (ValueError, TypeError) as error:
            term, reason = (self._endpoint.quote(str(part)) for part in (cell[1], error))
            raise self._endpoint.error(
                f"sent the invalid term {term}: {reason}. Mend it in the store."
            ) from None


def _term(
    kind: str, value: str, datatype: str | None, language: str | None
) -> ox.NamedNode | ox.Literal:
    if kind == "uri":
        return ox.NamedNode(value)
    if kind not in ("literal", "typed-literal") or not isinstance(value, str):
        raise ValueError("not an IRI, a blank node or a literal")
    if language:
        return ox.Literal(value, language=language)
    if f"<{datatype}>" == XSD.boolean:
        value = _BOOLEANS.get(value, value)  # Virtuoso writes 1 and 0
    return ox.Literal(value, datatype=ox.NamedNode(datatype) if datatype else None)


def _exact(row: Binding) -> dict[str, str]:
    """The row's floating-point object with every digit that the store holds."""
    cell, digits = row["o"], row["digits"]["value"]
    rest = float(row["rest"]["value"]) if "rest" in row else 0.0
    number = float(digits) + rest
    if not math.isfinite(number):
        return cell
    if f"<{cell.get('datatype')}>" == XSD.float and digits != cell["value"]:
        digits = str(np.float32(number))
    elif rest:
        digits = repr(number)
    return {**cell, "value": digits}
