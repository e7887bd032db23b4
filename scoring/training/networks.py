"""Training the PSO-BP network: a swarm finds its starting weights, and gradient descent refines them."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler
from torch import Tensor

from scoring.network import HIDDEN, Network, forward, table, weight_count
from scoring.records import Route
from scoring.training import swarm

STEPS, RATE = 400, 0.03
DECAY, DECAY_TO_THE_FINDER = 1e-3, 3e-3
ABSOLUTE = 0.08
"""The weight of the error in a group's mean penalty, beside the errors within the group."""
GROUPS_FOR_THE_SWARM = 300
NO_INPUT = "fluency_share"
FAULTS = ("finder_", "contradiction", "unseen_pairs", "trigram_jumbled")
EITHER_WAY = ("size", "has_reference", "_length")
"""Features that begin like FAULTS are worse when higher, those that end like these neither, and the rest better."""


@dataclass(frozen=True)
class Marked:
    """What a human gave one mark: a sentence, or a whole script."""

    features: Sequence[Mapping[str, float]]
    worths: Sequence[float]
    """Of each of its links."""
    penalty: float
    weight: float = 1
    slope: float = 1
    """How much of a difference in the network's penalties this human is expected to show."""


Group = Sequence[Marked]
"""Translations of one text, which the network should put in the human's order."""


class Loss:
    def __init__(self, network: Network, groups: Sequence[Group]) -> None:
        items = [item for group in groups for item in group]
        self.inputs = torch.tensor(network.inputs([row for item in items for row in item.features])).float()
        self.worths = torch.tensor([worth for item in items for worth in item.worths]).float()
        self.items = torch.tensor([place for place, item in enumerate(items) for _ in item.worths])
        self.groups = torch.tensor([place for place, group in enumerate(groups) for _ in group])
        self.weights = torch.tensor([float(item.weight) for item in items])
        self.slopes = torch.tensor([float(item.slope) for item in items])
        self.sizes = self.groups.bincount(self.weights)
        most = torch.tensor([sum(item.worths) for item in items]).float()
        self.penalties = torch.minimum(torch.tensor([float(item.penalty) for item in items]), most)
        # Markers differ more over more text, so an error there counts for less.
        self.noise = 4 * (most / 25).sqrt()

    def __call__(self, weights: Tensor) -> Tensor:
        """(networks, weights) → (networks,)."""
        by_link = forward(weights, self.inputs, torch) * self.worths
        costs = by_link.new_zeros(len(weights), len(self.noise)).index_add(1, self.items, by_link)
        miss = (self.slopes * costs - self.penalties) / self.noise
        level = self._group_means((costs - self.penalties) / self.noise)
        squares = (miss - self._group_means(miss)).square() + ABSOLUTE * level.square()
        return squares @ self.weights / self.weights.sum()

    def _group_means(self, values: Tensor) -> Tensor:
        sums = values.new_zeros(len(values), len(self.sizes)).index_add(1, self.groups, values * self.weights)
        return (sums / self.sizes).index_select(1, self.groups)


def untrained(groups: Sequence[Group]) -> Network:
    """With every feature that the groups have, scaled to them."""
    rows = [row for group in groups for item in group for row in item.features]
    names = tuple(sorted(set().union(*rows) - {NO_INPUT}))
    scaler = StandardScaler().fit(table(rows, names))
    return Network(names, scaler.mean_, scaler.scale_, np.zeros(weight_count(len(names))))


def trusting_the_finder(network: Network) -> Network:
    """One that passes on the error finder's cost as it is."""
    trusted = np.array([name == "finder_cost" for name in network.names])
    weights = np.zeros_like(network.weights)
    weights[: -HIDDEN : HIDDEN + 1] = [*(network.deviation * trusted), network.mean @ trusted]
    return replace(network, weights=weights)


def train_afresh(groups: Sequence[Group], route: Route, by_swarm: bool = True) -> Network:
    """A free network learns its corpora's quirks unless it is pulled towards the finder. A monotone one need not be."""
    if route == "source":
        return train(groups, untrained(groups), route, DECAY, by_swarm)
    return train(groups, trusting_the_finder(untrained(groups)), route, DECAY_TO_THE_FINDER, by_swarm)


def train(
    groups: Sequence[Group], start: Network, route: Route, decay: float = DECAY, by_swarm: bool = True
) -> Network:
    """`decay` pulls the weights towards `start`'s. Without the swarm, descent starts from a random point near them.

    The source route has the least marked work to learn from, so its network is monotone: it never takes more off
    because a feature got better.
    """
    centre = torch.tensor(start.weights).float()
    pulled = _by_weight([1] * len(start.names), output=1)
    signs = _by_weight([_direction(name) for name in start.names], output=1) * (route == "source")

    def allowed(weights: Tensor) -> Tensor:
        return weights * (weights * signs >= 0)

    def objective(loss: Loss, weights: Tensor) -> Tensor:
        return loss(weights) + decay * (weights - centre).square() @ pulled

    particles = swarm.scatter(start.weights, seed=0)
    if by_swarm:
        sample = Loss(start, random.Random(0).sample(groups, min(len(groups), GROUPS_FOR_THE_SWARM)))

        def cost(positions: NDArray[np.float64]) -> NDArray[np.float64]:
            return objective(sample, allowed(torch.tensor(positions).float())).double().numpy()

        particles[0] = swarm.search(cost, particles, seed=0)
    weights, loss = allowed(torch.tensor(particles[:1]).float()).requires_grad_(), Loss(start, groups)
    optimiser = torch.optim.Adam([weights], RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        optimiser.zero_grad()
        objective(loss, weights).backward()
        optimiser.step()
        schedule.step()
        weights.data = allowed(weights.data)
    return replace(start, weights=weights[0].detach().double().numpy())


def _direction(name: str) -> int:
    return 0 if name.endswith(EITHER_WAY) else 1 if name.startswith(FAULTS) else -1


def _by_weight(inputs: Sequence[int], output: int) -> Tensor:
    """A value for each weight from its input's, in the order of `network.forward`. The biases get 0."""
    return torch.tensor([*np.repeat([*inputs, 0], HIDDEN + 1), *[output] * HIDDEN]).float()
