"""Reading reviews: their text, titles and split, and the sentences that EPER learns from."""

import zlib
from dataclasses import dataclass, replace

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.columns import Reading, Role
from kgrec.kg.ingest.features import feature_sentences, find_features, passages_of, words_of
from kgrec.kg.ingest.ids import positions
from kgrec.kg.ingest.log import LogColumns
from kgrec.kg.ingest.verdicts import read_verdicts
from kgrec.kg.reviews import SENTENCE_SCHEMA, Reviews
from kgrec.kg.tables.table import Table, map_distinct

_TEXT_NAMES = (
    "text", "review", "review text", "review body", "body", "comment", "sentence", "content",
    "quote",
)  # fmt: skip
_OPTIONAL_NAMES: dict[Role, tuple[str, ...]] = {
    "feature": ("feature", "aspect"),
    "title": ("item title", "product title", "item name", "product name", "title"),
    "split": ("split",),
    "simulated": ("simulated", "synthetic"),
}
_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("valid", "validation", "val", "dev"), "valid"),
    **dict.fromkeys(("test", "testing"), "test"),
}
# Of ten reviews, one is for validation and one for testing, as in the EPER paper.
_DRAWN_SPLITS = ("valid", "test", *["train"] * 8)
# Prepared sentences may be a benchmark's, so their tokens keep every apostrophe.
_PREPARED_WORD = r"[\w']+"
_LEAST_TITLE_AGREEMENT = 0.9
# Sites copy a review onto each of a product's listings.
_COPIES = ["user", "text"]


@dataclass(frozen=True, eq=False)
class ReviewTable:
    log: Table
    """Every row, without the columns that only reviews have."""
    own: pl.DataFrame
    """Those columns, by role. One that the file lacks is null."""

    @classmethod
    def of(cls, table: Table, reading: Reading) -> "ReviewTable":
        found = {
            r: reading.find(table, "reviews", r, names) for r, names in _OPTIONAL_NAMES.items()
        }
        # Where a file has both, its features belong to the sentences and not the whole texts.
        is_prepared = found["feature"] and "sentence" in table.cells.columns
        names = ("sentence",) if is_prepared else _TEXT_NAMES
        found["text"] = reading.require(table, "reviews", "text", names)
        own = table.cells.select(
            (pl.col(name) if name else pl.lit(None, pl.String)).alias(role)
            for role, name in found.items()
        )
        splits = map_distinct(own["split"], lambda name: _SPLITS.get(name.lower()))
        if (strange := own["split"].is_not_null() & splits.is_null()).any():
            raise KgrecError(
                f"{table.name}, line {table.lines.filter(strange)[0]}: the split "
                f"{own['split'].filter(strange)[0]!r} is not train, valid or test. Mend it, or "
                "leave the column out: "
                + reading.remedy("reviews", str(found["split"]), 'role = "ignore"')
            )
        if splits.eq_missing("test").all():
            raise KgrecError(f"Every row of {table.name} is marked test. Mark some as train.")
        log = replace(table, cells=table.cells.drop(filter(None, found.values())))
        return cls(log, own.with_columns(split=splits))

    @property
    def open_log(self) -> Table:
        """The rows that the log and the graph may use."""
        return self.log.filter(self.own["split"].ne_missing("test"))

    def titles(self, columns: LogColumns) -> pl.DataFrame:
        """`item` and `title`. None are given if the column holds the reviews' own headlines."""
        rows = self._rows(columns).filter(pl.col("split").ne_missing("test")).drop_nulls("title")
        counts = rows.group_by("item", "title").len().sort("len", "title")
        usual = counts.unique("item", keep="last")
        agreeing, repeats = usual["len"].sum() - len(usual), len(rows) - len(usual)
        return usual if agreeing >= _LEAST_TITLE_AGREEMENT * repeats else usual.clear()

    def read(self, columns: LogColumns, ids: pl.Series, reading: Reading) -> Reviews:
        """`reading` has the log's edits, and takes the notes."""
        quiet = Reading(reading.edits, reading.settings_file)
        rows = self._rows(columns).hstack(read_verdicts(self.log, quiet))
        rows = rows.drop_nulls(["user", "item", "text"]).with_row_index("review")
        is_test, places = pl.col("split").eq_missing("test"), positions(rows["item"], ids)
        is_known = pl.lit(places.is_not_null())
        rows = rows.with_columns(item=ids.gather(places).fill_null(rows["item"]))
        rows = rows.filter(is_known | is_test)
        texts = rows.filter(~is_test).group_by("user", "item").agg(pl.col("text").str.join(" "))
        texts = texts.select(positions(texts["item"], ids), "text").sort(pl.all())

        rows = rows.with_columns(is_given=pl.col("split").is_in(["valid", "test"]).fill_null(False))
        rows = rows.with_columns(split=pl.when("is_given").then("split").otherwise(_drawn(rows)))
        mentions = _mentions(rows).join(rows.drop("feature"), on="review", maintain_order="left")
        sentences = mentions.unique("review", keep="first", maintain_order=True).sort("review")
        if sentences["rating"].count():
            sentences = sentences.drop_nulls("rating")
        sentences = _with_splits(sentences).with_columns(
            pl.col("rating").fill_null(1),
            pl.col("positive").fill_null(True),
            pl.col("simulated").str.contains("(?i)^(true|yes|1|simulated)$").fill_null(False),
        )
        mentions = mentions.filter(pl.col("split") != "test")
        reading.problems.notes.append(self._note(sentences, mentions["feature"].n_unique()))
        return Reviews(
            texts,
            sentences.select(*SENTENCE_SCHEMA).cast(pl.Schema(SENTENCE_SCHEMA)),
            mentions.select("item", "feature").unique().sort(pl.all()),
        )

    def _rows(self, columns: LogColumns) -> pl.DataFrame:
        cells = self.log.cells
        return self.own.with_columns(user=cells[columns.user], item=cells[columns.item])

    def _note(self, sentences: pl.DataFrame, features: int) -> str:
        note = (
            f"{len(sentences):,} of the {len(self.log):,} reviews give `kgrec eper train` a "
            f"sentence, on {features:,} features."
        )
        if held_out := len(self.log) - len(self.open_log):
            note += f" The {held_out:,} test rows are kept out of the log and the graph."
        return note


