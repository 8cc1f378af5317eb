"""Simulated reviews of the simulated market's cars. Nobody wrote them, and a column says so."""

import numpy as np
import polars as pl

from kgrec.demo.market import Market

_LIKED_FROM = 4
_PRAISE = ("great", "excellent", "very good", "impressive", "better than i hoped")
_BLAME = ("poor", "disappointing", "not good", "mediocre")
_PHRASINGS = (
    "The {feature} is {verdict}.",
    "I think the {feature} is {verdict}.",
    "For a {body} the {feature} is {verdict}.",
    "The {feature} of this {make} is {verdict}.",
    "On the test drive I found that the {feature} is {verdict}.",
)
_MATTERS_OF_TASTE = ("ride", "handling", "interior", "steering", "boot", "engine", "gearbox")
_FIGURES = {"price": "price_eur", "mileage": "mileage_km"}
_CHANCE_OF_HOBBYHORSE = 0.6


def simulate_reviews(market: Market, seed: int = 0, count: int = 6000) -> pl.DataFrame:
    """For some of the log's rows, a sentence that agrees with the rating and with the car."""
    random = np.random.default_rng(seed)
    cars = market.vehicles.with_columns(
        (pl.col(column) <= pl.col(column).median()).alias(f"good {feature}")
        for feature, column in _FIGURES.items()
    )
    log = market.interactions
    rows = log[np.sort(random.permutation(len(log))[:count])]
    features = (*_MATTERS_OF_TASTE, *_FIGURES)
    hobbyhorses = {user: random.choice(features) for user in rows["user_id"].unique().sort()}
    texts = []
    for row in rows.join(cars, on="item_id", maintain_order="left").iter_rows(named=True):
        liked = row["rating"] >= _LIKED_FROM
        fitting = [*_MATTERS_OF_TASTE, *(f for f in _FIGURES if row[f"good {f}"] == liked)]
        feature = hobbyhorses[row["user_id"]]
        if feature not in fitting or random.random() > _CHANCE_OF_HOBBYHORSE:
            feature = random.choice(fitting)
        verdict = random.choice(_PRAISE if liked else _BLAME)
        texts.append(random.choice(_PHRASINGS).format(feature=feature, verdict=verdict, **row))
    return rows.with_columns(text=pl.Series(texts), simulated=True)
