"""Training the PSO-BP network: a swarm finds its starting weights, and gradient descent refines them."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler
from torch import Tensor

from scoring.network import Network, forward, table, weight_count
from scoring.training import swarm

STEPS, RATE = 400, 0.03
DECAY = 2e-4
ABSOLUTE = 0.25
"""The weight of the error in the penalty itself, beside its error relative to the rest of the group."""
GROUPS_FOR_THE_SWARM = 300


@dataclass(frozen=True)
class Marked:
    """What a human gave one mark: a sentence, or a whole script."""

    features: Sequence[Mapping[str, float]]
    worths: Sequence[float]
    """Of each of its links."""
    penalty: float
    weight: float = 1


Group = Sequence[Marked]
"""Translations of one text, which the network should put in the human's order."""


class Loss:
    def __init__(self, network: Network, groups: Sequence[Group], absolute: float) -> None:
        items = [item for group in groups for item in group]
        self.absolute = absolute
        self.inputs = torch.tensor(network.inputs([row for item in items for row in item.features])).float()
        self.worths = torch.tensor([worth for item in items for worth in item.worths]).float()
        self.items = torch.tensor([place for place, item in enumerate(items) for _ in item.worths])
        self.groups = torch.tensor([place for place, group in enumerate(groups) for _ in group])
        self.weights = torch.tensor([float(item.weight) for item in items])
        self.sizes = self.groups.bincount(self.weights)
        most = torch.tensor([sum(item.worths) for item in items]).float()
        self.penalties = torch.minimum(torch.tensor([float(item.penalty) for item in items]), most)
        # Markers differ more over more text, so an error there counts for less.
        self.noise = 4 * (most / 25).sqrt()

    def __call__(self, weights: Tensor) -> Tensor:
        """(networks, weights) → (networks,)."""
        costs = forward(weights, self.inputs, torch) * self.worths
        miss = (
            costs.new_zeros(len(weights), len(self.noise)).index_add(1, self.items, costs) - self.penalties
        ) / self.noise
        means = (
            miss.new_zeros(len(weights), len(self.sizes)).index_add(1, self.groups, miss * self.weights) / self.sizes
        )
        squares = (miss - means.index_select(1, self.groups)).square() + self.absolute * miss.square()
        return squares @ self.weights / self.weights.sum()


def untrained(groups: Sequence[Group]) -> Network:
    """With every feature that the groups have, scaled to them."""
    rows = [row for group in groups for item in group for row in item.features]
    names = tuple(sorted(set().union(*rows)))
    scaler = StandardScaler().fit(table(rows, names))
    return Network(names, scaler.mean_, scaler.scale_, np.zeros(weight_count(len(names))))


def train(
    groups: Sequence[Group],
    start: Network,
    decay: float = DECAY,
    absolute: float = ABSOLUTE,
    seed: int = 0,
    by_swarm: bool = True,
) -> Network:
    """`decay` pulls the weights towards `start`'s. Without the swarm, descent starts from a random point near them."""
    centre = torch.tensor(start.weights).float()

    def objective(loss: Loss, weights: Tensor) -> Tensor:
        return loss(weights) + decay * (weights - centre).square().sum(1)

    particles = swarm.scatter(start.weights, seed)
    if by_swarm:
        sample = Loss(start, random.Random(seed).sample(groups, min(len(groups), GROUPS_FOR_THE_SWARM)), absolute)

        def cost(positions: NDArray[np.float64]) -> NDArray[np.float64]:
            return objective(sample, torch.tensor(positions).float()).double().numpy()

        particles[0] = swarm.search(cost, particles, seed)
    weights, loss = torch.tensor(particles[:1]).float().requires_grad_(), Loss(start, groups, absolute)
    optimiser = torch.optim.Adam([weights], RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        optimiser.zero_grad()
        objective(loss, weights).backward()
        optimiser.step()
        schedule.step()
    return replace(start, weights=weights[0].detach().double().numpy())
