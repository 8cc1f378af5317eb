"""How likely a review is to hold a pair of words, going by the training reviews most like it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kgrec.explain.eper.corpus import END, PAD, Lexicon, Rows

# A group of few reviews says little, so each is counted as if it had this many more.
_PRIOR_REVIEWS = 10
_PERSONAL_WEIGHT = 0.9


class Consensus(NamedTuple):
    """Reviews are grouped four ways: all together, and by feature, user and item."""

    keys: Tensor
    """Sorted, each standing for a group and a pair of words."""
    shares: Tensor
    """Of the group's reviews, those that hold the pair."""
    radix: Tensor

    @classmethod
    def of(cls, lexicon: Lexicon, training: Rows) -> "Consensus":
        radix = len(lexicon.words)
        users, items, features = (
            torch.from_numpy(ids) for ids in (training.users, training.items, training.features)
        )
        groups = _groups(users, items, features).numpy()
        firsts, seconds = training.texts[:, 1:-1], training.texts[:, 2:]
        pairs = np.sort(np.where((seconds == PAD) | (seconds == END), 0, firsts * radix + seconds))
        is_new = np.diff(pairs, prepend=0) > 0
        keys, counts = np.unique(
            groups[is_new.nonzero()[0]] * radix**2 + pairs[is_new, None], return_counts=True
        )
        sizes = np.bincount(groups.ravel())[keys // radix**2]
        # A last key above all others lets every search land on one.
        shares = np.append(counts / (sizes + _PRIOR_REVIEWS), 0).astype(np.float32)
        keys = np.append(keys, np.iinfo(np.int64).max)
        return cls(torch.from_numpy(keys), torch.from_numpy(shares), torch.tensor(radix))

    def chances(
        self,
        asked: tuple[Tensor, Tensor, Tensor],
        certainty: Tensor,
        firsts: Tensor,
        seconds: Tensor,
    ) -> Tensor:
        """For [rows, n] pairs. `asked` is each row's user, item and feature, and `certainty` the
        chance that its review is about that feature."""
        personal = torch.full_like(certainty, _PERSONAL_WEIGHT)
        weights = torch.stack([1 - certainty, certainty, personal, personal], 1)
        keys = (_groups(*asked)[:, :, None] * self.radix + firsts[:, None]) * self.radix
        keys = keys + seconds[:, None]
        places = torch.searchsorted(self.keys, keys)
        return (self.shares[places] * (self.keys[places] == keys) * weights[:, :, None]).sum(1)


def _groups(users: Tensor, items: Tensor, features: Tensor) -> Tensor:
    """[rows, 4], with no number shared between two groups."""
    owners = torch.stack([torch.zeros_like(users), features, users, items], 1)
    return 4 * owners + torch.arange(4, device=users.device)
