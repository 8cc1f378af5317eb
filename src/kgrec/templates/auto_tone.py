"""Choosing a tone by Tables 8 and 9 of "Impact of Tone-Aware Explanations in Recommender Systems".

docs/styles-and-tones.md gives the result behind each choice.
"""

import re
from collections.abc import Mapping
from functools import cached_property
from statistics import fmean, pstdev
from typing import Literal

from kgrec.kg.catalogue import Catalogue
from kgrec.ontology.names import name_key

Domain = Literal["movies", "hotels", "products"]
Level = Literal["low", "usual", "high"]

_HINTS: dict[Domain, tuple[str, ...]] = {
    "hotels": ("hotel", "hotelclass", "accommodation", "lodgingbusiness", "roomtype"),
    "movies": ("movie", "film", "director", "directedby", "actor", "actors", "cast", "starring"),
    "products": ("product", "vehicle", "car", "brand", "manufacturer"),
}
_COLUMNS = {
    "age": ("age", "ageyears", "userage", "agegroup", "agerange"),
    "extroversion": ("extroversion", "extraversion", "extroverted", "extraverted"),
    "conscientiousness": ("conscientiousness", "conscientious"),
}
# The participants' mean and standard deviation, from the paper's Tables 6 and 7.
_NORMS: dict[tuple[Domain, str], tuple[float, float]] = {
    ("hotels", "age"): (35.3, 9.4),
    ("products", "age"): (35.5, 9.9),
    ("movies", "extroversion"): (0.51, 0.17),
    ("hotels", "extroversion"): (0.52, 0.19),
    ("movies", "conscientiousness"): (0.64, 0.21),
}
_YOUNGEST_PARTICIPANT = 21
_OLDEST_CREDIBLE = 120
_FIGURE = re.compile(r"-?\d+(?:[.,]\d+)?")
_SPAN = re.compile(r"(\d+) *[-–] *(\d+)")


def guess_domain(catalogue: Catalogue, ontology: str | None) -> Domain | None:
    """Products come last, since a film or a hotel with a price is one to the ontology."""
    keys = {*map(name_key, (catalogue.noun, *catalogue.attributes, ontology or ""))}
    return next((domain for domain, hints in _HINTS.items() if keys.intersection(hints)), None)


class AutoTone:
    def __init__(self, domain: Domain | None, traits: Mapping[str, Mapping[str, str]]) -> None:
        self._domain = domain
        self._traits = traits

    def for_user(self, user_id: str | None) -> str:
        if self._domain is None:
            return "neutral"
        cells = _cells(self._traits.get(user_id or "", {}))
        age = _figure(cells.get("age", ""))
        if age is not None and age > _OLDEST_CREDIBLE:
            del cells["age"]
        elif age is not None and age < _YOUNGEST_PARTICIPANT:
            cells = {}  # the study says nothing of them
        levels = {trait: self._level(self._domain, trait, cell) for trait, cell in cells.items()}
        return _chosen(self._domain, levels)

    def _level(self, domain: Domain, trait: str, cell: str) -> Level:
        if (domain, trait) not in _NORMS:
            return "usual"
        if trait != "age" and cell.lower() in ("low", "high"):
            return "low" if cell.lower() == "low" else "high"
        figure = _figure(cell)
        mean, deviation = self._own_norms.get(trait, _NORMS[domain, trait])
        if figure is None or abs(figure - mean) <= deviation:
            return "usual"
        return "high" if figure > mean else "low"

    @cached_property
    def _own_norms(self) -> dict[str, tuple[float, float]]:
        """A trait that isn't on the paper's scale, 0 to 1, is compared among these users."""
        columns: dict[str, list[float]] = {}
        for row in self._traits.values():
            for trait, cell in _cells(row).items():
                if trait != "age" and (figure := _figure(cell)) is not None:
                    columns.setdefault(trait, []).append(figure)
        return {
            trait: (fmean(figures), pstdev(figures))
            for trait, figures in columns.items()
            if min(figures) < 0 or max(figures) > 1
        }


def _chosen(domain: Domain, levels: Mapping[str, Level]) -> str:
    age, extroversion = levels.get("age"), levels.get("extroversion")
    if domain == "hotels":
        return "attractive" if extroversion == "high" and age != "high" else "formal"
    if domain == "products":
        return "romantic" if age == "low" else "formal" if age == "high" else "attractive"
    if extroversion != "low":
        return "attractive"
    return "romantic" if levels.get("conscientiousness") == "high" else "neutral"


def _cells(row: Mapping[str, str]) -> dict[str, str]:
    by_key = {name_key(column): cell for column, cell in row.items()}
    return {trait: by_key[n] for trait, names in _COLUMNS.items() for n in names if n in by_key}


def _figure(cell: str) -> float | None:
    """The middle of a band such as 25-34, or else the first figure, as in 56+."""
    if span := _SPAN.search(cell):
        return (int(span[1]) + int(span[2])) / 2
    found = _FIGURE.search(cell)
    return float(found[0].replace(",", ".")) if found else None
