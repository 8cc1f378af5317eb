"""A seeded, simulated used-car market. No listing, buyer or rating in it is real."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kgrec.arrays import Floats
from kgrec.demo.models import FUELS, MODELS

_LAST_YEAR = 2024
_START = np.datetime64("2025-01-01T00:00:00")
_YEAR_SECONDS = 365 * 86_400
_COLOURS = ("black", "white", "grey", "silver", "blue", "red", "green")
_ECO_FUELS = ("hybrid", "plug-in hybrid", "electric", "hydrogen")
# What each kind of buyer looks for: bodies, least seats, usual budget.
_BUYERS = (
    (("hatchback", "crossover"), 4, 11_000),
    (("hatchback", "sedan"), 5, 17_000),
    (("SUV", "wagon", "crossover"), 5, 22_000),
    (("people carrier", "SUV"), 7, 22_000),
    (("sedan", "wagon", "SUV"), 5, 34_000),
    (("coupe", "convertible"), 2, 28_000),
)


@dataclass(frozen=True)
class Market:
    vehicles: pl.DataFrame
    interactions: pl.DataFrame
    wishes: pl.DataFrame


@dataclass(frozen=True)
class Buyer:
    bodies: tuple[str, ...]
    seats: int
    budget: int
    mileage: int
    wants_eco: bool
    transmission: str
    makes: tuple[str, ...]


def simulate_market(
    seed: int = 0, users: int = 393, vehicles: int = 5537, interactions: int = 99_121
) -> Market:
    """The default sizes are those of the data set in the paper that kgrec follows."""
    random = np.random.default_rng(seed)
    listings = simulate_listings(random, vehicles)
    appeal = random.normal(0, 0.8, vehicles)
    activity = random.lognormal(0, 0.6, users)
    counts = np.minimum(
        1 + random.multinomial(interactions - users, activity / activity.sum()), vehicles
    )
    logs, wishes = [], []
    for number, count in enumerate(counts.tolist(), 1):
        buyer = simulate_buyer(random)
        logs.append(_ratings(random, f"u{number}", utility_of(listings, buyer) + appeal, count))
        # Like real buyers, most never fill in the form.
        if number % 3 == 1:
            wishes.append(wishes_of(f"u{number}", buyer))
    return Market(
        listings, pl.concat(logs).sort("timestamp", maintain_order=True), pl.DataFrame(wishes)
    )


def simulate_listings(random: np.random.Generator, count: int) -> pl.DataFrame:
    # Cheaper models are commoner.
    weights = np.array([1 / model.new_price**0.7 for model in MODELS])
    rows = []
    for number, choice in enumerate(
        random.choice(len(MODELS), count, p=weights / weights.sum()), 1
    ):
        model = MODELS[choice]
        fuel = FUELS[model.fuels[random.integers(len(model.fuels))]]
        first_year = max(model.first_year, 2020) if fuel == "plug-in hybrid" else model.first_year
        year = round(random.triangular(first_year - 0.5, max(first_year, 2020), _LAST_YEAR + 0.49))
        age = _LAST_YEAR + 0.7 - year
        mileage = age * (19_000 if fuel == "diesel" else 13_000) * random.lognormal(0, 0.3)
        worth = 1000 * model.new_price * 0.9 * 0.915**age * np.exp(-mileage / 600_000)
        can_be_manual = model.has_manual and fuel not in _ECO_FUELS
        is_manual = can_be_manual and random.random() < 1 - model.new_price / 60
        rows.append(
            {
                "item_id": number,
                "title": f"{year} {model.make} {model.name}",
                "make": model.make,
                "model": model.name,
                "year": year,
                "price_eur": int(round(worth * random.lognormal(0, 0.07), -2)) - 10,
                # A few sellers leave the mileage out.
                "mileage_km": int(round(mileage, -2)) if random.random() > 0.02 else None,
                "fuel": fuel,
                "transmission": "manual" if is_manual else "automatic",
                "body": model.body,
                "seats": model.seats,
                "colour": _COLOURS[int(len(_COLOURS) * random.random() ** 1.6)],
            }
        )
    return pl.DataFrame(rows)


def simulate_buyer(random: np.random.Generator) -> Buyer:
    bodies, seats, budget = _BUYERS[random.integers(len(_BUYERS))]
    wants_eco = seats > 2 and random.random() < 0.25
    fitting = [model.make for model in MODELS if model.body in bodies]
    return Buyer(
        bodies=bodies,
        seats=seats,
        budget=int(round(budget * random.lognormal(0, 0.25), -3)),
        mileage=int(random.choice([50_000, 80_000, 100_000, 150_000])),
        wants_eco=wants_eco,
        transmission="automatic" if wants_eco or random.random() < 0.55 else "manual",
        makes=tuple(random.choice(fitting, 2).tolist()),
    )


def utility_of(listings: pl.DataFrame, buyer: Buyer) -> Floats:
    overspend = (pl.col("price_eur") / (0.85 * buyer.budget)).log()
    excess_mileage = (pl.col("mileage_km").fill_null(buyer.mileage) / buyer.mileage - 1).clip(0)
    utility = (
        2.2 * pl.col("body").is_in(buyer.bodies)
        + 1.8 * (pl.col("seats") >= buyer.seats)
        + (2.4 if buyer.wants_eco else -0.4) * pl.col("fuel").is_in(_ECO_FUELS)
        + 1.2 * (pl.col("transmission") == buyer.transmission)
        + 1.4 * pl.col("make").is_in(buyer.makes)
        - 5 * overspend.clip(0)
        + 1.8 * overspend.clip(upper_bound=0)
        - 2 * excess_mileage
    )
    return listings.select(utility).to_series().to_numpy()


def _ratings(random: np.random.Generator, user: str, utility: Floats, count: int) -> pl.DataFrame:
    """A buyer opens listings in proportion to exp(utility), and rates the better ones higher."""
    opened = np.argsort(-(utility + random.gumbel(size=len(utility))))[:count]
    opened = random.permutation(opened)
    standing = (utility[opened] - utility[opened].mean()) / (utility[opened].std() or 1)
    stars = np.clip(np.round(4 + 0.8 * standing + random.normal(0, 0.5, count)), 1, 5)
    seconds = np.sort(random.integers(_YEAR_SECONDS, size=count))
    times = np.datetime_as_string(_START + seconds.astype("timedelta64[s]"))
    log = {"item_id": opened + 1, "rating": stars.astype(int), "timestamp": times}
    return pl.DataFrame(log).select(pl.lit(user).alias("user_id"), pl.all())


def wishes_of(user: str, buyer: Buyer) -> dict[str, object]:
    return {
        "user_id": user,
        "price_max": buyer.budget,
        "mileage_max": buyer.mileage,
        "seats_min": buyer.seats,
        "body": ",".join(buyer.bodies),
        "transmission": buyer.transmission,
        "wish": "eco-friendly" if buyer.wants_eco else "",
    }
