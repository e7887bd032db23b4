"""From the vectors of subwords to those of words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from language.words import Word

Floats = NDArray[np.float32]


def pooling(words: Sequence[Word], offsets: Sequence[tuple[int, int]]) -> Floats:
    """(words, subwords): each word is the mean of the subwords that it overlaps."""
    ours, theirs = np.array([word[1:] for word in words]).reshape(-1, 2), np.array(offsets).reshape(-1, 2)
    overlap = ((ours[:, :1] < theirs[:, 1]) & (theirs[:, 0] < ours[:, 1:])).astype(np.float32)
    return overlap / np.maximum(overlap.sum(1, keepdims=True), 1)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
