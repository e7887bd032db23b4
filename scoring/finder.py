"""The learned error finder: for each word, whether it is wrong, how, how badly, and what it costs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional

from language.vectors import Floats
from scoring.reading import CLUES, TARGET, Reading
from scoring.records import Category

KINDS: tuple[Category, ...] = (
    "mistranslation", "terminology", "name", "negation", "addition", "grammar", "spelling", "punctuation", "style",
)  # fmt: skip
HIDDEN = 128
FURTHEST = 5.0


class Output(NamedTuple):
    """One entry for each row of the readings. All but `cost` are logits."""

    error: Tensor
    major: Tensor
    cost: Tensor
    kind: Tensor


@dataclass(frozen=True)
class Judgement:
    """The arrays have one entry for each token of the target."""

    error: Floats
    major: Floats
    cost: Floats
    kind: Floats
    other_cost: float
    """What the premise's words and the pair as a whole cost: mostly omissions."""
    verdict: Floats

    def excusing(self, tokens: Sequence[bool]) -> "Judgement":
        """With no fault found in those tokens."""
        kept = ~np.array(tokens)
        return replace(self, error=self.error * kept, major=self.major * kept, cost=self.cost * kept)


class Head(nn.Module):
    """Each word sees its own states from one reader, its neighbours', and the mean of its pair's."""

    first_column: Tensor

    def __init__(self, width: int, first_column: int = 0, dropout: float = 0.05) -> None:
        super().__init__()
        self.register_buffer("first_column", torch.tensor(first_column))
        self.states, self.clues = nn.Linear(width, HIDDEN), nn.Linear(CLUES, HIDDEN)
        self.mix = nn.Linear(4 * HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, 3 + len(KINDS))
        self.dropout = nn.Dropout(dropout)

    def own(self, states: Tensor) -> Tensor:
        return states.narrow(1, int(self.first_column), self.states.in_features)

    def forward(self, states: Tensor, clues: Tensor, owners: Tensor) -> Output:
        """states: its own, standardised; clues: (rows, CLUES); owners: (rows,), each row's pair, ascending."""
        hidden = self.dropout(functional.gelu(self.states(states) + self.clues(clues)))
        sums = hidden.new_zeros(int(owners[-1]) + 1, HIDDEN, dtype=torch.float).index_add(0, owners, hidden.float())
        means = (sums / owners.bincount()[:, None]).to(hidden.dtype).index_select(0, owners)
        before, after = (hidden.roll(step, 0) * (owners.roll(step) == owners)[:, None] for step in (1, -1))
        output = self.output(hidden + functional.gelu(self.mix(torch.cat([before, hidden, after, means], 1)))).float()
        return Output(output[:, 0] - 2, output[:, 1] - 3, functional.softplus(output[:, 2] - 3), output[:, 3:])


class Finder(nn.Module):
    """The mean of several heads, which differ in their reader and in the part of the data that trained them."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, mean: Tensor, deviation: Tensor, heads: Sequence[Head]) -> None:
        super().__init__()
        self.register_buffer("mean", mean)
        self.register_buffer("deviation", deviation)
        self.heads = nn.ModuleList(heads)

    def standardise(self, states: Tensor) -> Tensor:
        return (states - self.mean).div_(self.deviation).clamp_(-FURTHEST, FURTHEST)

    def judge(self, reading: Reading) -> Judgement:
        return judge(
            cast(list[Head], list(self.heads)), self.standardise(reading.states), reading.clues, reading.verdict
        )

    def save(self, path: Path) -> None:
        path.write_bytes(save({name: tensor.half() for name, tensor in self.state_dict().items()}))

    @classmethod
    def load(cls, path: Path) -> "Finder":
        stored = {name: tensor.float() for name, tensor in load_file(path).items()}
        count = sum(name.endswith("first_column") for name in stored)
        heads = [Head(stored[f"heads.{index}.states.weight"].shape[1]) for index in range(count)]
        finder = cls(stored["mean"], stored["deviation"], heads)
        finder.load_state_dict(stored)
        return finder.eval()


@torch.no_grad()
def judge(heads: Sequence[Head], states: Tensor, clues: Floats, verdict: Floats) -> Judgement:
    outputs = [
        head(head.own(states), torch.from_numpy(clues), torch.zeros(len(clues), dtype=torch.long)) for head in heads
    ]
    error, major, cost, kind = (torch.stack(parts).mean(0) for parts in zip(*outputs, strict=True))
    target = clues[:, TARGET] > 0
    error_, major_, cost_, kind_ = (
        part.numpy()[target] for part in (error.sigmoid(), major.sigmoid(), cost, kind.softmax(1))
    )
    return Judgement(error_, major_, cost_, kind_, float(cost.numpy()[~target].sum()), np.exp(verdict))
