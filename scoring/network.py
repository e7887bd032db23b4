"""The back-propagation network that turns a sentence's features into the share of its worth that it loses."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from scoring.records import Route

HIDDEN = 10
FURTHEST = 5
"""In standard deviations: no feature counts for more than the training data can speak for."""


def weight_count(inputs: int) -> int:
    return (inputs + 1) * (HIDDEN + 1) + HIDDEN


def forward(weights: Any, inputs: Any, library: ModuleType = np) -> Any:
    """One tanh layer beside a direct path, then a sigmoid; for NumPy and torch alike.

    weights: (..., weight_count); inputs: (rows, features) → (..., rows).
    """
    first = weights[..., :-HIDDEN].reshape(*weights.shape[:-1], -1, HIDDEN + 1)
    sums = inputs @ first[..., :-1, :] + first[..., -1:, :]
    logits = sums[..., 0] + (library.tanh(sums[..., 1:]) * weights[..., None, -HIDDEN:]).sum(-1)
    return (1 + library.tanh(logits / 2)) / 2


def table(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> NDArray[np.float64]:
    return np.array([[row.get(name, np.nan) for name in names] for row in rows]).reshape(len(rows), len(names))


@dataclass(frozen=True)
class Network:
    names: tuple[str, ...]
    mean: NDArray[np.float64]
    deviation: NDArray[np.float64]
    weights: NDArray[np.float64]

    def inputs(self, rows: Sequence[Mapping[str, float]]) -> NDArray[np.float64]:
        """Standardised. A missing feature counts as its mean."""
        return np.nan_to_num((table(rows, self.names) - self.mean) / self.deviation).clip(-FURTHEST, FURTHEST)

    def __call__(self, rows: Sequence[Mapping[str, float]]) -> NDArray[np.float64]:
        shares: NDArray[np.float64] = forward(self.weights, self.inputs(rows))
        return shares


Networks = dict[Route, Network]


def to_bytes(networks: Networks) -> bytes:
    arrays: dict[str, NDArray[Any]] = {}
    for route, network in networks.items():
        arrays[f"{route}.names"] = np.frombuffer(json.dumps(network.names).encode(), np.uint8)
        arrays |= {f"{route}.{part}": getattr(network, part) for part in ("mean", "deviation", "weights")}
    return save(arrays)


def from_bytes(data: bytes) -> Networks:
    arrays = load(data)
    routes: tuple[Route, ...] = ("reference", "source")
    return {
        route: Network(
            tuple(json.loads(arrays[f"{route}.names"].tobytes())),
            *(arrays[f"{route}.{part}"] for part in ("mean", "deviation", "weights")),
        )
        for route in routes
        if f"{route}.names" in arrays
    }
