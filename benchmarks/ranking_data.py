"""A ranking benchmark's files, and trec_eval's verdict on lists for it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import pytrec_eval
from scipy.sparse import csr_array

from benchmarks.public_data import DATA

LIST_LENGTH = 10


@dataclass(frozen=True)
class Benchmark:
    name: str

    def file(self, name: str) -> Path:
        return DATA / "bench" / self.name / name

    def table(self, name: str) -> pl.DataFrame:
        return pl.read_csv(self.file(name), infer_schema=False)

    @property
    def is_cold(self) -> bool:
        return self.file("candidates.csv").exists()

    @cached_property
    def items(self) -> pl.Series:
        return self.table("items.csv")["item_id"]

    @cached_property
    def users(self) -> pl.Series:
        return self.table("train.csv.gz")["user_id"].unique(maintain_order=True)

    @cached_property
    def log(self) -> pl.DataFrame:
        """The training rows, with each `user` and `item` as a position."""
        return self.table("train.csv.gz").with_columns(
            user=pl.col("user_id").cast(pl.Enum(self.users)).to_physical().cast(int),
            item=self.item_positions("item_id"),
        )

    @cached_property
    def seen(self) -> csr_array:
        return self.by_user(self.log, np.ones(len(self.log))).sign()

    def item_positions(self, column: str) -> pl.Expr:
        return pl.col(column).cast(pl.Enum(self.items)).to_physical().cast(int)

    def by_user(self, rows: pl.DataFrame, values: np.ndarray) -> csr_array:
        at = rows["user"].to_numpy().astype(np.int32), rows["item"].to_numpy().astype(np.int32)
        return csr_array((values, at), (len(self.users), len(self.items)), np.float32)

    def lists(self, scores: np.ndarray) -> pl.DataFrame:
        """Each user's best items among those that may be ranked."""
        scores[self.seen.nonzero()] = -np.inf
        if self.is_cold:
            candidates = self.table("candidates.csv")["item_id"].implode()
            scores[:, ~self.items.is_in(candidates).to_numpy()] = -np.inf
        best = np.argsort(-scores, axis=1)[:, :LIST_LENGTH]
        users, places = np.indices(best.shape).reshape(2, -1)
        return pl.DataFrame(
            {"user_id": self.users[users], "item_id": self.items[best.ravel()], "rank": places + 1}
        )

    def score(self, lists: pl.DataFrame) -> str:
        """Every test user counts, with or without a list."""
        wanted, ranked = {}, {}
        for user, item in self.table("test.csv.gz").select("user_id", "item_id").iter_rows():
            wanted.setdefault(user, {})[item] = 1
        for user, item, rank in lists.select("user_id", "item_id", "rank").iter_rows():
            ranked.setdefault(user, {})[item] = -float(rank)
        found = pytrec_eval.RelevanceEvaluator(wanted, {"ndcg_cut.10", "P.5"}).evaluate(ranked)
        ndcg, precision = (
            sum(user[measure] for user in found.values()) / len(wanted)
            for measure in ("ndcg_cut_10", "P_5")
        )
        return f"NDCG@10 {ndcg:.4f}  P@5 {precision:.4f}"
