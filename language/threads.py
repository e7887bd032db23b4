"""Inference gives each core a batch of its own.

Its operations are too small to gain much from being divided among cores. Divided, they also wait for one another,
and become twenty times slower as soon as another program takes one of two cores.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import torch
from threadpoolctl import ThreadpoolController

from language.linear import DEVICE

WORKERS = min(torch.get_num_threads(), 8) if DEVICE.type == "cpu" else 1
_libraries = cache(ThreadpoolController)


@cache
def workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(WORKERS, initializer=torch.set_num_threads, initargs=(1,))


@contextmanager
def undivided() -> Iterator[None]:
    """For the thread that takes the workers' results."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _libraries().limit(limits=1, user_api="blas"):
            yield
    finally:
        torch.set_num_threads(before)
