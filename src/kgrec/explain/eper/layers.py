"""Transformer layers that work on a batch's tokens without its padding."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgrec.explain.eper.settings import Settings


class Grid(NamedTuple):
    """Where packed tokens lie in the padded batch, which only attention needs."""

    rows: int
    length: int
    cells: Tensor | None = None
    """Places in the flattened batch. None is all of them."""

    def pack(self, padded: Tensor) -> Tensor:
        flat = padded.flatten(0, 1)
        return flat if self.cells is None else flat.index_select(0, self.cells)

    def unpack(self, packed: Tensor) -> Tensor:
        if self.cells is not None:
            blank = packed.new_zeros(self.rows * self.length, packed.shape[1])
            packed = blank.index_copy_(0, self.cells, packed)
        return packed.view(self.rows, self.length, -1)


class Memory(NamedTuple):
    """Keys and values, each [rows, heads, length, width of a head]."""

    keys: Tensor
    values: Tensor

    def followed_by(self, later: "Memory") -> "Memory":
        return Memory._make(torch.cat(pair, 2) for pair in zip(self, later, strict=True))

    def take(self, rows: Tensor) -> "Memory":
        return Memory._make(part.index_select(0, rows) for part in self)


class Attention(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.heads, self.dropout = settings.heads, settings.dropout
        self.query = nn.Linear(settings.width, settings.width)
        self.key_value = nn.Linear(settings.width, 2 * settings.width)
        self.out = nn.Linear(settings.width, settings.width)

    def remember(self, tokens: Tensor, grid: Grid) -> Memory:
        return Memory._make(map(self._by_head, grid.unpack(self.key_value(tokens)).chunk(2, -1)))

    def forward(self, tokens: Tensor, grid: Grid, memory: Memory, visible: Tensor | None) -> Tensor:
        mixed = functional.scaled_dot_product_attention(
            self._by_head(grid.unpack(self.query(tokens))),
            *memory,
            attn_mask=visible,
            dropout_p=self.dropout if self.training else 0.0,
        )
        attended: Tensor = self.out(grid.pack(mixed.transpose(1, 2).flatten(2)))
        return attended

    def _by_head(self, padded: Tensor) -> Tensor:
        return padded.view(*padded.shape[:2], self.heads, -1).transpose(1, 2)


class Layer(nn.Module):
    """Each part is followed by a residual sum and layer normalisation, as in the paper."""

    def __init__(self, settings: Settings, reads_encoder: bool = False) -> None:
        super().__init__()
        self.attention = Attention(settings)
        if reads_encoder:
            self.encoder_attention = Attention(settings)
        self.feed_forward = nn.Sequential(
            nn.Linear(settings.width, settings.feed_forward),
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            nn.Linear(settings.feed_forward, settings.width),
        )
        self.norms = nn.ModuleList(nn.LayerNorm(settings.width) for _ in range(2 + reads_encoder))
        self.dropout = nn.Dropout(settings.dropout)

    def forward(
        self,
        tokens: Tensor,
        grid: Grid,
        visible: Tensor | None,
        past: Memory | None = None,
        encoded: tuple[Memory, Tensor] | None = None,
    ) -> tuple[Tensor, Memory]:
        """The new states, and `past` with these tokens added."""
        memory = self.attention.remember(tokens, grid)
        if past is not None:
            memory = past.followed_by(memory)
        tokens = self._add(0, tokens, self.attention(tokens, grid, memory, visible))
        if encoded is not None:
            tokens = self._add(2, tokens, self.encoder_attention(tokens, grid, *encoded))
        return self._add(1, tokens, self.feed_forward(tokens)), memory

    def _add(self, norm: int, tokens: Tensor, change: Tensor) -> Tensor:
        added: Tensor = self.norms[norm](tokens + self.dropout(change))
        return added


def sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] * 10_000 ** (-torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)
