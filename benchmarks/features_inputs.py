"""Simulated input for the benchmark of features, from a seed that nothing else uses."""

from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.large_market import write_market
from benchmarks.texts_at_scale import generate
from kgrec.demo.market import Market
from kgrec.demo.reviews import simulate_reviews

SEED = 90_417
TURNS = 8
ITEMS_PER_DOCUMENT = 4
ITEMS_PER_PARTICIPANT = 50
REVIEWS = 1500


def write_inputs(folder: Path, size: int) -> None:
    """`turns.csv`, which comes last, has a row of values for each call of a feature."""
    random = np.random.default_rng(SEED)
    write_market(folder, size, SEED)
    items, log = (pl.read_csv(folder / f"{name}.csv") for name in ("items", "interactions"))
    (folder / "items.ttl").write_text(_turtle(items), "utf-8")
    generate(folder / "documents.csv", size // ITEMS_PER_DOCUMENT + 100, SEED)
    documents = pl.read_csv(folder / "documents.csv")
    reviews = simulate_reviews(Market(items, log, pl.DataFrame()), SEED, REVIEWS)
    users = log["user_id"].unique().sort()

    def some_items(count: int) -> pl.Series:
        return items["item_id"].sample(count, shuffle=True, seed=int(random.integers(2**31)))

    lists = {
        "user_id": np.repeat(random.choice(users, 100, replace=False), 10).tolist(),
        "item_id": some_items(1000),
        "rank": np.tile(np.arange(1, 11), 100),
    }
    turns = {
        "user": reviews["user_id"].unique().sort().sample(TURNS, seed=SEED),
        "item": some_items(TURNS),
        "other": some_items(TURNS),
        "price": random.integers(20_000, 30_000, TURNS),
        "text": documents["abstract"][:TURNS],
    }
    tables = {
        "documents": documents[100:],
        "queries": documents[:100].drop("venue").with_row_index("id"),
        "reviews": reviews,
        "candidates": some_items(size // 10).to_frame(),
        "lists": pl.DataFrame(lists),
        "answers": _study_answers(random, size // ITEMS_PER_PARTICIPANT),
        "turns": pl.DataFrame(turns),
    }
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.csv")


def _turtle(items: pl.DataFrame) -> str:
    def statements(item_id: int, **cells: object) -> str:
        values = (
            f'ex:{key} "{cell}"' if isinstance(cell, str) else f"ex:{key} {cell}"
            for key, cell in cells.items()
            if cell is not None
        )
        return f"ex:car{item_id} a ex:Car ; {' ; '.join(values)} .\n"

    cars = (statements(**row) for row in items.iter_rows(named=True))
    return "@prefix ex: <http://example.org/> .\n" + "".join(cars)


def _study_answers(random: np.random.Generator, people: int) -> pl.DataFrame:
    styles = {"popularity": -0.4, "content": 0.3, "item-based": 0.0, "user-based": 0.1}
    mood = 3 + random.normal(0, 0.6, (people, 1)) + list(styles.values())
    answers = {
        question: np.clip(np.round(random.normal(mood, 0.8)), 1, 5).astype(int).ravel()
        for question in ("transparency", "satisfaction", "trust")
    }
    who = {"user_id": np.repeat(np.arange(people), len(styles)), "style": list(styles) * people}
    return pl.DataFrame(who | answers)
