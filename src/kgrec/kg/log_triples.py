"""The log as triples, for the queries, rules and exports that ask for it."""

import polars as pl

from kgrec.kg.interactions import Interactions
from kgrec.kg.triples import number_literals, triples
from kgrec.ontology.terms import KGREC, RDF, XSD

LOG_TERMS = frozenset(
    KGREC[name]
    for name in (
        "interactedWith",
        "likes",
        "dislikes",
        "Interaction",
        "user",
        "item",
        "rating",
        "time",
    )
)


def log_triples(log: Interactions, user_nodes: pl.Series, item_nodes: pl.Series) -> pl.DataFrame:
    """A link for each row, and a node for each that has a rating or a time to hang on it."""
    rows = pl.DataFrame(
        {
            "user": user_nodes.gather(log.users),
            "item": item_nodes.gather(log.items),
            # By way of text, so that a 32-bit 4.1 doesn't become 4.099999904632568.
            "rating": pl.Series(log.ratings).fill_nan(None).cast(pl.String).cast(pl.Float64),
            "time": pl.Series(log.times).fill_nan(None),
            "positive": log.positive,
        }
    ).with_columns(event=pl.format("<urn:kgrec:interaction:{}>", pl.int_range(1, pl.len() + 1)))
    rated, dated = rows.drop_nulls("rating"), rows.drop_nulls("time")
    detailed = rows.filter(pl.col("rating").is_not_null() | pl.col("time").is_not_null())
    verdicts = rated["positive"].replace_strict(
        {True: KGREC.likes, False: KGREC.dislikes}, return_dtype=pl.String
    )
    moments = (dated["time"] * 1000).round().cast(pl.Int64).cast(pl.Datetime("ms"))
    parts = [
        triples(rows["user"], KGREC.interactedWith, rows["item"]),
        triples(rated["user"], verdicts, rated["item"]),
        triples(detailed["event"], RDF.type, KGREC.Interaction),
        triples(detailed["event"], KGREC.user, detailed["user"]),
        triples(detailed["event"], KGREC.item, detailed["item"]),
        triples(rated["event"], KGREC.rating, number_literals(rated["rating"])),
        triples(
            dated["event"],
            KGREC.time,
            '"' + moments.dt.strftime("%Y-%m-%dT%H:%M:%S%.fZ") + f'"^^{XSD.dateTime}',
        ),
    ]
    return pl.concat(parts)
