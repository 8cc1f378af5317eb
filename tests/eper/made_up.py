"""Made-up reviews with planted regularities, and a model small enough to learn them in a second."""

from dataclasses import replace

from kgrec.explain.eper.corpus import Review
from kgrec.explain.eper.settings import PRESETS

FEATURES = ("sound", "strap", "price", "pop filter")
TITLES = ("Red guitar", "Long leather guitar strap", "Tuner", "Studio microphone kit")


def planted_reviews():
    """An item has one feature. Even users praise it with 5 stars, and odd ones blame it with 1."""
    reviews = []
    for user in range(20):
        for item in range(12):
            feature = FEATURES[item % 4]
            rating, verdict = (1, "poor") if user % 2 else (5, "really very good")
            split = {0: "valid", 1: "test"}.get((user + item) % 7, "train")
            sentence = f"the {feature} is {verdict}"
            reviews.append(
                Review(f"u{user}", f"i{item}", rating, feature, sentence, TITLES[item % 4], split)
            )
    return reviews


def small(preset="default", **changes):
    shape = {"width": 32, "feed_forward": 32, "heads": 2, "batch": 32, "epochs": 2}
    return replace(PRESETS[preset], **(shape | changes))
