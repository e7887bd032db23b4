"""From the target so far, and the encoder's states, to the next unit."""

from typing import cast

import torch
from torch import Tensor, nn

from translator import attention
from translator.config import Architecture
from translator.encoders import Embedding, lowered
from translator.layers import Dropout, FeedForward, Recurrent, SelfAttention, with_positions

PerLayer = list[list[Tensor]]
INPUT_SCALE = 0.25
"""The input reaches the output layer by the residual connections. At full strength it would predict itself."""


class DecoderLayer(nn.Module):
    """Recurrence or self-attention, then a look at the source, each added to its input (Chen et al. 2018)."""

    def __init__(self, architecture: Architecture, last: bool) -> None:
        super().__init__()
        size, transformer = architecture.size, architecture.cell == "transformer"
        self.norm, self.attention_norm = nn.LayerNorm(size), nn.LayerNorm(size)
        self.mixer = (
            SelfAttention(size, architecture.heads) if transformer else Recurrent(architecture.cell, size, size)
        )
        self.output = nn.Identity() if transformer else nn.Linear(size, size)
        self.attention = attention.build(architecture)
        self.feed_forward = FeedForward(size, architecture.dropout) if transformer or last else nn.Identity()
        self.dropout = Dropout(architecture.dropout)

    def forward(self, states: Tensor, prepared: list[Tensor]) -> tuple[Tensor, Tensor]:
        return self._attend(states, self.mixer(self.norm(states)), prepared)

    def step(self, states: Tensor, prepared: list[Tensor], past: list[Tensor]) -> tuple[Tensor, Tensor, list[Tensor]]:
        mixed, present = self.mixer.step(self.norm(states).flatten(0, 1), past)
        return *self._attend(states, mixed.view_as(states), prepared), present

    def _attend(self, states: Tensor, mixed: Tensor, prepared: list[Tensor]) -> tuple[Tensor, Tensor]:
        states = states + self.dropout(self.output(mixed))
        contexts, weights = self.attention(self.attention_norm(states), prepared)
        return self.feed_forward(states + self.dropout(contexts)), weights


class Decoder(nn.Module):
    """The embedding is also the output layer's weight (Press and Wolf 2017)."""

    def __init__(self, architecture: Architecture, units: int) -> None:
        super().__init__()
        depth = architecture.decoder_layers
        self.positional = architecture.cell == "transformer"
        self.embedding = Embedding(units, architecture.size)
        self.bias = nn.Parameter(torch.zeros(units))
        self.dropout, self.norm = Dropout(architecture.dropout), nn.LayerNorm(architecture.size)
        layers = nn.ModuleList(DecoderLayer(architecture, index == depth - 1) for index in range(depth))
        self.layers = cast(list[DecoderLayer], layers)

    def prepare(self, memory: Tensor, padding: Tensor) -> PerLayer:
        return [layer.attention.prepare(memory, padding) for layer in self.layers]

    def forward(self, previous: Tensor, prepared: PerLayer) -> tuple[Tensor, Tensor]:
        """Whole targets, (sentences, tokens) → the states that predict each next unit; the last layer's attention."""
        states = self.dropout(self._embed(previous, 0))
        for layer, source in zip(self.layers, prepared, strict=True):
            states, weights = layer(states, source)
        return self.norm(states), weights

    def step(self, previous: Tensor, place: int, prepared: PerLayer, past: PerLayer) -> tuple[Tensor, Tensor, PerLayer]:
        """The last units, (sentences, beam) → logits, the last layer's attention (sentences, beam, source), new past.

        A sentence's hypotheses attend as the tokens of one target would, so the source is never copied for each.
        """
        states = self._embed(previous.reshape(-1, 1), place).view(*previous.shape, -1)
        present = []
        for layer, source, before in zip(self.layers, prepared, past, strict=True):
            states, weights, after = layer.step(states, source, before)
            present.append(after)
        return self.logits(self.norm(states)), weights.mean(1), present

    def logits(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.embedding.weight, self.bias)

    def _embed(self, units: Tensor, place: int) -> Tensor:
        states = lowered(self.embedding(units))
        return (with_positions(states, place) if self.positional else states) * INPUT_SCALE
