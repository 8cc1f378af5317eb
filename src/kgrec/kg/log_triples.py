"""The log as triples, for the queries, rules and exports that ask for it."""

from collections.abc import Callable, Collection, Iterator

import numpy as np
import polars as pl

from kgrec.arrays import Mask, Positions
from kgrec.kg.interactions import Interactions
from kgrec.kg.triples import number_literals, triples
from kgrec.ontology.terms import INTERACTION_PREFIX, KGREC, RDF, TRIPLE_SCHEMA, XSD

_ROWS_IN_PIECE = 100_000
_HAS_RATING, _HAS_TIME = pl.col("rating").is_not_null(), pl.col("time").is_not_null()
_IS_DETAILED = _HAS_RATING | _HAS_TIME


def _time_literals(seconds: pl.Series) -> pl.Series:
    moments = (seconds * 1000).round().cast(pl.Int64).cast(pl.Datetime("ms"))
    return '"' + moments.dt.strftime("%Y-%m-%dT%H:%M:%S%.fZ") + f'"^^{XSD.dateTime}'


# By predicate: the rows that have it, the column of its subjects, and its objects.
_PARTS: dict[str, tuple[pl.Expr, str, Callable[[pl.DataFrame], pl.Series | str]]] = {
    KGREC.interactedWith: (pl.lit(True), "user", lambda rows: rows["item"]),
    KGREC.likes: (_HAS_RATING & pl.col("positive"), "user", lambda rows: rows["item"]),
    KGREC.dislikes: (_HAS_RATING & ~pl.col("positive"), "user", lambda rows: rows["item"]),
    RDF.type: (_IS_DETAILED, "event", lambda _: KGREC.Interaction),
    KGREC.user: (_IS_DETAILED, "event", lambda rows: rows["user"]),
    KGREC.item: (_IS_DETAILED, "event", lambda rows: rows["item"]),
    KGREC.rating: (_HAS_RATING, "event", lambda rows: number_literals(rows["rating"])),
    KGREC.time: (_HAS_TIME, "event", lambda rows: _time_literals(rows["time"])),
}
LOG_TERMS = frozenset(_PARTS.keys() - {RDF.type} | {KGREC.Interaction})


def log_triples(log: Interactions, user_nodes: pl.Series, item_nodes: pl.Series) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(schema=TRIPLE_SCHEMA), *log_pieces(log, user_nodes, item_nodes)])


def log_pieces(
    log: Interactions,
    user_nodes: pl.Series,
    item_nodes: pl.Series,
    rows: Positions | None = None,
    predicates: Collection[str] = tuple(_PARTS),
) -> Iterator[pl.DataFrame]:
    """A link for each row, and a node for each that has a rating or a time to hang on it."""
    rows = np.arange(len(log)) if rows is None else rows
    for start in range(0, len(rows), _ROWS_IN_PIECE):
        at = rows[start : start + _ROWS_IN_PIECE]
        columns = {
            "user": user_nodes.gather(log.users[at]),
            "item": item_nodes.gather(log.items[at]),
            # By way of text, so that a 32-bit 4.1 doesn't become 4.099999904632568.
            "rating": pl.Series(log.ratings[at]).fill_nan(None).cast(pl.String).cast(pl.Float64),
            "time": pl.Series(log.times[at]).fill_nan(None),
            "positive": log.positive[at],
            "event": INTERACTION_PREFIX + pl.Series(at + 1).cast(pl.String) + ">",
        }
        table, parts = pl.DataFrame(columns), []
        for predicate in predicates:
            has_it, subject, objects = _PARTS[predicate]
            chosen = table.filter(has_it)
            parts.append(triples(chosen[subject], predicate, objects(chosen)))
        yield pl.concat(parts)


def log_predicates(predicates: pl.Series | None, objects: pl.Series | None) -> list[str]:
    """Those of the log that could be among `predicates`, and have one of `objects`."""
    wanted = [p for p in _PARTS if predicates is None or p in predicates]
    may_be_typed = objects is None or KGREC.Interaction in objects
    return [predicate for predicate in wanted if may_be_typed or predicate != RDF.type]


def log_rows(
    log: Interactions,
    user_nodes: pl.Series,
    item_nodes: pl.Series,
    subjects: pl.Series | None,
    objects: pl.Series | None,
) -> Mask:
    """The rows that could give a triple with one of these subjects and one of these objects."""

    def named(nodes: pl.Series, terms: pl.Series) -> Mask:
        return nodes.is_in(terms.implode()).to_numpy()

    rows = np.ones(len(log), bool)
    if subjects is not None:
        rows = named(user_nodes, subjects)[log.users]
        numbers = subjects.str.extract(rf"^{INTERACTION_PREFIX}(\d+)>$").cast(
            pl.Int64, strict=False
        )
        rows[numbers.filter(numbers.is_between(1, len(log))).to_numpy() - 1] = True
    # Any row may have a class, a rating or a time.
    if objects is not None and not (
        KGREC.Interaction in objects or objects.str.contains('"^^', literal=True).any()
    ):
        rows &= named(user_nodes, objects)[log.users] | named(item_nodes, objects)[log.items]
    return rows