def _drawn(rows: pl.DataFrame) -> pl.Series:
    """By user and item, so that the rows' order doesn't change it. A review's copies share one."""
    # A file that names any split has chosen its test rows, and perhaps those for validation.
    named = set(rows["split"].drop_nulls())
    taken = named | {"test"} if named else set()
    choices = ["train" if split in taken else split for split in _DRAWN_SPLITS]
    rows = rows.with_columns(original=pl.col("item").min().over(_COPIES))
    originals = rows.select(pl.col("original").min().over("user", "item")).to_series()
    pairs = rows["user"] + "\n" + originals
    return map_distinct(pairs, lambda pair: choices[zlib.crc32(pair.encode()) % len(choices)])


def _mentions(rows: pl.DataFrame) -> pl.DataFrame:
    if rows["feature"].count():
        feature, sentence = (
            words_of(pl.col(name), _PREPARED_WORD).list.join(" ") for name in ("feature", "text")
        )
        prepared = rows.select("review", feature=feature, sentence=sentence)
        return prepared.filter(pl.col("feature") != "", pl.col("sentence") != "")
    passages = passages_of(rows.select("review", "text"))
    open_rows = rows.filter(pl.col("split") != "test")
    features = find_features(passages.join(open_rows, "review", "semi", maintain_order="left"))
    return feature_sentences(passages, features)


def _with_splits(sentences: pl.DataFrame) -> pl.DataFrame:
    """A drawn split gives way where it would leave a user or an item nothing to train on."""
    split = pl.col("split")
    is_covered = pl.all_horizontal((split == "train").any().over(key) for key in ("user", "item"))
    sentences = sentences.with_columns(stands=is_covered)
    for together in (_COPIES, ["user", "item"]):
        sentences = sentences.with_columns(pl.col("stands").all().over(together))
    stands = pl.col("stands") | pl.col("is_given")
    return sentences.with_columns(split=pl.when(stands).then(split).otherwise(pl.lit("train")))
