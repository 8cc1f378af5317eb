"""A training batch, and the paper's losses on it."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from kgrec.explain.eper.corpus import END, FIRST_FEATURE, PAD, Ids, Rows
from kgrec.explain.eper.layers import Grid
from kgrec.explain.eper.network import Network, Prompt, leading_inputs
from kgrec.explain.eper.settings import Settings

# Kernels and CUDA graphs are made for each shape, so token counts are rounded up to few shapes.
_TOKEN_STEP = 64


class Losses(NamedTuple):
    rating: Tensor
    context: Tensor
    text: Tensor
    feature: Tensor

    def total(self, settings: Settings) -> Tensor:
        """Equation 7, and the feature predictor's equation 9."""
        return (
            settings.rating_weight * self.rating
            + settings.context_weight * self.context
            + settings.text_weight * self.text
            + settings.feature_weight * self.feature
        )


def as_batch(rows: Rows, settings: Settings, packed: bool) -> list[Tensor]:
    """The arguments of `losses`. Cells are found here, since a GPU would have to stop for it."""
    arrays = list(rows)
    if packed:
        titles = rows.titles[:, : None if settings.reads_title else 0] != PAD
        inputs = np.pad(titles, ((0, 0), (leading_inputs(settings), 0)), constant_values=True)
        arrays += [_cells(inputs), _cells(rows.texts[:, 1:] != PAD)]
    return [torch.from_numpy(array) for array in arrays]


def _cells(present: NDArray[np.bool_]) -> Ids:
    count = int(present.sum())
    present_first = np.argsort(~present.ravel(), kind="stable")
    return present_first[: count + -count % _TOKEN_STEP]


def losses(network: Network, *batch: Tensor) -> Losses:
    prompt, texts = Prompt._make(batch[:5]), batch[5]
    prompt_cells, text_cells = batch[6:] or (None, None)
    pair, context = network.encode(prompt, prompt_cells)
    states, _ = network.decode(context, texts[:, :-1], cells=text_cells)
    targets = texts[:, 1:]
    grid = Grid(len(targets), targets.shape[1], text_cells)
    scores = network.word_scores(states, grid.pack(prompt.features[:, None].expand_as(targets)))
    surprise = functional.cross_entropy(scores, grid.pack(targets), reduction="none")
    context_surprise = -network.word_scores(pair[:, 1]).float().log_softmax(1).gather(1, targets)
    is_token, settings = targets != PAD, network.settings

    feature_scores = network.feature_scores(pair)
    places = prompt.features - FIRST_FEATURE
    # A validation row may have a feature that training never saw.
    places = places.masked_fill((places < 0) | (places >= feature_scores.shape[1]), -1)
    return Losses(
        rating=functional.mse_loss(network.predict_rating(pair), prompt.ratings),
        context=(context_surprise * _weights(is_token & (targets != END), settings)).sum(),
        text=(surprise * grid.pack(_weights(is_token, settings))).sum(),
        feature=functional.cross_entropy(feature_scores, places, ignore_index=-1),
    )


def _weights(counted: Tensor, settings: Settings) -> Tensor:
    if settings.weighs_sentences_alike:
        return counted / (counted.sum(1, keepdim=True).clamp(min=1) * len(counted))
    return counted / counted.sum().clamp(min=1)
