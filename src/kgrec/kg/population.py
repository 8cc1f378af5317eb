"""The users of a build: their log, their wishes and what is known of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

import polars as pl

from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.dataset import Earlier
from kgrec.kg.ingest.log import LOG_SCHEMA, LogColumns, find_log_columns, read_log
from kgrec.kg.ingest.people import USER_FACT_SCHEMA, WISH_SCHEMA, read_user_facts, read_wishes
from kgrec.kg.ingest.reviews import ReviewTable
from kgrec.kg.linked.data import looked_up
from kgrec.kg.linked.people import People
from kgrec.kg.reviews import Reviews
from kgrec.kg.tables.table import Table, map_distinct
from kgrec.kg.triples import nodes
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.terms import local_name


@dataclass(frozen=True, eq=False)
class Population:
    """Reads the parts, from tables and RDF, and lays them over an earlier snapshot's."""

    tables: Mapping[str, Table]
    log_columns: LogColumns | None
    linked: People
    earlier: Earlier
    reading: Reading

    def read(
        self, item_ids: pl.Series, attributes: Sequence[AttributeDefinition]
    ) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame, pl.DataFrame]:
        """The log, the wishes, the facts about users, and the users' ids and nodes."""
        reading, tables, earlier = self.reading, self.tables, self.earlier
        logs = [read_log(self.log_columns, item_ids, reading)] if self.log_columns else []
        if "reviews" in tables and "interactions" in tables and not reading.is_update:
            own = replace(reading, edits={}, understood={})
            logs.append(
                read_log(find_log_columns(tables["reviews"], own, item_ids, None), item_ids, own)
            )
        wishes, wishers = pl.DataFrame(schema=WISH_SCHEMA), pl.Series([], dtype=pl.String)
        if "wishes" in tables:
            wishes, wishers = read_wishes(tables["wishes"], attributes, reading)
        facts = pl.DataFrame(schema=USER_FACT_SCHEMA)
        if "users" in tables:
            facts = read_user_facts(tables["users"], reading)
        named = pl.concat(
            [earlier.users["id"], wishers, facts["user"], *(log["user"] for log in logs)]
        ).unique()

        # A table may call a user by the last part of their IRI.
        full = self.linked.users["id"]
        short = map_distinct(full, lambda id_: unquote(local_name(id_)))
        is_short = short.is_in(named.implode()) & short.is_unique()
        renamed = dict(zip(full.filter(is_short), short.filter(is_short), strict=True))
        apart = replace(reading, edits={}, understood={})
        if self.linked.log:
            own = apart if self.log_columns else reading
            found = read_log(find_log_columns(self.linked.log, own, item_ids, None), item_ids, own)
            logs.insert(0, found.with_columns(pl.col("user").replace(renamed)))
        if self.linked.wishes:
            found, _ = read_wishes(self.linked.wishes, attributes, apart)
            wishes = pl.concat([wishes, found.with_columns(pl.col("user").replace(renamed))])

        known = pl.concat(
            [earlier.users, self.linked.users.with_columns(pl.col("id").replace(renamed))]
        )
        known = known.unique("id", keep="first")
        ids = pl.concat([named, known["id"]]).unique().sort()
        users = pl.DataFrame(
            {
                "id": ids,
                "node": looked_up(ids, known["id"], known["node"]).fill_null(nodes("user", ids)),
            }
        )
        replaced = pl.concat([wishers, wishes["user"]]).implode()
        kept = earlier.wishes.filter(~pl.col("user").is_in(replaced))
        log = pl.DataFrame(schema=LOG_SCHEMA)
        for later in (earlier.log, *logs):
            log = _added(log, later)
        return log, pl.concat([kept, wishes]), facts, users

    def reviews(
        self, table: ReviewTable | None, item_ids: pl.Series
    ) -> tuple[Reviews, pl.DataFrame | None]:
        """And the items' titles, as the reviews give them."""
        if table is None:
            return Reviews(), None
        edits = {} if "interactions" in self.tables else self.reading.edits
        quiet = Reading(edits, self.reading.settings_file)
        columns = find_log_columns(table.open_log, quiet, item_ids, None)
        reviews = table.read(columns, item_ids, replace(self.reading, edits=edits))
        return reviews, table.titles(columns)


def _added(log: pl.DataFrame, later: pl.DataFrame) -> pl.DataFrame:
    """A later row for one user and item counts, unless it is older or gives no verdict."""
    if not (len(log) and len(later)):
        return pl.concat([log, later])
    pair = ["user", "item"]
    both = later.join(log, on=pair, how="left", suffix=" before")
    is_older = (pl.col("time") < pl.col("time before")).fill_null(False)
    says_nothing = (
        pl.col("rating").is_null() & pl.col("positive") & pl.col("positive before").is_not_null()
    )
    merged = both.select(
        *pair,
        *(
            pl.when(is_older | says_nothing).then(f"{name} before").otherwise(name).alias(name)
            for name in ("rating", "positive")
        ),
        time=pl.max_horizontal("time", "time before"),
    )
    return pl.concat([log.join(later, on=pair, how="anti"), merged.select(*LOG_SCHEMA)])
