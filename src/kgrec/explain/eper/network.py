"""The EPER network, and PETER+ from the same parts. Equation numbers are the EPER paper's."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgrec.explain.eper.corpus import HIGHEST, LOWEST, PAD, STRANGER, Lexicon, Rows
from kgrec.explain.eper.layers import Grid, Layer, Memory, sinusoids
from kgrec.explain.eper.settings import SENTENCE_WORDS, TITLE_WORDS, Settings

_PAIR = 2
"""The user and the item, which open the encoder's input."""
_LONGEST = _PAIR + 2 + TITLE_WORDS + SENTENCE_WORDS + 1
# Matrix kernels are quickest when a side is a multiple of this.
_ALIGNMENT = 8


class Prompt(NamedTuple):
    """The sequence S = [u, i, r, f, N], a row for each sentence."""

    users: Tensor
    items: Tensor
    ratings: Tensor
    features: Tensor
    titles: Tensor


class Context(NamedTuple):
    """What the next words may attend to, with a memory for each layer."""

    features: Tensor
    present: Tensor
    """[rows, 1, 1, length]: the encoder's places that aren't padding."""
    encoded: list[Memory]
    past: list[Memory]

    def take(self, rows: Tensor) -> "Context":
        encoded, past = ([each.take(rows) for each in part] for part in (self.encoded, self.past))
        return Context(self.features[rows], self.present[rows], encoded, past)


