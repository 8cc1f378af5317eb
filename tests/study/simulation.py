"""Simulated answers to a study of tones, with known effects."""

from itertools import combinations

import numpy as np
import polars as pl

TONES = ("neutral", "formal", "attractive", "humorous", "romantic", "simple")
_THRESHOLDS = (-2.4, -1.4, -0.5, 0.5, 1.4, 2.4)


def simulate_tones(effects, people=150, seed=0, quirk=0.0):
    """Each person compares all 15 pairs, on one question.

    `effects` maps a tone and an attribute, or None for the tone's own effect, to log odds.
    `quirk` is the spread of private likings for each tone, which no attribute explains.
    """
    random = np.random.default_rng(seed)
    age, extroversion = random.integers(20, 70, people), random.random(people)
    female = np.arange(people) % 3 == 0
    terms = {
        None: 1,
        "age": (age - age.mean()) / age.std(),
        "extroversion": (extroversion - extroversion.mean()) / extroversion.std(),
        "gender: female vs male": female - female.mean(),
    }
    utility = random.normal(0, quirk, (people, len(TONES)))
    for (tone, attribute), effect in effects.items():
        utility[:, TONES.index(tone)] += effect * terms[attribute]
    pairs = np.tile(list(combinations(range(len(TONES)), 2)), (people, 1))
    first, second = random.permuted(pairs, axis=1).T
    who = np.arange(people).repeat(len(pairs) // people)
    felt = utility[who, first] - utility[who, second] + random.logistic(size=len(who))
    return pl.DataFrame(
        {
            "user_id": who,
            "tone_a": np.take(TONES, first),
            "tone_b": np.take(TONES, second),
            "appeal": np.searchsorted(_THRESHOLDS, felt) - 3,
            "age": age[who],
            "extroversion": extroversion[who],
            "gender": np.where(female, "female", "male")[who],
        }
    )
