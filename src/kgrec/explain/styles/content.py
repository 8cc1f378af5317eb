"""The content style, by relative entropy, and its two controls."""

import hashlib
from collections.abc import Iterator

import numpy as np

from kgrec.arrays import Positions
from kgrec.explain.explanation import Fact, Reason, Support
from kgrec.explain.kinds import Favoured, Feature
from kgrec.kg.catalogue import Catalogue, CategoryAttribute
from kgrec.match.person import Person


def relative_entropy(own: float, general: float) -> float:
    from scipy.special import rel_entr

    return float(rel_entr(own, general) + rel_entr(1 - own, 1 - general))


def chance_for(person: Person, item: int) -> np.random.Generator:
    """Seeded by the pair, so that the same question gets the same answer."""
    pair = f"{person.user_id}\n{person.catalogue.items[item]}"
    return np.random.default_rng(int.from_bytes(hashlib.sha256(pair.encode()).digest()[:8]))


def values_of(catalogue: Catalogue, item: int) -> Iterator[tuple[CategoryAttribute, int]]:
    return ((a, value) for a in catalogue.categories for value in a.of_item(item).tolist())


def as_fact(attribute: CategoryAttribute, value: int) -> Fact:
    return Fact(attribute, (attribute.values[value],))


def personal(person: Person, items: Positions) -> list[Reason | None]:
    """Relative entropy is also high for what the person avoids, so those values are left out."""
    catalogue, past = person.catalogue, person.history.positives
    taken = {
        a: np.bincount(a.entries(past)[1], minlength=len(a.values)) for a in catalogue.categories
    }
    found: list[Reason | None] = []
    for item in items.tolist():
        options = [
            Favoured(
                as_fact(a, value),
                Support(int(taken[a][value]), len(past)),
                int(a.counts[value]) / len(catalogue),
            )
            for a, value in values_of(catalogue, item)
            if taken[a][value] * len(catalogue) > a.counts[value] * len(past)
        ]
        found.append(
            max(
                options,
                key=lambda o: relative_entropy(o.support.count / len(past), o.usual_share),
                default=None,
            )
        )
    return found


def nonpersonal(person: Person, items: Positions) -> list[Reason | None]:
    """The item's value that is commonest in the catalogue."""
    commonest = (
        max(values_of(person.catalogue, i), key=lambda v: v[0].counts[v[1]], default=None)
        for i in items.tolist()
    )
    return [Feature(as_fact(*value)) if value else None for value in commonest]


def at_random(person: Person, items: Positions) -> list[Reason | None]:
    found: list[Reason | None] = []
    for item in items.tolist():
        options = list(values_of(person.catalogue, item))
        found.append(
            Feature(as_fact(*options[chance_for(person, item).integers(len(options))]))
            if options
            else None
        )
    return found
