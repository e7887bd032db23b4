"""Muon (Jordan et al. 2024): momentum, made orthogonal, for a network's hidden matrices.

Torch's own always multiplies in bfloat16, which makes a step several times slower on a processor that lacks it.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM, WEIGHT_DECAY = 0.95, 0.05
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
ROUNDS = 4
ADAM_RMS = 0.2
"""Updates are scaled to the size of Adam's, so that both can share a learning rate (Liu et al. 2025)."""


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], precision: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 0.0})
        self.precision = precision

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            if matrix.grad is None:
                continue
            if not self.state[matrix]:
                self.state[matrix]["velocity"] = torch.zeros_like(matrix)
            velocity = self.state[matrix]["velocity"].lerp_(matrix.grad, 1 - MOMENTUM)
            update = orthogonal(matrix.grad.lerp(velocity, MOMENTUM).to(self.precision))
            matrix.mul_(1 - group["lr"] * WEIGHT_DECAY)
            matrix.add_(update, alpha=-group["lr"] * ADAM_RMS * max(matrix.shape) ** 0.5)


def orthogonal(matrix: Tensor) -> Tensor:
    """The same singular vectors, with every singular value brought near 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonal(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp_min(1e-7)
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix
