"""What a snapshot keeps of the reviews."""

from dataclasses import dataclass, field

import polars as pl

SENTENCE_SCHEMA = {
    "user": pl.String,
    "item": pl.String,
    "rating": pl.Float64,
    "feature": pl.String,
    "sentence": pl.String,
    "split": pl.String,
    "positive": pl.Boolean,
    "simulated": pl.Boolean,
}


@dataclass(frozen=True, eq=False)
class Reviews:
    texts: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema={"item": pl.Int32, "text": pl.String})
    )
    """One for each user and item, sorted by the item's position, with no word of who wrote it."""
    sentences: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=SENTENCE_SCHEMA))
    """What EPER learns from and is tested on. Users and items go by id."""
    mentions: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema={"item": pl.String, "feature": pl.String})
    )
    """The features in each item's reviews, test rows aside."""
