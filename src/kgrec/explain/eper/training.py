"""Training, an epoch at a time, with early stopping and checkpoints."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from kgrec.drafts import draft_of
from kgrec.errors import KgrecError
from kgrec.explain.eper.corpus import Lexicon, Review, in_split
from kgrec.explain.eper.losses import as_batch, losses
from kgrec.explain.eper.model import Model
from kgrec.explain.eper.network import Network
from kgrec.explain.eper.runtime import Runtime
from kgrec.explain.eper.settings import Settings

_GRADIENT_NORM = 1.0
_SETBACK_FACTOR = 0.25
_WARM_UP_SHARE = 0.05
_VALIDATION_BATCH = 256


class Trainer:
    """Learns from the rows marked train, and stops by those marked valid. It reads no others."""

    def __init__(self, reviews: Sequence[Review], settings: Settings, runtime: Runtime) -> None:
        self.settings, self.runtime = settings, runtime
        training = in_split(reviews, "train")
        self.lexicon = Lexicon.of(training, settings)
        self.training = self.lexicon.encode(training)
        self.validation = self.lexicon.encode(in_split(reviews, "valid"))
        self.batches = math.ceil(len(training) / settings.batch)
        self.history: list[float] = []
        """The validation loss after each epoch."""
        torch.manual_seed(settings.seed)
        self.network = Network(settings, self.lexicon)
        self.network.start_from(self.training)
        self.network.to(runtime.device)
        self._best = self._weights()
        # A tensor, so that a captured graph sees it change.
        self._rate = torch.tensor(settings.rate, device=runtime.device if runtime.tuned else None)
        self._optimiser = self._new_optimiser()
        self._launch = runtime.launcher(self._step)

    @property
    def setbacks(self) -> int:
        """The epochs that brought no better validation loss."""
        return sum(loss >= min(self.history[:n]) for n, loss in enumerate(self.history) if n)

    @property
    def is_finished(self) -> bool:
        return len(self.history) >= self.settings.epochs or self.setbacks >= self.settings.patience

    def run_epoch(self, on_batch: Callable[[], None] = lambda: None) -> None:
        for _ in self.steps():
            on_batch()
        loss = self._validation_loss()
        if not math.isfinite(loss):
            raise KgrecError("Training diverged. Try another --seed or --preset.")
        if loss < min(self.history, default=math.inf):
            self._best = self._weights()
        self.history.append(loss)

    def steps(self) -> Iterator[Tensor]:
        """The next epoch's losses. It is seeded afresh, so a resumed run is the same run."""
        settings, epoch = self.settings, len(self.history)
        random = np.random.default_rng([settings.seed, epoch])
        torch.manual_seed(random.integers(2**63))
        order = random.permutation(len(self.training.users))
        self.network.train()
        for n in range(self.batches):
            self._set_rate((epoch * self.batches + n + 0.5) / (settings.epochs * self.batches))
            rows = self.training.take(order[n * settings.batch : (n + 1) * settings.batch])
            yield self._launch(*as_batch(rows, settings, self.runtime.tuned))

    def best_model(self) -> Model:
        network = Network(self.settings, self.lexicon)
        network.load_state_dict(self._best)
        return Model.fitted(network, self.lexicon, self.runtime, self.training, self.validation)

    def save_checkpoint(self, file: Path) -> None:
        groups = {"now": self._weights(), "best": self._best}
        groups |= {str(n): state for n, state in self._optimiser.state_dict()["state"].items()}
        tensors = {
            f"{group}/{name}": tensor.cpu()
            for group, named in groups.items()
            for name, tensor in named.items()
        }
        with draft_of(file) as draft:
            draft.write_bytes(save(tensors, {"history": json.dumps(self.history)}))

    def resume(self, file: Path) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        for key, tensor in load_file(file).items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = tensor.clone()
        with safe_open(file, "pt") as opened:
            self.history = json.loads(opened.metadata()["history"])
        self.network.load_state_dict(groups.pop("now"))
        self._best = groups.pop("best")
        state = {int(n): named for n, named in groups.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": state})
        for parameters in self._optimiser.param_groups:
            parameters["lr"] = self._rate  # which loading replaced with a copy

    def _new_optimiser(self) -> torch.optim.Optimizer:
        parameters, fused = list(self.network.parameters()), self.runtime.tuned or None
        if self.settings.optimiser == "sgd":
            return torch.optim.SGD(parameters, self._rate, fused=fused)
        groups: list[dict[str, Any]] = [
            {"params": [p for p in parameters if p.dim() > 1]},
            {"params": [p for p in parameters if p.dim() == 1], "weight_decay": 0.0},
        ]
        return torch.optim.AdamW(
            groups,
            self._rate,
            betas=(0.9, 0.98),
            weight_decay=self.settings.weight_decay,
            fused=fused,
            capturable=self.runtime.uses_graphs,
        )

    def _set_rate(self, done: float) -> None:
        if self.settings.optimiser == "sgd":
            factor = _SETBACK_FACTOR**self.setbacks
        else:
            factor = min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))
        self._rate.fill_(self.settings.rate * factor)

    def _step(self, *batch: Tensor) -> Tensor:
        with self.runtime.computing():
            loss = losses(self.network, *batch).total(self.settings)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), _GRADIENT_NORM)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return loss.detach()

    @torch.no_grad()
    def _validation_loss(self) -> float:
        """Text plus rating, as in PETER. A blend makes up for a rating head that overfits."""
        self.network.eval()
        counts_rating = bool(self.settings.rating_weight) and not self.settings.blended
        total = 0.0
        for rows in self.validation.batches(_VALIDATION_BATCH):
            batch = as_batch(rows, self.settings, self.runtime.tuned)
            with self.runtime.computing():
                found = losses(self.network, *(part.to(self.runtime.device) for part in batch))
            total += len(rows.users) * float(found.text + counts_rating * found.rating)
        return total / len(self.validation.users)

    def _weights(self) -> dict[str, Tensor]:
        return {name: tensor.clone() for name, tensor in self.network.state_dict().items()}
