"""A simulated market of any size, as CSV files: the demo's cars and kinds of buyer, but more.

python -m benchmarks.large_market FOLDER [ITEMS]
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from kgrec.demo.market import simulate_buyer, simulate_listings, utility_of, wishes_of

ITEMS_PER_USER = 5
INTERACTIONS_PER_ITEM = 10
# Weighing every listing for every user would take hours, so users share this many tastes.
TASTES = 500
START = np.datetime64("2025-01-01T00:00:00", "ms")
DAY = 86_400_000


def write_market(folder: Path, items: int, seed: int = 0) -> None:
    """The market, and the next day's files: 1% of the listings replaced, and a day of the log."""
    random = np.random.default_rng(seed)
    listings = simulate_listings(random, items + items // 100)
    stock = listings[:items]
    log, wishes = _people(random, stock, items // ITEMS_PER_USER, items * INTERACTIONS_PER_ITEM)
    next_day = log.sample(fraction=1 / 365, seed=seed).with_columns(
        pl.col("item_id").shuffle(seed), pl.col("timestamp") + pl.duration(days=365)
    )
    tables = {
        "items": stock,
        "interactions": log,
        "wishes": wishes,
        "next-items": listings[items // 100 :],
        "next-interactions": next_day,
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.csv", datetime_format="%Y-%m-%dT%H:%M:%S")


def _people(
    random: np.random.Generator, listings: pl.DataFrame, users: int, rows: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    appeal = random.normal(0, 1.5, len(listings))
    activity = random.lognormal(0, 0.6, users)
    # Some draws repeat an item, and are dropped.
    counts = 1 + random.multinomial(int(rows * 1.25), activity / activity.sum())
    tastes = random.integers(TASTES, size=users)
    coded = listings.cast(dict.fromkeys(("body", "fuel", "make", "transmission"), pl.Categorical))
    logs, wishes = [], []
    for taste in range(TASTES):
        buyer, members = simulate_buyer(random), np.flatnonzero(tastes == taste)
        utility = utility_of(coded, buyer) + appeal
        odds = np.exp(utility - utility.max()).cumsum()
        owners = np.repeat(members, counts[members])
        opened = odds.searchsorted(random.random(len(owners)) * odds[-1])
        stars = 4 + 0.4 * (utility[opened] - utility[opened].mean() if len(opened) else 0)
        stars = np.clip(np.round(stars + random.normal(0, 0.5, len(owners))), 1, 5).astype(int)
        logs.append(pl.DataFrame({"user": owners, "item_id": opened + 1, "rating": stars}))
        # A budget of one's own, so that no cache can answer for many users.
        wishes += [
            wishes_of(f"u{user}", buyer) | {"price_max": buyer.budget + 10 * (user % 97)}
            for user in members.tolist()
            if user % 3 == 1
        ]
    log = pl.concat(logs).unique(["user", "item_id"], maintain_order=True)
    log = log[random.permutation(len(log))[:rows]]
    times = START + np.sort(random.integers(365 * DAY, size=len(log))).astype("timedelta64[ms]")
    user_ids = pl.format("u{}", "user").alias("user_id")
    return log.select(user_ids, "item_id", "rating", timestamp=times), pl.DataFrame(wishes)


if __name__ == "__main__":
    write_market(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000)
