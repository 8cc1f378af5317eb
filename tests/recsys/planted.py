"""Small markets whose right answers are known, for the models' tests."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array

from kgrec.kg.catalogue import Catalogue, CategoryAttribute, NumberAttribute
from kgrec.kg.interactions import History, Interactions
from kgrec.kg.vocabulary import Vocabulary
from kgrec.progress import SILENT
from kgrec.recsys.models import train
from kgrec.recsys.settings import TrainSettings

QUICK = TrainSettings(trees=30, max_steps=100_000, candidates=60)
GROUPS = 4
ITEMS = 160
CHOSEN = 140
"""Nobody has met the items from here on."""
NO_FUEL = 5
FUELS = ["diesel", "electric", "hybrid", "petrol"]


def category(name, values, labels):
    """`values` holds each item's position in `labels`, or -1."""
    values = np.asarray(values)
    items = np.flatnonzero(values >= 0)
    shape = len(values), len(labels)
    members = csr_array((np.ones(len(items), np.float32), (items, values[items])), shape=shape)
    return CategoryAttribute(name=name, label=name, values=labels, members=members)


def catalogue_of(count, **attributes):
    return Catalogue(items=Vocabulary([str(item) for item in range(count)], "item"), **attributes)


def log_of(rows, item_count):
    """Rows are (user, item, [rating], [time]), in order. A rating below 3 is not positive."""
    users, items, ratings, times = np.array([(*row, np.nan, np.nan)[:4] for row in rows]).T
    users, items = users.astype(int), items.astype(int)
    return Interactions(users, items, ratings, times, ~(ratings < 3), users.max() + 1, item_count)


def history_of(liked, disliked=()):
    positive = np.arange(len(liked) + len(disliked)) < len(liked)
    items = np.array([*liked, *disliked])
    return History(items, np.where(positive, 5.0, 1.0), np.full(len(items), np.nan), positive)


def cars(count=ITEMS):
    """Item i is in group i % 4, which decides its fuel and roughly its price."""
    items = np.arange(count)
    fuels = np.where(items == NO_FUEL, -1, np.where(items < ITEMS + GROUPS, items % GROUPS, GROUPS))
    labels = [*FUELS, "hydrogen"][: fuels.max() + 1]
    price = NumberAttribute(name="price", label="price", values=1e4 * (items % GROUPS + 1) + items)
    return catalogue_of(count, categories=(category("fuel", fuels, labels),), numbers=(price,))


@cache
def market_log():
    """User u chooses from group u % 4, the earlier items more often."""
    random = np.random.default_rng(0)
    rows = []
    for user in range(200):
        own = np.arange(user % GROUPS, CHOSEN, GROUPS)
        weights = 1 / (20 + own)
        chosen = random.choice(own, 10, replace=False, p=weights / weights.sum())
        rows += [(user, item, 5, time) for time, item in enumerate(chosen)]
    return log_of(rows, ITEMS)


def fit(name, catalogue, log, settings=QUICK):
    return train(name, catalogue, log, settings, SILENT)


@cache
def market_model(name):
    return fit(name, cars(), market_log())


def scores_of(model, history, items):
    return model.score([history], [np.asarray(items, int)])[0]


def features_of(model, history, item):
    names = [feature.name for feature in model.feature_set.features]
    return dict(zip(names, model.feature_set.table(history, np.array([item]))[0], strict=True))
