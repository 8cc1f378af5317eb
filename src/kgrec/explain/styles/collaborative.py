"""The user-based and item-based styles.

Likeness is the cosine of BiasedMF's factors, as in the paper. A log without ratings has none,
and then it is the cosine of the rows or columns of the log itself.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from kgrec.arrays import Floats, Positions, unit_rows
from kgrec.explain.crowd import LEAST_PEOPLE, Crowd
from kgrec.explain.explanation import OtherItem, Reason
from kgrec.explain.kinds import Neighbours, Resembles
from kgrec.explain.paths import Paths
from kgrec.kg.catalogue import Catalogue
from kgrec.match.person import Person
from kgrec.recsys.baselines.biased_mf import BiasedMf

_NEIGHBOURS = 100


class Collaborative:
    def __init__(
        self,
        catalogue: Catalogue,
        crowd: Crowd,
        paths: Paths,
        factors: Callable[[], BiasedMf | None],
    ) -> None:
        self._catalogue, self._crowd, self._paths = catalogue, crowd, paths
        self._load_factors = factors

    @cached_property
    def _model(self) -> BiasedMf | None:
        return self._load_factors()

    @cached_property
    def _user_factors(self) -> Floats:
        log, model = self._crowd.log, self._model
        assert model
        return unit_rows(np.array([model.user(log.history(u))[:-1] for u in range(log.user_count)]))

    def _nearest_people(self, person: Person) -> Positions:
        if not (len(person.history.positives) and len(self._crowd.log)):
            return np.empty(0, int)
        if self._model:
            likeness = self._user_factors @ self._model.user(person.history)[:-1]
        else:
            sizes = np.diff(self._crowd.log.positive_matrix.indptr)
            likeness = self._crowd.fans[person.history.positives].sum(axis=0) / np.sqrt(
                np.maximum(sizes, 1)
            )
        if person.position is not None:
            likeness[person.position] = 0
        nearest = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
        return nearest[likeness[nearest] > 0]

    def user_based(self, person: Person, items: Positions) -> list[Reason | None]:
        log, people = self._crowd.log, self._nearest_people(person)
        rows = np.concatenate(
            [np.empty(0, int), *(np.arange(*log.offsets[u : u + 2]) for u in people)]
        )
        has_ratings = self._model is not None
        rows = rows[~np.isnan(log.ratings[rows])] if has_ratings else rows[log.positive[rows]]
        found: list[Reason | None] = []
        for item in items:
            verdicts = log.positive[rows[log.items[rows] == item]]
            met, liked = len(verdicts), int(verdicts.sum())
            found.append(
                Neighbours(len(people), met, liked if has_ratings else None)
                if met >= LEAST_PEOPLE
                else None
            )
        return found

    def item_based(self, person: Person, items: Positions) -> list[Reason | None]:
        """Where too few people know the two items to compare them, by what they have in common."""
        popularity, past = self._crowd.log.popularity, person.history.positives
        past = past[popularity[past] >= LEAST_PEOPLE]
        found: list[Reason | None] = list(self._paths.similar_items(person.history, items))
        if not len(past):
            return found
        if self._model:
            factors = np.zeros((len(popularity), self._model.items.shape[1] - 1))
            factors[: len(self._model.items)] = self._model.items[:, :-1]
            likeness = unit_rows(factors[items]) @ unit_rows(factors[past]).T
            likeness[items[:, None] == past] = 0
        else:
            both = self._crowd.together(person, items, past)
            likeness = np.where(both >= LEAST_PEOPLE, both, 0) / np.sqrt(popularity[past])
        for place, (item, row) in enumerate(zip(items.tolist(), likeness, strict=True)):
            if popularity[item] >= LEAST_PEOPLE and row.max() > 0:
                nearest = int(past[row.argmax()])
                found[place] = Resembles(
                    OtherItem.beside(self._catalogue, nearest, item),
                    self._paths.shared(item, nearest),
                )
        return found
