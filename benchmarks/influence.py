"""On lastfm: does removing the three past items named as most important drop a recommendation?

    KGREC_DATA=... python -m benchmarks.influence FOLDER [PAIRS]

A pair is a random user with more than three items, and a random place in their top ten. Each model
is asked about its own item at that place. Removed items stay out of the list. FOLDER keeps the
trained project for the next run.
"""

import random
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.public_data import LASTFM, kept_project, read_rows
from kgrec.evaluation.metrics import means

TOP, REMOVED = 10, 3
# Both, since the settings that rank best need not be those that explain best.
ALS_SETTINGS = {
    "tuned ALS": {"factors": 128, "regularization": 100.0, "alpha": 20.0},
    "default ALS": {},
}


class Kgrec:
    """Ranks again through the public API, as a new visitor who likes what is left."""

    def __init__(self, folder: Path, items: list[str], histories: dict[str, list[str]]) -> None:
        self._project = kept_project(folder / "lastfm", LASTFM)
        self._items, self._histories = items, histories
        self.seconds: list[float] = []
        self.counterfactuals: list[tuple[str, str, list[str]]] = []

    def top(self, user: str, removed: list[str]) -> list[str]:
        history = set(self._histories[user])
        listed = self._project.recommend(
            liked=sorted(history.difference(removed)),
            candidates=[item for item in self._items if item not in history],
            n=TOP,
            explain=False,
        )
        return [item.item_id for item in listed]

    def most_important(self, user: str, item: str) -> list[str]:
        start = time.process_time()
        (explained,) = self._project.explain(item, user, n=TOP, counterfactuals=True)
        self.seconds.append(time.process_time() - start)
        found = {r["kind"]: r["evidence"] for r in explained.explanation.to_dict()["reasons"]}
        if removed := found["counterfactual"][0]["without_items"]:
            self.counterfactuals.append((user, item, removed))
        return found["influence"][0]["history_items"] if "influence" in found else []


class Als:
    def __init__(self, settings: dict, items: list[str], histories: dict[str, list[str]]) -> None:
        self._items, self._histories = items, histories
        self._columns = {item: column for column, item in enumerate(items)}
        self._model = AlternatingLeastSquares(**settings, num_threads=1, random_state=0)
        self._model.fit(self._matrix(list(histories.values())), show_progress=False)

    def _matrix(self, histories: list[list[str]]) -> csr_matrix:
        columns = [self._columns[item] for history in histories for item in history]
        starts = np.cumsum([0, *map(len, histories)])
        shape = len(histories), len(self._items)
        return csr_matrix((np.ones(len(columns), np.float32), columns, starts), shape)

    def top(self, user: str, removed: list[str]) -> list[str]:
        history = self._histories[user]
        kept = self._matrix([[item for item in history if item not in removed]])
        scores = self._model.item_factors @ self._model.recalculate_user(0, kept)
        scores[[self._columns[item] for item in history]] = -np.inf
        return [self._items[column] for column in np.argsort(-scores)[:TOP]]

    def most_important(self, user: str, item: str) -> list[str]:
        history = self._matrix([self._histories[user]])
        _, parts, _ = self._model.explain(0, history, self._columns[item], N=REMOVED)
        return [self._items[column] for column, _ in parts]


def main(folder: Path, pairs: int) -> None:
    items = [row["item_id"] for row in read_rows(LASTFM["items"])]
    histories = defaultdict(list)
    for row in read_rows(LASTFM["interactions"]):
        histories[row["user_id"]].append(row["item_id"])
    models = {"kgrec": Kgrec(folder, items, histories)}
    models |= {name: Als(settings, items, histories) for name, settings in ALS_SETTINGS.items()}
    chance, drops = random.Random(0), defaultdict(list)
    for user in chance.sample([u for u, past in histories.items() if len(past) > REMOVED], pairs):
        place, by_lot = chance.randrange(TOP), chance.sample(histories[user], REMOVED)
        for name, model in models.items():
            item = model.top(user, [])[place]
            for way, removed in (("named", model.most_important(user, item)), ("random", by_lot)):
                drops[f"{name}, {way}"].append(float(item not in model.top(user, removed)))
    shares = {name: np.array(each) for name, each in drops.items()}
    named = shares["kgrec, named"]
    shares["kgrec named, less twice random"] = named - 2 * shares["kgrec, random"]
    for name in ALS_SETTINGS:
        shares[f"kgrec named, less {name}"] = named - shares[f"{name}, named"]
    print(f"Share of {pairs} pairs that leave the top {TOP}, with 95% bootstrap intervals")
    for name, share in means(shares, seed=0).items():
        print(f"  {name:32} {share.value:.3f} [{share.low:.3f}, {share.high:.3f}]")
    ours = models["kgrec"]
    held = sum(item not in ours.top(user, removed) for user, item, removed in ours.counterfactuals)
    print(f"{len(ours.counterfactuals)} counterfactuals were shown, and {held} of them hold")
    median, slow, slowest = 1000 * np.quantile(ours.seconds[1:], (0.5, 0.95, 1))
    print(
        f"Processor time to explain one item with its counterfactual, once warm: median "
        f"{median:.0f} ms, 95th percentile {slow:.0f} ms, slowest {slowest:.0f} ms"
    )
    sys.exit(held < len(ours.counterfactuals))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 400)
