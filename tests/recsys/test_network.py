from dataclasses import fields

import numpy as np
import pytest

from kgrec.recsys.features.network import Network, draw_batch, fit_network, gradients
from tests.recsys.planted import log_of

COUNT = 40


@pytest.fixture(scope="module")
def ring():
    """Everyone takes 8 items in a row, round a ring."""
    rows = [(user, (user + at) % COUNT, 5, at) for user in range(120) for at in range(8)]
    log = log_of(rows, COUNT)
    return log, fit_network(log, seed=0)


def test_predicts_what_follows_and_not_what_came_before(ring):
    for start in range(0, 30, 5):
        odds = ring[1].read(np.arange(start, start + 3)).columns(np.arange(COUNT))[:, 0]
        assert odds[start + 3 : start + 6].max() == 1
        assert odds[start - 1] < 0.1


def test_a_batch_targets_only_the_same_persons_later_choices(ring):
    users = np.arange(30)
    batch = draw_batch(ring[0], users, np.random.default_rng(0))
    lengths = np.bincount(batch.earlier[0])
    for user in users:
        assert list(batch.later[user][batch.shares[user] > 0]) == [
            *range(user + lengths[user], user + 8)
        ]
        assert set(batch.latest[user][batch.pooling[user, -1] > 0]) <= {
            *range(user, user + lengths[user])
        }


@pytest.mark.parametrize("name", [field.name for field in fields(Network)])
def test_gradients_match_finite_differences(ring, name):
    random = np.random.default_rng(0)
    batch = draw_batch(ring[0], np.arange(20), random)
    arrays = {key: value.astype(float) for key, value in vars(ring[1]).items()}
    direction = 1e-7 * random.normal(size=arrays[name].shape)

    def loss(change):
        network = Network(**arrays | {name: arrays[name] + change})
        logits = network.layers(batch.latest, batch.pooling)[-1]
        logits[batch.earlier] = -1e3
        chances = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return -(batch.shares * np.take_along_axis(chances, batch.later, axis=1)).sum()

    slope = getattr(gradients(Network(**arrays), batch), name)
    assert (slope * direction).sum() == pytest.approx(
        (loss(direction) - loss(-direction)) / 2, rel=1e-3
    )
