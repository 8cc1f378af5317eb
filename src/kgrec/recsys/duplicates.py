"""Telling near-identical listings, so that they don't fill a list."""

from functools import cached_property

import numpy as np
import polars as pl

from kgrec.arrays import Positions
from kgrec.kg.catalogue import Catalogue
from kgrec.match.matcher import scale

# With different titles, so many categories must be known and agree. Fewer could be chance.
_TELLING_CATEGORIES = 3


class NearDuplicates:
    """Two items are near-identical when they are of one kind and their figures are close."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    @cached_property
    def _kinds(self) -> Positions:
        """Two numbers for each item. It is of one kind with any item that shares either.

        The first stands for its title with its values in the ontology's trees, such as fuel. The
        second stands for all its categories, where it has enough of them and a figure too.
        """
        catalogue, alone = self._catalogue, np.arange(len(self._catalogue))
        single = [attribute for attribute in catalogue.categories if not attribute.is_multi_valued]
        codes = pl.DataFrame({"title": catalogue.titles}).with_columns(
            pl.col("title").str.to_lowercase().str.replace_all(r"[\s,.()-]+", ""),
            *(pl.Series(a.name, a.members @ np.arange(1.0, len(a.values) + 1)) for a in single),
        )

        def numbered(names: list[str]) -> Positions:
            return codes.select(pl.struct(names).rank("dense")).to_series().to_numpy().astype(int)

        by_title = numbered(["title", *(a.name for a in single if a.has_tree)])
        is_described = sum(a.known.astype(int) for a in single) >= _TELLING_CATEGORIES
        if not (catalogue.numbers and np.any(is_described)):
            return np.stack([by_title, alone], axis=1)
        by_values = np.where(is_described, -numbered([a.name for a in single]), alone)
        return np.stack([by_title, by_values], axis=1)

    def are_twins(self, first: int, second: int) -> bool:
        same_title, same_values = self._kinds[first] == self._kinds[second]
        if not (same_title or same_values):
            return False
        # A title says more than a few categories do, so it leaves the figures more room.
        room = 2 if same_title else 0.25
        for attribute in self._catalogue.numbers:
            one, other = attribute.values[first], attribute.values[second]
            larger = max(abs(one), abs(other))
            width = max(scale(attribute, larger), 0 if attribute.is_year else larger / 10)
            if abs(one - other) >= room * width:
                return False
        return True

    def of_kind(self, items: Positions) -> Positions:
        """Every item that has the title of one of these."""
        return np.flatnonzero(np.isin(self._kinds[:, 0], self._kinds[items, 0]))

    def thin(self, ordered: Positions, n: int, most: int) -> tuple[list[int], list[int]]:
        """The places of the first n items with under `most` twins above, and of those between."""
        kinds = self._kinds[ordered[:n]]
        if all(len(set(column)) == len(kinds) for column in kinds.T.tolist()):
            return list(range(len(kinds))), []
        kept: list[int] = []
        passed: list[int] = []
        kept_by_kind: dict[tuple[int, int], list[int]] = {}
        for place, item in enumerate(ordered.tolist()):
            keys = list(enumerate(self._kinds[item].tolist()))
            rivals = {rival for key in keys for rival in kept_by_kind.get(key, ())}
            if len(rivals) >= most and sum(self.are_twins(item, r) for r in rivals) >= most:
                passed.append(place)
                continue
            kept.append(place)
            if len(kept) == n:
                break
            for key in keys:
                kept_by_kind.setdefault(key, []).append(item)
        return kept, passed
