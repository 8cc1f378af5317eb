"""What a snapshot keeps of its input, so that an update needs only the files that changed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

import polars as pl

from kgrec.kg.ingest.log import LOG_SCHEMA
from kgrec.kg.ingest.people import WISH_SCHEMA
from kgrec.kg.linked.settings import RdfSettings
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.snapshot import Snapshot, write_table
from kgrec.kg.tables.table import Table

# The log and the wishes are carried as they were understood, since updates add to them.
_KEPT_TABLES = ("items", "facts", "users", "reviews", "documents")
_LINE = "kgrec line"


@dataclass(frozen=True, eq=False)
class Carried:
    tables: Mapping[str, Table]
    source: LinkedSource
    ontology: str
    numbered: pl.DataFrame | None
    """Every row that was ever given a number, where the items have no id column."""
    digests: pl.DataFrame
    """`node`, and a `digest` of all that the graph says of that item."""
    liked_from: float | None
    """The threshold by which the log's ratings were judged."""

    def write(self, snapshot: Path) -> None:
        folder = snapshot / "input"
        folder.mkdir()
        tables = {kind: table for kind, table in self.tables.items() if kind in _KEPT_TABLES}
        frames = {kind: t.cells.with_columns(t.lines.alias(_LINE)) for kind, t in tables.items()}
        frames |= {
            "ontology": self.source.ontology,
            "rdf": self.source.data,
            "digests": self.digests,
        }
        frames |= {} if self.numbered is None else {"numbered": self.numbered}
        for name, frame in frames.items():
            write_table(frame, folder / f"{name}.parquet")
        details = [field.name for field in fields(Table) if field.name not in ("cells", "lines")]
        summary = {
            "tables": {
                kind: {name: getattr(t, name) for name in details} for kind, t in tables.items()
            },
            "rules": self.source.rules,
            "prefixes": self.source.prefixes,
            "ontology": self.ontology,
            "liked_from": self.liked_from,
        }
        (folder / "input.json").write_text(json.dumps(summary, default=sorted))

    @classmethod
    def read(cls, snapshot: Path, settings: RdfSettings) -> "Carried":
        folder = snapshot / "input"
        summary = json.loads((folder / "input.json").read_bytes())
        frames = {file.stem: pl.read_parquet(file, glob=False) for file in folder.glob("*.parquet")}
        tables = {
            kind: Table(
                cells=frames[kind].drop(_LINE), lines=frames[kind][_LINE].alias("line"), **details
            )
            for kind, details in summary["tables"].items()
        }
        source = LinkedSource(
            frames["ontology"], frames["rdf"], summary["rules"], summary["prefixes"], settings
        )
        return cls(
            tables,
            source,
            summary["ontology"],
            frames.get("numbered"),
            frames["digests"],
            summary.get("liked_from"),
        )


def judged_again(log: pl.DataFrame, was_liked_from: float, liked_from: float) -> pl.DataFrame:
    """The log, with its ratings held against another threshold."""
    was_enough, is_enough = (
        pl.col("rating") >= pl.lit(lowest, pl.Float32) for lowest in (was_liked_from, liked_from)
    )
    # A rating that was high enough, and yet no like, came with an event such as dislike.
    is_liked = is_enough & (pl.col("positive") | ~was_enough)
    return log.with_columns(
        positive=pl.when(is_enough.is_null()).then("positive").otherwise(is_liked)
    )


def earlier_people(snapshot: Snapshot) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The snapshot's log and wishes, in the shapes that the readers give."""
    log, users = snapshot.interactions, pl.Series(list(snapshot.users), dtype=pl.String)
    columns = users.gather(log.users), log.items, log.ratings, log.times, log.positive
    rows = pl.DataFrame(dict(zip(LOG_SCHEMA, columns, strict=True))).fill_nan(None)
    wishes = [
        (user, expression, required, "the stored wishes", 0, "wish")
        for user, stated in snapshot.wishes.items()
        for expression, required in stated
    ]
    return rows.cast(pl.Schema(LOG_SCHEMA)), pl.DataFrame(wishes, WISH_SCHEMA, orient="row")
