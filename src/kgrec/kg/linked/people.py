"""The log and the wishes in RDF, as the tables that the usual readers take."""

from dataclasses import dataclass
from urllib.parse import unquote

import polars as pl

from kgrec.kg.linked.data import IS_LITERAL, LinkedData, looked_up
from kgrec.kg.linked.settings import RdfSettings
from kgrec.kg.tables.table import Table, map_distinct
from kgrec.ontology.terms import KGREC, local_name

REVIEW_KEYS = ("review", "reviews", "hasreview")
_LIKING = ("likes", "liked", "like", "favorite", "favourite", "favorites", "favourites")
_DISLIKING = ("dislikes", "disliked")
_MEETING = (
    "interactedwith", "interactswith", "viewed", "views", "clicked", "bought", "buys", "purchased",
    "owns", "saved", "watched", "listenedto", "listensto", "read", "visited", "feedback",
)  # fmt: skip
_EVENT_ITEM = ("item", "itemreviewed", "ordereditem", "rateditem", "hasitem", "object", "product")
_EVENT_USER = ("user", "author", "agent", "reviewer", "customer", "hasuser", "ratedby")
_RATING = ("rating", "ratingvalue", "stars", "hasrating", "score")
_TIME = (
    "time",
    "timestamp",
    "date",
    "datepublished",
    "datecreated",
    "starttime",
    "endtime",
    "created",
    "orderdate",
)
_WISHING = ("wishes", "wish", "haswish", "wants", "prefers", "interestedin")
_REQUIRING = ("requires", "require")
_COLUMNS = ("user", "item", "rating", "time", "verdict")


@dataclass(frozen=True, eq=False)
class People:
    log: Table | None
    wishes: Table | None
    users: pl.DataFrame
    """`id` and `node`, which is null for a user who is only a name or a blank node."""


def item_mentions(data: LinkedData, settings: RdfSettings) -> pl.Series:
    """What users took to, before it is known what the items are."""
    return _interactions(data, settings)["item"]


def find_people(
    data: LinkedData, ids: pl.Series, nodes: pl.Series, settings: RdfSettings
) -> People:
    items = pl.DataFrame({"id": ids, "node": nodes}).drop_nulls()
    log = _interactions(data, settings).filter(~pl.col("user").is_in(items["node"].implode()))
    item_ids = looked_up(log["item"], items["node"], items["id"])
    # Something other than an item that a person owns or reads is no interaction.
    log = log.with_columns(item=item_ids).drop_nulls("item")
    stated = data.pairs((*_WISHING, *_REQUIRING)).filter(
        ~pl.col("object").is_in(items["node"].implode())
    )
    declared = data.members([KGREC.User])
    known_users = pl.concat([log["user"], declared]).implode()
    # Other vocabularies use "requires" for much else, so it counts only on a known user.
    is_wish = pl.col("predicate").is_in([KGREC.wishes, KGREC.requires]) | pl.col("subject").is_in(
        known_users
    )
    is_wish |= pl.col("key").is_in(_WISHING[:3]) & ~pl.col("subject").is_in(items["node"].implode())
    stated = stated.filter(is_wish)
    users = _named_users(
        data, pl.concat([log["user"], stated["subject"], declared]).unique().sort()
    )
    return People(
        log=_log_table(data, log, users),
        wishes=_wish_table(data, stated, users),
        users=users.select("id", node=pl.when(pl.col("node").str.starts_with("<")).then("node"))
        .sort("id", "node", nulls_last=True)
        .unique("id", keep="first"),
    )


def _interactions(data: LinkedData, settings: RdfSettings) -> pl.DataFrame:
    """Terms as in `_COLUMNS`. `verdict` is true for a like and false for a dislike."""
    events = _events(data)
    named = [
        data.term(name, data.triples["predicate"], "[rdf] interactions")
        for name in settings.interactions
    ]
    is_link = pl.col("key").is_in([*_LIKING, *_DISLIKING, *_MEETING]) | pl.col("predicate").is_in(
        named
    )
    verdict = (
        pl.when(pl.col("key").is_in(_DISLIKING))
        .then(False)
        .when(pl.col("key").is_in(_LIKING))
        .then(True)
    )
    links = (
        data.triples.filter(is_link, ~IS_LITERAL)
        .select(user="subject", item="object", verdict=verdict)
        .group_by("user", "item")
        .agg(pl.col("verdict").min())
    )
    # An event says more than a bare link between the same two, but the link may give its verdict.
    events = events.join(links.rename({"verdict": "linked"}), on=["user", "item"], how="left")
    events = events.with_columns(pl.col("verdict").fill_null(pl.col("linked"))).drop("linked")
    links = links.join(events, on=["user", "item"], how="anti")
    return pl.concat([events, links], how="diagonal").select(_COLUMNS).sort(pl.all())


def _events(data: LinkedData) -> pl.DataFrame:
    """Reviews, actions and the like: nodes that name both a user and an item."""
    events = data.pairs(_EVENT_USER)["subject"].unique()
    reviewed = data.pairs(REVIEW_KEYS).unique("object", keep="none")
    items = data.first(events, _EVENT_ITEM).fill_null(
        looked_up(events, reviewed["object"], reviewed["subject"])
    )
    review = data.first(events, ("resultreview",)).fill_null(events)
    rating = data.first(data.first(review, ("reviewrating",)).fill_null(review), _RATING)
    liking, disliking = (
        data.members([f"<https://schema.org/{kind}Action>"]) for kind in ("Like", "Dislike")
    )
    rows = pl.DataFrame(
        {
            "event": events,
            "user": data.first(events, _EVENT_USER),
            "item": items,
            "rating": rating,
            "time": data.first(events, _TIME),
        }
    )
    event = pl.col("event")
    verdict = (
        pl.when(event.is_in(disliking.implode()))
        .then(False)
        .when(event.is_in(liking.implode()))
        .then(True)
    )
    return rows.with_columns(verdict=verdict).drop_nulls("item").drop("event")


def _named_users(data: LinkedData, nodes: pl.Series) -> pl.DataFrame:
    """By kgrec:id, or else the IRI. A blank node has only its name to go by."""
    stated = data.triples.filter(pl.col("predicate") == KGREC.id).unique("subject", keep="none")
    ids = data.texts(looked_up(nodes, stated["subject"], stated["object"]))
    ids = ids.fill_null(nodes.str.extract("^<(.*)>$")).fill_null(data.texts(nodes))
    return pl.DataFrame({"id": ids.fill_null(nodes.str.strip_prefix("_:")), "node": nodes})


def _log_table(data: LinkedData, log: pl.DataFrame, users: pl.DataFrame) -> Table | None:
    ratings = data.texts(log["rating"])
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
    return Table("the RDF", cells, lines) if len(cells) else None
