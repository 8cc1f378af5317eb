"""`evaluate --explanations`: explaining a sample of users' lists, and measuring what is said."""

import random
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np

from kgrec.errors import KgrecError
from kgrec.evaluation.explanations import causes
from kgrec.evaluation.explanations.checker.case import Case, Tally
from kgrec.evaluation.explanations.checker.check import check_list
from kgrec.evaluation.explanations.checker.tables import Record
from kgrec.evaluation.explanations.path_quality import PathJudge
from kgrec.evaluation.explanations.report import ExplanationEvaluation
from kgrec.evaluation.metrics import means
from kgrec.match.person import Person
from kgrec.progress import Progress
from kgrec.workflows.answering.engine import Engine, Options
from kgrec.workflows.answering.people import Request
from kgrec.workflows.measuring.plain_tables import plain_tables, plain_wish


def evaluate_explanations(
    engine: Engine, options: Options, users: int, seed: int, progress: Progress
) -> ExplanationEvaluation:
    if not isinstance(users, int) or users < 1:
        raise KgrecError(f"Can't sample {users!r} users. Ask for a whole number, 1 or more.")
    if not (everyone := list(engine.snapshot.users)):
        raise KgrecError("The project has no users. Build it with --interactions or --wishes.")
    chance = random.Random(seed)
    sample = chance.sample(everyone, min(users, len(everyone)))
    people = [engine.person(user, Request()) for user in sample]
    audit = _Audit(engine, options, chance)
    results = list(engine.recommend(people, replace(options, paths=True)))
    with progress.stage("Checking explanations", len(people)) as advance:
        for person, result in zip(people, results, strict=True):
            audit.add(person, result.to_dict())
            advance(1)
    if not audit.tally.explanations:
        raise KgrecError("No sampled user has an item to be listed. Sample more with --users.")
    return audit.report(len(people), seed)


class _Audit:
    def __init__(self, engine: Engine, options: Options, chance: random.Random) -> None:
        self._engine, self._options, self._chance = engine, options, chance
        self._tables = plain_tables(engine.snapshot)
        self._paths = PathJudge(self._tables)
        self.tally = Tally()
        self._by_user: dict[str, list[float]] = defaultdict(list)
        self._curves: dict[str, list[list[float]]] = defaultdict(list)

    def add(self, person: Person, result: Record) -> None:
        wishes = [*map(plain_wish, person.stated)]
        check_list(result, wishes, self._tables, self.tally)
        cases = [
            Case(self._tables, person.user_id, wishes, item["item_id"], item["explanation"])
            for item in result["items"]
        ]
        by_item: dict[str, list[float]] = defaultdict(list)
        for case in cases:
            found = {"coverage": float(case.is_covered), "personal": float(case.is_personal)}
            found |= causes.necessity_and_sufficiency(case, partial(self._stays, person, case.item))
            for metric, value in found.items():
                by_item[metric].append(value)
        figures = {metric: fmean(values) for metric, values in by_item.items()}
        if cases and cases[0].past:
            figures |= self._deletion(person, self._chance.choice(cases))
        for metric, value in (figures | self._paths.measure(result)).items():
            self._by_user[metric].append(value)

    def _deletion(self, person: Person, case: Case) -> dict[str, float]:
        shuffled = self._chance.sample(case.past, len(case.past))
        orders = {"named first": causes.named_first(case, shuffled), "random order": shuffled}
        figures = {}
        for name, order in orders.items():
            curve = causes.deletion_curve(order, partial(self._stays, person, case.item))
            self._curves[name].append(curve)
            figures[f"POS@{self._options.n}, {name}"] = fmean(curve)
        return figures

    def _stays(
        self, person: Person, item: str, past: Collection[str], wishes: Collection[str]
    ) -> bool:
        """Removed items stay out of the list, so that they can't be what displaces the item."""
        ids, history = person.catalogue.items, person.history
        changed = replace(
            person,
            history=history.select(~np.isin(history.items, [*map(ids.position, past)])),
            stated=tuple(p for p in person.stated if p.required or p.attribute.name not in wishes),
        )
        unseen = np.ones(len(ids), bool)
        unseen[history.items] = False
        (ranking,) = self._engine.ranker.rank([changed], self._options.n, unseen)
        return ids.position(item) in ranking.items

    def report(self, users: int, seed: int) -> ExplanationEvaluation:
        estimates = {
            metric: (len(values), means({metric: np.array(values)}, seed)[metric])
            for metric, values in self._by_user.items()
        }
        curves = {name: np.mean(each, axis=0).tolist() for name, each in self._curves.items()}
        style, tone, k = self._options.style, self._options.tone, self._options.n
        return ExplanationEvaluation(style, tone, k, users, self.tally, estimates, curves)
