"""Which features each model has. Fitting is a list of jobs, each for one thread."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from kgrec.arrays import Positions
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.recsys.feature_set import FeatureSet
from kgrec.recsys.features import als, neighbours, network
from kgrec.recsys.features.content import COSINE, OVERLAP, Content
from kgrec.recsys.features.descriptions import Descriptions, describe
from kgrec.recsys.features.family import Family
from kgrec.recsys.features.learned import Learned, most_chosen
from kgrec.recsys.features.novelty import fit_novelty
from kgrec.recsys.features.popularity import fit_popularity
from kgrec.recsys.features.predicted import fit_predicted
from kgrec.recsys.features.relatedness import fit_relatedness
from kgrec.recsys.features.relation_index import embed_relation
from kgrec.recsys.features.relations import Relation, choose_relations
from kgrec.recsys.settings import FamilyName, TrainSettings

Job = Callable[[], Any]

# The relations' graphs share these multiples of `max_steps`, however many there are.
_CONTENT_STEPS = 1
_HYBRID_STEPS = 2


@dataclass(frozen=True, eq=False)
class Recipe:
    """Popularity alone. Other models add to it."""

    catalogue: Catalogue
    settings: TrainSettings
    dated: bool

    def catalogue_jobs(self) -> list[Job]:
        """Those that read no interactions, and so serve every fold."""
        steps = self._steps_per_relation(_CONTENT_STEPS)
        return [
            partial(embed_relation, relation, self.catalogue, self.settings, steps)
            for relation in (self._relations if self._measures else ())
        ]

    def log_jobs(self, log: Interactions) -> list[Job]:
        """Each gives a family."""
        return []

    def large_parts(self) -> list[object]:
        """What its jobs share, and so should be sent to another machine only once."""
        return [self.catalogue]

    def assemble(
        self, log: Interactions, of_catalogue: list[Any], of_log: list[Family]
    ) -> FeatureSet:
        """Join the results of the two kinds of job."""
        families = _merged(of_log)
        if of_catalogue:
            families.append(Content(self.catalogue, tuple(of_catalogue), self._measures))
        if self._has("popularity") or not families:
            families.insert(0, fit_popularity(self.catalogue, log, self.dated))
        if self.ranks_new_items_apart:
            families.append(fit_novelty(log.popularity))
        return FeatureSet(tuple(families), log.popularity > 0, self.settings.candidates)

    @property
    def ranks_new_items_apart(self) -> bool:
        return False

    @property
    def _measures(self) -> tuple[str, ...]:
        """Of the relations' own graphs."""
        return ()

    def _has(self, family: FamilyName) -> bool:
        return True

    def _on_most_chosen(
        self, log: Interactions, limit: int, fit: Callable[[Positions, Interactions], Family]
    ) -> Learned:
        items, head = most_chosen(log, limit)
        return Learned(self.catalogue, items, (fit(items, head),))

    def _feedback_job(self, log: Interactions) -> Job:
        def fit(_: Positions, head: Interactions) -> Family:
            steps = self.settings.max_steps
            return fit_relatedness("feedback", head, None, self.settings, steps, self.dated)

        return partial(self._on_most_chosen, log, als.MAX_ITEMS, fit)

    @cached_property
    def _relations(self) -> tuple[Relation, ...]:
        return choose_relations(self.catalogue)

    def _steps_per_relation(self, multiple: int) -> int:
        steps = self.settings.max_steps
        return min(steps, steps * multiple // max(len(self._relations), 1))


class DefaultRecipe(Recipe):
    """node2vec on the feedback graph and on each relation's own, and the models that help it."""

    def log_jobs(self, log: Interactions) -> list[Job]:
        seed, links = self.settings.seed, self._links

        def on(limit: int, fit: Callable[..., Family], *arguments: object) -> Job:
            return partial(self._on_most_chosen, log, limit, lambda _, head: fit(head, *arguments))

        def fit_als(items: Positions, head: Interactions) -> Family:
            return als.fit_als(head, None if links is None else links[items], seed)

        jobs: list[tuple[FamilyName, Job]] = [
            ("feedback-node2vec", self._feedback_job(log)),
            ("als", partial(self._on_most_chosen, log, als.MAX_ITEMS, fit_als)),
            ("ease", on(neighbours.EASE_MAX_ITEMS, neighbours.fit_ease, self.dated)),
            ("rp3beta", on(neighbours.MAX_ITEMS, neighbours.fit_rp3beta)),
        ]
        if self._relations:
            predicted = partial(fit_predicted, self.catalogue, self._descriptions, log, seed)
            jobs.insert(0, ("attribute-predictions", predicted))
        if self.dated:
            jobs.insert(0, ("network", on(network.MAX_ITEMS, network.fit_network, seed)))
            for forward in (True, False):
                job = on(neighbours.MAX_ITEMS, neighbours.fit_sequence, forward)
                jobs.append(("sequences", job))
        return [job for family, job in jobs if self._has(family)]

    def large_parts(self) -> list[object]:
        return [self.catalogue, *([] if self._links is None else [self._links])]

    @property
    def ranks_new_items_apart(self) -> bool:
        return bool(self._relations)

    @property
    def _measures(self) -> tuple[str, ...]:
        names: dict[FamilyName, str] = {"attribute-overlap": OVERLAP, "attribute-node2vec": COSINE}
        return tuple(name for family, name in names.items() if self._has(family))

    def _has(self, family: FamilyName) -> bool:
        return family not in self.settings.without

    @cached_property
    def _descriptions(self) -> Descriptions:
        return describe(self.catalogue, self._relations)

    @cached_property
    def _links(self) -> csr_array | None:
        links = [relation.links(self.catalogue) for relation in self._relations]
        return csr_array(hstack(links, format="csr")) if links else None


class Entity2rec2017Recipe(Recipe):
    """node2vec on the feedback graph, and apart from it on each relation's own."""

    def log_jobs(self, log: Interactions) -> list[Job]:
        return [self._feedback_job(log)]

    @property
    def _measures(self) -> tuple[str, ...]:
        return (COSINE,)


class Entity2recRecipe(Recipe):
    """node2vec on the feedback graph, alone and joined with each relation."""

    def log_jobs(self, log: Interactions) -> list[Job]:
        hybrids = (partial(self._fit_hybrid, log, relation) for relation in self._relations)
        return [self._feedback_job(log), *hybrids]

    def _fit_hybrid(self, log: Interactions, relation: Relation) -> Learned:
        name, links = f"feedback and {relation.attribute}", relation.links(self.catalogue)
        steps = self._steps_per_relation(_HYBRID_STEPS)
        family = fit_relatedness(name, log, links, self.settings, steps)
        return Learned(self.catalogue, np.arange(log.item_count), (family,))


def _merged(families: list[Family]) -> list[Family]:
    """Neighbouring families on the same items translate a history once."""
    merged: list[Family] = []
    for family in families:
        last = merged[-1] if merged else None
        if (
            isinstance(family, Learned)
            and isinstance(last, Learned)
            and np.array_equal(family.items, last.items)
        ):
            merged[-1] = replace(last, families=last.families + family.families)
        else:
            merged.append(family)
    return merged
