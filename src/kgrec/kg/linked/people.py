"""The log and the wishes in RDF, as the tables that the usual readers take."""

from dataclasses import dataclass
from urllib.parse import unquote

import polars as pl

from kgrec.kg.linked.data import SOURCE, LinkedData, looked_up, report
from kgrec.kg.linked.interactions import find_interactions
from kgrec.kg.linked.settings import RdfSettings
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import Table, map_distinct
from kgrec.ontology.terms import KGREC, local_name

_WISHING = ("wishes", "wish", "haswish", "wants", "prefers", "interestedin")
_REQUIRING = ("requires", "require")


@dataclass(frozen=True, eq=False)
class People:
    log: Table | None
    wishes: Table | None
    users: pl.DataFrame
    """`id` and `node`, which is null for a user who is only a name or a blank node."""
    terms: pl.Series
    """Every term that stands for a user."""


def find_people(
    data: LinkedData, items: pl.DataFrame, settings: RdfSettings, problems: Problems
) -> People:
    """`items` has `id` and `node`, with a row for each name that an item has in the RDF."""
    is_item = pl.col("object").is_in(items["node"].implode())
    log = find_interactions(data, settings).filter(~pl.col("user").is_in(items["node"].implode()))
    typed = data.texts(log["item"].set(~log["item"].str.starts_with('"'), None))
    ids = looked_up(log["item"], items["node"], items["id"]).fill_null(
        typed.set(~typed.is_in(items["id"].implode()).fill_null(False), None)
    )
    problem = "an interaction with something that is not in the catalogue, so skipped"
    report(problems, log["item"].filter(ids.is_null()), problem)
    log = log.with_columns(item=ids).drop_nulls("item")
    report(problems, log.filter("is_void")["item"], "a sale, or an action that failed, so skipped")
    log = log.filter(~pl.col("is_void"))
    declared = data.members([KGREC.User])
    # Other vocabularies use "requires" for much else, so it counts only on a known user.
    is_wish = pl.col("predicate").is_in([KGREC.wishes, KGREC.requires])
    is_wish |= pl.col("subject").is_in(pl.concat([log["user"], declared]).implode())
    is_wish |= pl.col("key").is_in(_WISHING[:3]) & ~pl.col("subject").is_in(items["node"].implode())
    stated = data.pairs((*_WISHING, *_REQUIRING)).filter(is_wish)
    wanted = data.pairs(_WISHING).filter(is_item)["object"]
    report(problems, wanted, "a wish for one item, so skipped: state it as a like")
    stated = stated.filter(~is_item)
    users = _named_users(
        data, pl.concat([log["user"], stated["subject"], declared]).unique().sort()
    )
    return People(
        log=_log_table(data, log, users),
        wishes=_wish_table(data, stated, users),
        users=users.select("id", node=pl.when(pl.col("node").str.starts_with("<")).then("node"))
        .sort("id", "node", nulls_last=True)
        .unique("id", keep="first"),
        terms=users["node"],
    )


def _named_users(data: LinkedData, nodes: pl.Series) -> pl.DataFrame:
    """By kgrec:id, or else the IRI. A blank node has only its name to go by."""
    stated = data.triples.filter(pl.col("predicate") == KGREC.id).unique("subject", keep="none")
    ids = data.texts(looked_up(nodes, stated["subject"], stated["object"]))
    ids = ids.fill_null(nodes.str.extract("^<(.*)>$")).fill_null(data.texts(nodes))
    return pl.DataFrame({"id": ids.fill_null(nodes.str.strip_prefix("_:")), "node": nodes})


def _log_table(data: LinkedData, log: pl.DataFrame, users: pl.DataFrame) -> Table | None:
    ratings = data.texts(log["rating"])
    best = data.texts(log["best"]).cast(pl.Float64, strict=False)
    if best.count():  # which may differ from one review to the next
        stars = ratings.cast(pl.Float64, strict=False) * 5 / best.fill_null(5)
        ratings = stars.round(4).cast(pl.String) + "/5"
    top = max(ratings.cast(pl.Float64, strict=False).max() or 0, 5)
    verdicts = log["verdict"].replace_strict(
        {True: str(top), False: "0"}, default=None, return_dtype=pl.String
    )
    columns = {
        "user_id": looked_up(log["user"], users["node"], users["id"]),
        "item_id": log["item"],
        "rating": ratings.fill_null(verdicts),
        "timestamp": data.texts(log["time"]),
    }
    return _table(columns)


def _wish_table(data: LinkedData, stated: pl.DataFrame, users: pl.DataFrame) -> Table | None:
    stated = stated.sort("subject", "object")
    # A class is wished for by its local name, which is one of its synonyms.
    classes = map_distinct(
        stated["object"].str.extract("^(<.*>)$"), lambda iri: unquote(local_name(iri))
    )
    expressions = classes.fill_null(data.texts(stated["object"]))
    required = stated["key"].is_in(_REQUIRING)
    columns = {
        "user_id": looked_up(stated["subject"], users["node"], users["id"]),
        "wish": expressions.set(required, None),
        "require": expressions.set(~required, None),
    }
    return _table(columns)


def _table(columns: dict[str, pl.Series]) -> Table | None:
    cells = pl.DataFrame(columns)
    lines = pl.zeros(len(cells), pl.Int64, eager=True).alias("line")
    return Table(SOURCE, cells, lines) if len(cells) else None