class Network(nn.Module):
    positions: Tensor

    def __init__(self, settings: Settings, lexicon: Lexicon) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.word_count = len(lexicon.words)
        room = self.word_count + -self.word_count % _ALIGNMENT
        self.users = nn.Embedding(len(lexicon.users) + 1, width)
        self.items = nn.Embedding(len(lexicon.items) + 1, width)
        self.words = nn.Embedding(room, width)
        self.rating = nn.Linear(1, width)
        self.register_buffer("positions", sinusoids(_LONGEST, width), persistent=False)
        self.dropout = nn.Dropout(settings.dropout)
        self.encoder = nn.ModuleList(Layer(settings) for _ in range(settings.layers))
        if settings.architecture == "eper":
            self.decoder = nn.ModuleList(Layer(settings, True) for _ in range(settings.layers))
        self.rating_head = nn.Sequential(nn.Linear(width, width), nn.Sigmoid(), nn.Linear(width, 1))
        self.feature_head = nn.Linear(width, len(lexicon.features))
        self.word_bias = nn.Parameter(torch.zeros(room))
        if not settings.tied:
            self.word_head = nn.Embedding(room, width)
        if settings.copies:
            self.copy_gate = nn.Linear(width, 1)
            self.feature_marks = nn.Embedding(3, width)
        for table in self.modules():
            if isinstance(table, nn.Embedding):
                nn.init.uniform_(table.weight, -0.1, 0.1)

    @torch.no_grad()
    def start_from(self, training: Rows) -> None:
        """Begin at the mean rating and the words' frequencies, which would take epochs to learn."""
        self.get_parameter("rating_head.2.bias").fill_(float(training.ratings.mean()))
        words = torch.from_numpy(training.texts[:, 1:]).flatten()
        counts = words[words != PAD].bincount(minlength=len(self.word_bias))
        self.word_bias.copy_((counts + 0.1).log())

    def encode(self, prompt: Prompt, cells: Tensor | None = None) -> tuple[Tensor, Context]:
        """The states of the user and the item, [rows, 2, width], and all that the text reads."""
        settings = self.settings
        parts = [self._pair(prompt.users, prompt.items)]
        if settings.reads_rating:
            centred = (prompt.ratings - (LOWEST + HIGHEST) / 2) / (HIGHEST - LOWEST)
            parts.append(self.rating(centred[:, None, None]).float() / settings.width**0.5)
        if settings.reads_feature:
            parts.append(self.words(prompt.features[:, None]))
        titles = prompt.titles if settings.reads_title else prompt.titles[:, :0]
        inputs = torch.cat([*parts, self.words(titles)], 1)
        present = functional.pad(titles != PAD, (leading_inputs(settings), 0), value=True)
        present = present[:, None, None]
        grid = Grid(len(inputs), inputs.shape[1], cells)
        states, memories = self._encode(inputs, grid, present & self._mask(grid.length))
        pair = grid.unpack(states)[:, :_PAIR]
        if settings.architecture == "peter":
            return pair, Context(prompt.features, present, [], memories)
        encoded = [layer.encoder_attention.remember(states, grid) for layer in self._text_layers]
        return pair, Context(prompt.features, present, encoded, [])

    def encode_pair(self, users: Tensor, items: Tensor) -> Tensor:
        """What `encode` gives for the user and the item, since the mask hides the rest."""
        grid = Grid(len(users), _PAIR)
        return grid.unpack(self._encode(self._pair(users, items), grid, None)[0])

    def decode(
        self, context: Context, texts: Tensor, start: int = 0, cells: Tensor | None = None
    ) -> tuple[Tensor, Context]:
        """Packed states for the words from `start` on. `context` remembers those before it."""
        inputs = self.words(texts[:, start:])
        if self.settings.copies:
            is_feature = texts == context.features[:, None]
            # 0 before the feature is named, 2 on it and 1 after it.
            marks = (is_feature.cumsum(1) > 0).long() + is_feature
            inputs = inputs + self.feature_marks(marks[:, start:])
        grid = Grid(len(texts), inputs.shape[1], cells)
        before = context.past[0].keys.shape[2] if context.past else 0
        states = self._placed(inputs, grid, before)
        # Padding comes last, so hiding the future hides it too.
        visible = self._ones(grid.length, before + grid.length).tril(before)
        memories = []
        for n, layer in enumerate(self._text_layers):
            states, memory = layer(
                states,
                grid,
                visible if grid.length > 1 else None,
                context.past[n] if context.past else None,
                (context.encoded[n], context.present) if context.encoded else None,
            )
            memories.append(memory)
        return states, context._replace(past=memories)

    def predict_rating(self, pair: Tensor) -> Tensor:
        """Equation 1, in full precision: near 4, bfloat16 moves in steps of 0.03."""
        with torch.autocast(pair.device.type, enabled=False):
            ratings: Tensor = self.rating_head(pair[:, 0].float())
        return ratings[:, 0]

    def feature_scores(self, pair: Tensor) -> Tensor:
        """Equation 8, before the softmax. PETER has no such head, so it must not learn from it."""
        state = pair[:, 1].detach() if self.settings.architecture == "peter" else pair[:, 1]
        scores: Tensor = self.feature_head(state)
        return scores

    def word_scores(self, states: Tensor, features: Tensor | None = None) -> Tensor:
        """Equations 3 and 5, before the softmax. `features` has one for each state."""
        table = self.words if self.settings.tied else self.word_head
        scores = functional.linear(states, table.weight, self.word_bias)
        if self.settings.copies and features is not None:
            scores.scatter_add_(1, features[:, None], self.copy_gate(states))
        return scores

    @property
    def _text_layers(self) -> list[Layer]:
        stack = self.decoder if self.settings.architecture == "eper" else self.encoder
        return [layer for layer in stack if isinstance(layer, Layer)]

    def _pair(self, users: Tensor, items: Tensor) -> Tensor:
        if self.training and (share := self.settings.id_dropout):
            hidden = torch.rand(2, len(users), device=users.device) < share
            users, items = torch.stack([users, items]).masked_fill(hidden, STRANGER)
        return torch.stack([self.users(users), self.items(items)], 1)

    def _encode(
        self, inputs: Tensor, grid: Grid, visible: Tensor | None
    ) -> tuple[Tensor, list[Memory]]:
        states, memories = self._placed(inputs, grid, 0), []
        for layer in self.encoder:
            states, memory = layer(states, grid, visible)
            memories.append(memory)
        return states, memories

    def _placed(self, inputs: Tensor, grid: Grid, first: int) -> Tensor:
        placed = inputs * self.settings.width**0.5 + self.positions[first : first + grid.length]
        tokens: Tensor = self.dropout(grid.pack(placed))
        return tokens

    def _mask(self, length: int) -> Tensor:
        """The user and the item see only each other. The rest see everything."""
        visible = self._ones(length, length)
        if self.settings.masked:
            visible[:_PAIR, _PAIR:].zero_()
        return visible

    def _ones(self, rows: int, columns: int) -> Tensor:
        return torch.ones(rows, columns, dtype=torch.bool, device=self.positions.device)


def leading_inputs(settings: Settings) -> int:
    """How many of the encoder's places come before the title."""
    return _PAIR + settings.reads_rating + settings.reads_feature
