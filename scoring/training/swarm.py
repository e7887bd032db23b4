"""Particle swarm optimisation (Kennedy and Eberhart 1995), which chooses the network's starting weights."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PARTICLES, ROUNDS = 30, 60
CONSTRICTED = {"w": 0.729, "c1": 1.494, "c2": 1.494}
"""Inertia and the two pulls, as in Clerc and Kennedy 2002."""
SPREAD = 0.15


def scatter(centre: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    """(PARTICLES, weights), round the centre."""
    return centre + np.random.default_rng(seed).normal(0, SPREAD, (PARTICLES, len(centre)))


def search(
    cost: Callable[[NDArray[np.float64]], NDArray[np.float64]], particles: NDArray[np.float64], seed: int
) -> NDArray[np.float64]:
    """The best position found. `cost` takes the whole swarm, and gives each particle's."""
    os.environ["LOG_CFG"] = str(Path(__file__).with_name("quiet.yaml"))
    from pyswarms.single import GlobalBestPSO

    np.random.seed(seed)  # pyswarms draws from the global generator.
    swarm = GlobalBestPSO(*particles.shape, CONSTRICTED, velocity_clamp=(-SPREAD, SPREAD), init_pos=particles)
    _, best = swarm.optimize(cost, ROUNDS, verbose=False)
    return np.asarray(best)
