"""From source tokens to the states that the decoder attends to."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from translator import features
from translator.config import Architecture
from translator.layers import Bidirectional, Dropout, FeedForward, SelfAttention, with_positions
from translator.vocabulary import SLOT_MARKS


class Source(NamedTuple):
    """A padded batch, each sentence closed by an end token."""

    tokens: Tensor
    """Ids (sentences, tokens), or the pretrained encoder's states and embeddings (sentences, tokens, 2 * WIDTH)."""
    tags: Tensor
    padding: Tensor

    def to(self, device: torch.device) -> "Source":
        return Source(*(part.to(device) for part in self))


class Embedding(nn.Embedding):
    """Stored small, as the output layer that shares it needs, and scaled to unit variance on the way in."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=self.embedding_dim**-0.5)

    def forward(self, ids: Tensor) -> Tensor:
        return super().forward(ids) * self.embedding_dim**0.5


class Projection(nn.Module):
    """Standardises pretrained features, and starts as the sum of a token's state and its embedding."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(2 * features.WIDTH))
        self.register_buffer("deviation", torch.ones(2 * features.WIDTH))
        self.linear = nn.Linear(2 * features.WIDTH, size)
        self.linear.weight.data = torch.eye(size, features.WIDTH).repeat(1, 2) * 0.5**0.5

    def forward(self, tokens: Tensor) -> Tensor:
        return self.linear((tokens.to(self.mean.dtype) - self.mean).div_(self.deviation))


class EncoderLayer(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        size, transformer = architecture.size, architecture.cell == "transformer"
        self.norm, self.dropout = nn.LayerNorm(size), Dropout(architecture.dropout)
        self.mixer = SelfAttention(size, architecture.heads) if transformer else Bidirectional(architecture.cell, size)
        self.output = nn.Identity() if transformer else nn.Linear(size, size)
        self.feed_forward = FeedForward(size, architecture.dropout) if transformer else nn.Identity()

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        return self.feed_forward(states + self.dropout(self.output(self.mixer(self.norm(states), padding))))


class Hops(nn.Module):
    """Multi-hop self-attention (Lin et al. 2017): each hop sums up one aspect of the sentence for every state."""

    def __init__(self, size: int, hops: int) -> None:
        super().__init__()
        self.scores = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, size, bias=False), nn.Tanh(), nn.Linear(size, hops, bias=False)
        )
        self.output = nn.Linear(hops * size, size)

    def forward(self, states: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
        """The states, and how far the hops repeat one another (equation 8), summed over the sentences."""
        weights = self.scores(states).masked_fill(padding[..., None], -torch.inf).softmax(1).mT
        overlap = weights @ weights.mT - torch.eye(weights.shape[1], device=states.device)
        return states + self.output((weights @ states).flatten(1))[:, None], overlap.square().sum()


class Encoder(nn.Module):
    def __init__(self, architecture: Architecture, units: int) -> None:
        super().__init__()
        size = architecture.size
        self.positional = architecture.cell == "transformer"
        self.embedding = Projection(size) if architecture.pretrained else Embedding(units, size)
        self.tags = Embedding(len(SLOT_MARKS) + 1, size)
        nn.init.zeros_(self.tags.weight[0])
        self.dropout, self.norm = Dropout(architecture.dropout), nn.LayerNorm(size)
        self.layers = nn.ModuleList(EncoderLayer(architecture) for _ in range(architecture.encoder_layers))
        self.hops = Hops(size, architecture.hops) if architecture.hops else None

    def forward(self, source: Source) -> tuple[Tensor, Tensor]:
        """The states, and the redundancy of any hops."""
        states = lowered(self.embedding(source.tokens)) + lowered(self.tags(source.tags))
        states = self.dropout(with_positions(states) if self.positional else states)
        for layer in self.layers:
            states = layer(states, source.padding)
        states, redundancy = self.hops(states, source.padding) if self.hops else (states, states.new_zeros(()))
        return self.norm(states), redundancy


def lowered(states: Tensor) -> Tensor:
    """In the type of mixed precision, where that is on. Otherwise every layer would convert its input again."""
    kind = states.device.type
    return states.to(torch.get_autocast_dtype(kind)) if torch.is_autocast_enabled(kind) else states
