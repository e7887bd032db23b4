"""Ways for the decoder to look at the source. Shapes: B sentences, T queries, S source tokens, H heads, D width."""

import torch
from torch import Tensor, nn

from translator.config import Architecture


class Attention(nn.Module):
    """A weighted mean of the encoder's states for each head. Subclasses score the states."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.output = (nn.Linear(size, size, bias=False) for _ in range(3))
        # Where source and target embeddings share a space, this makes a first guess at each word's translation.
        nn.init.eye_(self.output.weight)

    def prepare(self, memory: Tensor, padding: Tensor) -> list[Tensor]:
        """All that depends on the source alone. memory: (B, S, D); padding: (B, S)."""
        keys = split_heads(self.key(memory), self.heads).contiguous()
        bias = keys.new_zeros(padding.shape).masked_fill_(padding, -torch.inf)[:, None, None]
        return [keys, split_heads(memory.to(keys.dtype), self.heads).contiguous(), bias]

    def forward(self, states: Tensor, prepared: list[Tensor]) -> tuple[Tensor, Tensor]:
        """states: (B, T, D) → contexts (B, T, D) and weights (B, H, T, S)."""
        keys, values, bias = prepared
        weights = (self.score(split_heads(self.query(states), self.heads), keys) + bias).softmax(-1)
        return self.output(join_heads(weights @ values)), weights

    def score(self, queries: Tensor, keys: Tensor) -> Tensor:
        raise NotImplementedError


class Multiplicative(Attention):
    """Luong et al. 2015, section 3.1 ("general"), scaled."""

    def score(self, queries: Tensor, keys: Tensor) -> Tensor:
        return _scaled_products(queries, keys)


class Additive(Attention):
    """Bahdanau et al. 2015, appendix A.1.2."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__(size, heads)
        self.energy = nn.Parameter(torch.randn(heads, 1, 1, size // heads) * (size // heads) ** -0.5)

    def score(self, queries: Tensor, keys: Tensor) -> Tensor:
        return (torch.tanh(queries[:, :, :, None] + keys[:, :, None]) * self.energy.to(keys.dtype)).sum(-1)


class Hybrid(Additive):
    """Scores in either way, with the same projections. The trainer chooses, and its last choice is saved."""

    additive: Tensor

    def __init__(self, size: int, heads: int) -> None:
        super().__init__(size, heads)
        self.register_buffer("additive", torch.zeros(()))

    def score(self, queries: Tensor, keys: Tensor) -> Tensor:
        return super().score(queries, keys) if self.additive > 0.5 else _scaled_products(queries, keys)


class Summary(nn.Module):
    """No attention: every step gets the last state of each of the encoder's directions (Cho et al. 2014)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, size)

    def prepare(self, memory: Tensor, padding: Tensor) -> list[Tensor]:
        forwards, backwards = memory.chunk(2, dim=-1)
        last = forwards[torch.arange(len(memory)), (~padding).sum(1) - 1]
        return [self.output(torch.cat([last, backwards[:, 0]], dim=-1))[:, None], padding]

    def forward(self, states: Tensor, prepared: list[Tensor]) -> tuple[Tensor, Tensor]:
        summary, padding = prepared
        return summary.expand_as(states), states.new_zeros(len(states), 1, states.shape[1], padding.shape[1])


def build(architecture: Architecture) -> Attention | Summary:
    if architecture.attention == "none":
        return Summary(architecture.size)
    kind = {"additive": Additive, "multiplicative": Multiplicative, "hybrid": Hybrid}[architecture.attention]
    return kind(architecture.size, architecture.heads)


def _scaled_products(queries: Tensor, keys: Tensor) -> Tensor:
    return (queries * queries.shape[-1] ** -0.5) @ keys.mT


def split_heads(states: Tensor, heads: int) -> Tensor:
    return states.unflatten(-1, (heads, -1)).transpose(1, 2)


def join_heads(states: Tensor) -> Tensor:
    return states.transpose(1, 2).flatten(2)
