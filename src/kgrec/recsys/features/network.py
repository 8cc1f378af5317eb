"""A small neural network that predicts a person's next choices from their latest ones."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask, Positions
from kgrec.kg.interactions import Interactions
from kgrec.kg.sparse_rows import spans
from kgrec.recsys.features.family import CHOSEN_NEXT, Family, Feature, Reading

MAX_ITEMS = 4000
"""Every step of training scores all the items, so the network covers the most popular."""
_DIMENSIONS = 64
_HIDDEN = 128
_LOOK_BACK = 64
_RECENCY = np.float32(0.5) ** (
    np.arange(_LOOK_BACK, dtype=np.float32) / np.array([[1], [4], [16], [np.inf]], np.float32)
)
"""Half-lives x ages, the latest item first."""
_AHEAD = (0.5 ** (np.arange(10) / 5)).astype(np.float32)
"""How much each of the next choices counts as a target."""
_BATCH = 256
_ROWS_PER_STEP = 400
_STEPS = 30, 1200
_LEARNING_RATE = 0.01
_WEIGHT_DECAY = 0.3
_DROPOUT = 0.2
_IMPOSSIBLE = -30.0
_FEATURE = Feature("next-choice network", CHOSEN_NEXT, 2.0, rising=True)


@dataclass(frozen=True, eq=False)
class Network(Family):
    """Sums of the history's item vectors, at several half-lives, pass through one hidden layer
    and a shortcut to a softmax over the items.
    """

    inputs: Floats
    to_hidden: Floats
    hidden_bias: Floats
    from_hidden: Floats
    shortcut: Floats
    outputs: Floats
    output_bias: Floats

    @property
    def features(self) -> tuple[Feature, ...]:
        return (_FEATURE,)

    def read(self, liked: Positions) -> Reading:
        latest = liked[::-1][None, :_LOOK_BACK]
        logits = self.layers(latest, _pooling(np.ones(latest.shape, bool)))[-1][0]
        logits[liked] = logits.min()
        odds = np.exp(logits - logits.max())
        return Reading(lambda items: odds[items, None], lambda items: _FEATURE.weight * odds[items])

    def layers(self, latest: Positions, pooling: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """For histories x ages: the pooled vectors, hidden layer, state and items' logits."""
        pooled = (pooling @ self.inputs[latest]).reshape(len(latest), -1)
        hidden = np.maximum(pooled @ self.to_hidden + self.hidden_bias, 0)
        state = hidden @ self.from_hidden + pooled @ self.shortcut
        logits = state @ self.outputs.T
        logits += self.output_bias
        return pooled, hidden, state, logits


@dataclass(frozen=True, eq=False)
class Batch:
    """Histories cut at random points."""

    latest: Positions
    pooling: Floats
    earlier: tuple[Positions, Positions]
    """The history and item of each choice before the cut, which can't come again."""
    later: Positions
    shares: Floats
    """Of the `later` items in the target. A row sums to 1."""


