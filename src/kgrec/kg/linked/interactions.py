"""Finding who took to what in RDF: plain links, and events such as reviews and actions."""

import polars as pl

from kgrec.kg.linked.data import IS_LITERAL, LinkedData, looked_up
from kgrec.kg.linked.settings import RdfSettings
from kgrec.ontology.terms import KGREC

REVIEW_KEYS = ("review", "reviews", "hasreview")
_LIKING = ("likes", "liked", "like", "favorite", "favourite", "favorites", "favourites")
_DISLIKING = ("dislikes", "disliked")
_MEETING = (
    "interactedwith", "interactswith", "viewed", "views", "clicked", "bought", "buys", "purchased",
    "owns", "saved", "watched", "listenedto", "listensto", "read", "visited", "feedback",
)  # fmt: skip
_BACKWARD = ("likedby", "viewedby", "boughtby", "purchasedby", "savedby")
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
_COLUMNS = ("user", "item", "rating", "best", "time", "verdict", "is_void")


def item_mentions(data: LinkedData, settings: RdfSettings) -> pl.Series:
    """What users took to, before it is known what the items are."""
    items = find_interactions(data, settings)["item"]
    return items.filter(~items.str.starts_with('"'))


def find_interactions(data: LinkedData, settings: RdfSettings) -> pl.DataFrame:
    """Terms as in `_COLUMNS`. `verdict` is true for a like and false for a dislike."""
    key, predicate = pl.col("key"), pl.col("predicate")
    named = [
        data.term(name, data.triples["predicate"], "[rdf] interactions")
        for name in settings.interactions
    ]
    is_link = key.is_in([*_LIKING, *_DISLIKING, *_MEETING]) | predicate.is_in(named)
    events = _events(data)
    if data.triples.select((predicate == KGREC.interactedWith).any()).item():
        # An export has the whole log in kgrec's terms, beside the RDF that it came from.
        is_link = predicate.is_in([KGREC.interactedWith, KGREC.likes, KGREC.dislikes])
        events = events.filter(pl.col("event").is_in(data.members([KGREC.Interaction]).implode()))
    verdict = pl.when(key.is_in(_DISLIKING)).then(False).when(key.is_in(_LIKING)).then(True)
    # "views 120" is a count, where 'likes "a7"' may be an id.
    forward = data.triples.filter(is_link, ~pl.col("object").str.contains(r'"\^\^'))
    backward = data.pairs(_BACKWARD).filter(~IS_LITERAL)
    links = pl.concat(
        [
            forward.select(user="subject", item="object", verdict=verdict),
            backward.select(
                user="object", item="subject", verdict=pl.when(key == "likedby").then(True)
            ),
        ]
    )
    links = links.group_by("user", "item").agg(pl.col("verdict").min()).with_columns(is_void=False)
    # An event says more than a bare link between the same two, but the link may give its verdict.
    events = events.join(
        links.select("user", "item", linked="verdict"), on=["user", "item"], how="left"
    )
    events = events.with_columns(pl.col("verdict").fill_null(pl.col("linked")))
    links = links.join(events, on=["user", "item"], how="anti")
    return pl.concat([events, links], how="diagonal").select(_COLUMNS).sort(pl.all())


def _events(data: LinkedData) -> pl.DataFrame:
    """Reviews, actions and the like: nodes that name both a user and an item."""
    events = data.pairs(_EVENT_USER)["subject"].unique()
    reviewed = data.pairs(REVIEW_KEYS).unique("object", keep="none")
    review = data.first(events, ("resultreview",)).fill_null(events)
    rating = data.first(review, ("reviewrating",)).fill_null(review)

    def is_action(kinds: str) -> pl.Series:
        typed = data.types.filter(pl.col("object").str.contains(f"[#/]({kinds})Action>$"))
        return events.is_in(typed["subject"].implode())

    failed = data.first(events, ("actionstatus",)).str.contains("Failed|Potential").fill_null(False)
    rows = {
        "event": events,
        "user": data.first(events, _EVENT_USER),
        "item": data.first(events, _EVENT_ITEM).fill_null(
            looked_up(events, reviewed["object"], reviewed["subject"])
        ),
        "rating": data.first(rating, _RATING),
        "best": data.first(rating, ("bestrating",)),
        "time": data.first(events, _TIME),
        "is_void": failed | is_action("Sell|Give|Donate|Lend|Cancel|Create|Delete|Update"),
    }
    verdict = (
        pl.when(is_action("Dislike|Ignore|Reject|Return"))
        .then(False)
        .when(is_action("Like"))
        .then(True)
    )
    return pl.DataFrame(rows).with_columns(verdict=verdict).drop_nulls("item")
