"""A trained model: it predicts, writes, and is stored as safetensors and JSON."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor

from kgrec.explain.eper.blend import Blend, Heads
from kgrec.explain.eper.consensus import Consensus
from kgrec.explain.eper.corpus import HIGHEST, LOWEST, Figures, Lexicon, Rows
from kgrec.explain.eper.decoding import greedy, search
from kgrec.explain.eper.network import Network, Prompt
from kgrec.explain.eper.runtime import Runtime
from kgrec.explain.eper.settings import Settings

_PREDICTED_AT_ONCE = 256
# Enough to fit a few weights, and each row holds a probability for every feature.
_BLENDED_ROWS = 5000


class Model:
    def __init__(
        self,
        network: Network,
        lexicon: Lexicon,
        runtime: Runtime,
        blend: Blend | None = None,
        consensus: Consensus | None = None,
    ) -> None:
        self.network = network.to(runtime.device).eval()
        self.lexicon, self.runtime, self.blend = lexicon, runtime, blend
        self.consensus = consensus and Consensus._make(t.to(runtime.device) for t in consensus)
        self._launch = runtime.launcher(self._write)

    @classmethod
    def fitted(
        cls, network: Network, lexicon: Lexicon, runtime: Runtime, training: Rows, validation: Rows
    ) -> "Model":
        consensus = Consensus.of(lexicon, training) if network.settings.beams > 1 else None
        model = cls(network, lexicon, runtime, consensus=consensus)
        if network.settings.blended:
            sample = validation.take(slice(None, None, len(validation.users) // _BLENDED_ROWS + 1))
            model.blend = Blend.fit(lexicon, training, sample, model.predict(sample))
        return model

    def predict(self, rows: Rows) -> Heads:
        """Ratings and features, from the user and the item alone."""
        parts = [self._predict(batch) for batch in rows.batches(_PREDICTED_AT_ONCE)]
        return Heads._make(map(np.concatenate, zip(*parts, strict=True)))

    def write(self, rows: Rows, beliefs: Figures) -> list[str]:
        """A sentence for each row's user, item, rating, feature and title. Its text is not read.

        `beliefs`, [rows, features], are the chances that the review is about each feature.
        Further columns reward the other words, in the lexicon's order.
        """
        size = self.runtime.decoded_at_once
        columns = (torch.split(torch.from_numpy(column), size) for column in (beliefs, *rows[:5]))
        texts = [self._launch(*batch) for batch in zip(*columns, strict=True)]
        return [self.lexicon.sentence(text) for text in torch.cat(texts).tolist()]

    def save(self, folder: Path) -> None:
        tensors = {name: tensor.cpu() for name, tensor in self.network.state_dict().items()}
        for counts in (self.blend, self.consensus):
            if counts:
                tensors |= {name: torch.as_tensor(a).cpu() for name, a in counts._asdict().items()}
        (folder / "model.safetensors").write_bytes(save(tensors))
        described = {"settings": asdict(self.network.settings), "lexicon": asdict(self.lexicon)}
        (folder / "model.json").write_text(json.dumps(described))

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> "Model":
        described = json.loads((folder / "model.json").read_bytes())
        settings, lexicon = Settings(**described["settings"]), Lexicon(**described["lexicon"])
        tensors, blend, consensus = load_file(folder / "model.safetensors"), None, None
        if settings.blended:
            blend = Blend._make(tensors.pop(name).numpy() for name in Blend._fields)
        if settings.beams > 1:
            consensus = Consensus._make(map(tensors.pop, Consensus._fields))
        network = Network(settings, lexicon)
        network.load_state_dict(tensors)
        return cls(network, lexicon, runtime, blend, consensus)

    @torch.no_grad()
    def _predict(self, rows: Rows) -> Heads:
        users, items = (torch.from_numpy(ids).to(self.runtime.device) for ids in rows[:2])
        pair = self.network.encode_pair(users, items)
        heads = Heads(
            self.network.predict_rating(pair).clamp(LOWEST, HIGHEST).cpu().numpy(),
            self.network.feature_scores(pair).softmax(1).cpu().numpy(),
        )
        return self.blend.mix(rows.users, rows.items, heads) if self.blend else heads

    def _write(self, beliefs: Tensor, *inputs: Tensor) -> Tensor:
        prompt, tuned = Prompt._make(inputs), self.runtime.tuned
        with self.runtime.computing():
            if self.consensus:
                return search(self.network, prompt, beliefs, self.consensus, tuned)
            return greedy(self.network, prompt, tuned, tuned and not self.runtime.uses_graphs)
