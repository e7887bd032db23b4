"""What encoders and decoders are stacked from. States are (sentences, tokens, width)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from translator.attention import join_heads, split_heads
from translator.config import Cell

RECURRENT = {"lstm": nn.LSTM, "gru": nn.GRU, "rnn": nn.RNN}
CELLS = {"gru": torch.gru_cell, "rnn": torch.rnn_tanh_cell}


class Dropout(nn.Module):
    """One mask for all of a sentence's tokens (Gal and Ghahramani 2016). It also costs far fewer random numbers."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return states
        return states * functional.dropout(states.new_ones(len(states), 1, states.shape[-1]), self.rate)


class Recurrent(nn.Module):
    """One left-to-right layer. Nothing is fed back from above, so training runs a whole sentence in one call."""

    def __init__(self, cell: Cell, inputs: int, size: int) -> None:
        super().__init__()
        self.cell = cell
        self.network = RECURRENT[cell](inputs, size, batch_first=True)
        if cell == "lstm":
            nn.init.ones_(self.network.bias_hh_l0[size : 2 * size])  # Start by remembering (Jozefowicz et al. 2015).

    def forward(self, states: Tensor) -> Tensor:
        return self.network(states)[0]

    def step(self, states: Tensor, past: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """One more token for each hypothesis, (hypotheses, width). `past` is empty at the first."""
        weights = self.network.all_weights[0]
        zeros = [] if past else [states.new_zeros(len(states), self.network.hidden_size)] * 2
        if self.cell == "lstm":
            present = list(torch.lstm_cell(states, past or zeros, *weights))
        else:
            present = [CELLS[self.cell](states, (past or zeros)[0], *weights)]
        return present[0], present


class Bidirectional(nn.Module):
    """Two recurrent layers of half the width. Reversing each sentence in place is much faster than packing."""

    def __init__(self, cell: Cell, size: int) -> None:
        super().__init__()
        self.forwards, self.backwards = Recurrent(cell, size, size // 2), Recurrent(cell, size, size // 2)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        count, length = padding.shape
        places = torch.arange(count * length, device=states.device).view(count, length)
        mirrored = 2 * places[:, :1] + (~padding).sum(1, keepdim=True) - 1 - places
        order = torch.where(padding, places, mirrored).flatten()

        def reverse(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, order).view(count, length, -1)

        return torch.cat([self.forwards(states), reverse(self.backwards(reverse(states)))], dim=-1)


class SelfAttention(nn.Module):
    """Vaswani et al. 2017, section 3.2. Causal unless it is given the padding."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.projections, self.output = nn.Linear(size, 3 * size), nn.Linear(size, size)

    def forward(self, states: Tensor, padding: Tensor | None = None) -> Tensor:
        length = states.shape[1]
        future = torch.ones(length, length, dtype=torch.bool, device=states.device).triu(1)
        return self._attend(*self._project(states), future if padding is None else padding[:, None, None])

    def step(self, states: Tensor, past: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        queries, *present = self._project(states[:, None])
        if past:
            present = [torch.cat(pair, dim=2) for pair in zip(past, present, strict=True)]
        return self._attend(queries, present[0], present[1], None)[:, 0], present

    def _project(self, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        queries, keys, values = (split_heads(part, self.heads) for part in self.projections(states).chunk(3, dim=-1))
        return queries, keys, values

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, hidden: Tensor | None) -> Tensor:
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.mT
        if hidden is not None:
            scores = scores.masked_fill(hidden, -torch.inf)
        return self.output(join_heads(scores.softmax(-1) @ values))


class FeedForward(nn.Module):
    """With its normalisation and residual connection."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.network = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, 2 * size), nn.ReLU(), nn.Linear(2 * size, size), Dropout(dropout)
        )

    def forward(self, states: Tensor) -> Tensor:
        return states + self.network(states)


def with_positions(states: Tensor, first: int = 0) -> Tensor:
    """Vaswani et al. 2017, section 3.5."""
    _, length, size = states.shape
    angles = torch.arange(first, first + length)[:, None] * 10_000 ** -torch.linspace(0, 1, size // 2)
    return states + torch.cat([angles.sin(), angles.cos()], dim=-1).to(states)
