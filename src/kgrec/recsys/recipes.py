"""Which features each model has. Fitting is a list of jobs, each for one thread."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from kgrec.arrays import Positions
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.recsys.feature_set import FeatureSet
from kgrec.recsys.features.als import fit_als
from kgrec.recsys.features.content import COSINE, OVERLAP, Content, embed_relation
from kgrec.recsys.features.family import Family
from kgrec.recsys.features.learned import Learned
from kgrec.recsys.features.neighbours import fit_ease, fit_rp3beta, fit_sequence
from kgrec.recsys.features.popularity import fit_popularity
from kgrec.recsys.features.relatedness import fit_relatedness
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
        return []

    def log_jobs(self, log: Interactions) -> list[Job]:
        return []

    def assemble(self, log: Interactions, of_catalogue: list[Any], of_log: list[Any]) -> FeatureSet:
        """Join the results of the two kinds of job."""
        families: list[Family] = []
        if of_log:
            families.append(Learned(self.catalogue, self._learned_items(log), tuple(of_log)))
        if of_catalogue:
            families.append(Content(self.catalogue, tuple(of_catalogue), self._measures))
        if "popularity" not in self.settings.without or not families:
            families.insert(0, fit_popularity(self.catalogue, log, self.dated))
        return FeatureSet(tuple(families), log.popularity > 0, self.settings.candidates)

    def _learned_items(self, log: Interactions) -> Positions:
        return np.flatnonzero(log.popularity)

    def _feedback_job(self, log: Interactions) -> Job:
        steps = self.settings.max_steps
        return partial(fit_relatedness, "feedback", log, None, self.settings, steps, self.dated)

    @property
    def _measures(self) -> tuple[str, ...]:
        names = {"attribute-overlap": OVERLAP, "attribute-node2vec": COSINE}
        return tuple(names[family] for family in names if family not in self.settings.without)

    @cached_property
    def _relations(self) -> tuple[Relation, ...]:
        return choose_relations(self.catalogue)

    def _steps_per_relation(self, multiple: int) -> int:
        steps = self.settings.max_steps
        return min(steps, steps * multiple // max(len(self._relations), 1))


class DefaultRecipe(Recipe):
    """node2vec on the feedback graph and on each relation's own, and the models that help it."""

    def catalogue_jobs(self) -> list[Job]:
        steps = self._steps_per_relation(_CONTENT_STEPS)
        return [
            partial(embed_relation, relation, self.catalogue, self.settings, steps)
            for relation in self._relations
            if self._measures
        ]

    def log_jobs(self, log: Interactions) -> list[Job]:
        items, settings = self._learned_items(log), self.settings
        log = replace(log, items=np.searchsorted(items, log.items), item_count=len(items))
        jobs: list[tuple[FamilyName, Job]] = [
            ("feedback-node2vec", self._feedback_job(log)),
            ("als", partial(fit_als, log, settings.seed)),
            ("ease", partial(fit_ease, log, self.dated)),
            ("rp3beta", partial(fit_rp3beta, log)),
        ]
        if self.dated:
            jobs += [("sequences", partial(fit_sequence, log, way)) for way in (True, False)]
        return [job for family, job in jobs if family not in settings.without]


class Entity2recRecipe(Recipe):
    """node2vec on the feedback graph, alone and joined with each relation."""

    def log_jobs(self, log: Interactions) -> list[Job]:
        settings, steps = self.settings, self._steps_per_relation(_HYBRID_STEPS)
        jobs = [self._feedback_job(log)]
        for relation in self._relations:
            name, links = f"feedback and {relation.attribute}", relation.links(self.catalogue)
            jobs.append(partial(fit_relatedness, name, log, links, settings, steps))
        return jobs

    def _learned_items(self, log: Interactions) -> Positions:
        return np.arange(log.item_count)
