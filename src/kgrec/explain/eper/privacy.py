"""Reading a generated sentence for anything that could give a reviewer away."""

import polars as pl

from kgrec.kg.ingest.features import words_of


class Privacy:
    def __init__(self, training: pl.DataFrame) -> None:
        """From the review sentences that the model learnt. Nobody wrote the simulated ones."""
        written = training.filter(~pl.col("simulated"))
        self._written = written.select("user", sentence=" " + pl.col("sentence") + " ")
        uses = written.select("user", word=pl.col("sentence").str.split(" ")).explode("word")
        users = uses.group_by("word").agg(pl.col("user").n_unique())
        ids = training.select(words_of(pl.col("user").unique()).list.join(" "))["user"]
        # An id that is one plain word or number is more likely just that.
        ids = ids.filter(~ids.str.contains(r"^(\p{L}*|\d+)$"))
        self._telling = {*users.filter(user=1)["word"], *ids}

    def is_breached_by(self, text: str) -> bool:
        """Whether it has a reviewer's id, or it or any of its words is one reviewer's alone."""
        tokens = text.split()
        runs = (" ".join(tokens[at:end]) for end in range(len(tokens) + 1) for at in range(end))
        sources = self._written.filter(pl.col("sentence").str.contains(f" {text} ", literal=True))
        return sources["user"].n_unique() == 1 or not self._telling.isdisjoint(runs)