def fit_network(log: Interactions, seed: int) -> Network:
    """AdamW on the cross-entropy, for a number of steps that grows with the log to a bound."""
    random = np.random.default_rng(seed)
    network = _untrained(log, random)
    log = log.select(~np.isnan(log.times))
    chances = np.maximum(np.diff(log.offsets) - 1, 0) ** 0.6
    if not chances.any():
        return network
    steps = int(np.clip(len(log) // _ROWS_PER_STEP, *_STEPS))
    users = random.choice(log.user_count, (steps, _BATCH), p=chances / chances.sum())
    names = [field.name for field in fields(network)]
    moments = {name: np.zeros((2, *getattr(network, name).shape), np.float32) for name in names}
    for step in range(1, steps + 1):
        slopes = gradients(network, draw_batch(log, users[step - 1], random))
        rate = _LEARNING_RATE * min(1, step / 20, 2 * (1 - (step - 1) / steps))
        rate *= (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for name, (mean, square) in moments.items():
            weights, slope = getattr(network, name), getattr(slopes, name)
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            if weights.ndim > 1:
                weights *= 1 - rate * _WEIGHT_DECAY
            weights -= rate * mean / (np.sqrt(square) + 1e-6)
    return network


def draw_batch(log: Interactions, users: Positions, random: np.random.Generator) -> Batch:
    first, end = log.offsets[users], log.offsets[users + 1]
    # Late cuts are the more like the whole histories that are served.
    cuts = first + 1 + (random.random(len(users)) ** 0.7 * (end - first - 1)).astype(np.intp)
    back = cuts[:, None] - 1 - np.arange(_LOOK_BACK)
    present = (back >= first[:, None]) & (random.random(back.shape) > _DROPOUT)
    histories, rows = spans(first, cuts)
    ahead = cuts[:, None] + np.arange(len(_AHEAD))
    shares = (ahead < end[:, None]) * _AHEAD
    return Batch(
        log.items.take(back, mode="clip"),
        _pooling(present),
        (histories, log.items[rows]),
        log.items.take(ahead, mode="clip"),
        shares / shares.sum(axis=1, keepdims=True),
    )


def gradients(network: Network, batch: Batch) -> Network:
    """Of the batch's summed cross-entropy, in the shape of the network."""
    pooled, hidden, state, logits = network.layers(batch.latest, batch.pooling)
    logits -= logits.max(axis=1, keepdims=True)
    logits[batch.earlier] = _IMPOSSIBLE
    errors = np.exp(logits, out=logits)
    errors /= errors.sum(axis=1, keepdims=True)
    np.subtract.at(errors, (np.arange(len(errors))[:, None], batch.later), batch.shares)
    of_state = errors @ network.outputs
    of_hidden = (of_state @ network.from_hidden.T) * (hidden > 0)
    of_pooled = of_hidden @ network.to_hidden.T + of_state @ network.shortcut.T
    sums = len(errors) * len(_RECENCY)
    items = np.repeat(batch.latest, len(_RECENCY), axis=0).ravel()
    pooling = csr_array(
        (batch.pooling.ravel(), items, np.arange(sums + 1) * _LOOK_BACK),
        shape=(sums, len(network.inputs)),
    )
    return Network(
        inputs=pooling.T @ of_pooled.reshape(sums, -1),
        to_hidden=pooled.T @ of_hidden,
        hidden_bias=of_hidden.sum(axis=0),
        from_hidden=hidden.T @ of_state,
        shortcut=pooled.T @ of_state,
        outputs=errors.T @ state,
        output_bias=errors.sum(axis=0),
    )


def _pooling(present: Mask) -> Floats:
    """Histories x half-lives x ages, scaled to between a mean and a vector of length 1."""
    weights = _RECENCY[:, : present.shape[1]] * present[:, None, :]
    scale = np.sqrt(np.linalg.norm(weights, axis=2) * weights.sum(axis=2))
    scaled: Floats = weights / (scale[..., None] + 1e-6)
    return scaled


def _untrained(log: Interactions, random: np.random.Generator) -> Network:
    def noise(rows: int, columns: int, size: float) -> Floats:
        return size * random.standard_normal((rows, columns), np.float32)

    width = len(_RECENCY) * _DIMENSIONS
    return Network(
        inputs=noise(log.item_count, _DIMENSIONS, 0.1),
        to_hidden=noise(width, _HIDDEN, width**-0.5),
        hidden_bias=np.zeros(_HIDDEN, np.float32),
        from_hidden=noise(_HIDDEN, _DIMENSIONS, _HIDDEN**-0.5),
        shortcut=noise(width, _DIMENSIONS, width**-0.5),
        outputs=noise(log.item_count, _DIMENSIONS, 0.05),
        output_bias=np.log1p(log.popularity).astype(np.float32),
    )
